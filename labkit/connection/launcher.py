"""Starts server processes, and keeps one spare interpreter ready for the next Python file."""

import json
import os
import sys
import threading
from pathlib import Path

from mcp.client.stdio import get_default_environment

from labkit.connection.process import ServerProcess
from labkit.connection.targets import Program

# Long enough for the server that just started to give its first result without competition.
_REFILL_DELAY_SECONDS = 0.15
_LOCALE = ("LANG", "LC_ALL", "LC_CTYPE")

_lock = threading.Lock()
_spare: tuple[ServerProcess, dict[str, str]] | None = None


def server_environment() -> dict[str, str]:
    """The SDK's few variables, so no API key. The locale says how file names are encoded."""
    locale = {name: os.environ[name] for name in _LOCALE if name in os.environ}
    return get_default_environment() | locale


def launch(program: Program) -> ServerProcess:
    env = server_environment() | dict(program.env)
    if program.script is None:
        return ServerProcess(program.argv, env, program.cwd)
    # As bytes, like a real command line, in case the server's locale is not ours.
    words = [str(program.cwd), *program.argv[1:]]
    job = json.dumps([os.fsencode(word).hex() for word in words])
    process = _take_spare(env) or _interpreter(env, program.cwd)
    process.write(f"{job}\n".encode("ascii"))
    # Python reads its own variables as it starts, some of them relative to the directory.
    if not any(name.startswith("PYTHON") for name in env):
        refill = threading.Timer(_REFILL_DELAY_SECONDS, _refill, [env])
        refill.daemon = True
        refill.start()
    return process


def _interpreter(env: dict[str, str], cwd: Path | str, *flags: str) -> ServerProcess:
    # -u: a stray print shows at once. -P: this package's folder stays off the import path.
    spare = str(Path(__file__).with_name("spare.py"))
    return ServerProcess([sys.executable, "-u", "-P", spare, *flags], env, cwd)


def _take_spare(env: dict[str, str]) -> ServerProcess | None:
    global _spare
    with _lock:
        taken, _spare = _spare, None
    if taken is None:
        return None
    process, its_env = taken
    if its_env == env and process.exit_code is None:
        return process
    process.kill()
    process.stop()
    process.stdout.close()
    return None


def _refill(env: dict[str, str]) -> None:
    global _spare
    with _lock:
        if _spare is None:
            # It waits outside the workspace, which Windows would otherwise keep locked.
            _spare = _interpreter(env, Path(sys.executable).anchor, "--warm"), env
