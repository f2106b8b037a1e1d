"""A program that imports the SDK ahead of time, then becomes `python server.py`.

Importing the SDK is nearly all of a server's start-up. This waits, with that done, for one line
on stdin that names the file to run. It imports nothing from labkit, and runs one server only.
"""

import contextlib
import gc
import importlib.machinery
import importlib.util
import io
import json
import os
import subprocess
import sys
import types


def warm_up() -> None:
    """Serve one call in memory, because much of the SDK loads only on first use."""
    import anyio
    from mcp import Client
    from mcp.server import MCPServer

    server = MCPServer("warm-up", log_level=None)

    @server.tool(structured_output=False)
    def echo(text: str) -> str:
        return text

    async def call() -> None:
        async with Client(server) as client:
            await client.call_tool("echo", {"text": ""})

    anyio.run(call)
    gc.freeze()  # the collector skips these objects from now on, so the exit is quick too


def read_job() -> list[str]:
    """Read one line and no more: what follows it on stdin belongs to the server."""
    line = b""
    while not line.endswith(b"\n"):
        if not (byte := os.read(0, 1)):
            os._exit(0)
        line += byte
    return [os.fsdecode(bytes.fromhex(word)) for word in json.loads(line)]


def hides_an_import(folder: str, preloaded: set[str]) -> bool:
    """Whether a file beside the server would have been imported in place of what we loaded."""
    return any(
        name[:-3] in preloaded
        if name.endswith(".py")
        else name in preloaded and os.path.isfile(os.path.join(folder, name, "__init__.py"))
        for name in os.listdir(folder)
    )


def drop_stale_bytecode(folder: str) -> None:
    """Python dates its cache to the second, and a restart is quicker than that."""
    for source in os.scandir(folder):
        if source.name.endswith(".py"):
            cache = importlib.util.cache_from_source(source.path)
            with contextlib.suppress(OSError):
                if source.stat().st_mtime_ns >= os.stat(cache).st_mtime_ns:
                    os.remove(cache)


def run_as_main(script: str) -> None:
    module = types.ModuleType("__main__")
    module.__file__ = script
    module.__loader__ = importlib.machinery.SourceFileLoader("__main__", script)
    sys.modules["__main__"] = module
    try:
        with open(script, "rb") as file:
            code = compile(file.read(), script, "exec")
        exec(code, module.__dict__)
    except (Exception, KeyboardInterrupt) as error:
        # Leave this function's frame out, so that the traceback is the one Python would print.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def main() -> None:
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if "--warm" in sys.argv:
        warm_up()
    cwd, *sys.argv = read_job()
    os.chdir(cwd)
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    drop_stale_bytecode(folder)
    if hides_an_import(folder, set(sys.modules) - {"__main__"}):
        sys.exit(subprocess.call([sys.executable, "-u", *sys.argv]))
    sys.path.insert(0, folder)
    importlib.invalidate_caches()  # a package may have been installed while we waited
    run_as_main(sys.argv[0])


if __name__ == "__main__":
    main()
