"""Runs a server that speaks HTTP, for as long as the kernel lives."""

import asyncio
import re
import threading
import time

from labkit.connection.diagnosis import HTTP_SERVER_LOG, Evidence, explain
from labkit.connection.errors import ServerError
from labkit.connection.launcher import launch
from labkit.connection.lifecycle import DEFAULT_TIMEOUT
from labkit.connection.process import ServerProcess
from labkit.connection.targets import Program, TargetLike, resolve

_running: dict[Program, ServerProcess] = {}


async def serve(target: TargetLike, timeout: float = DEFAULT_TIMEOUT) -> str:
    """Start a server that runs on Streamable HTTP, and return the URL to `connect` to."""
    if not isinstance(program := resolve(target), Program):
        raise ValueError("A URL is served already. Pass it to labkit.connect.")
    if old := _running.pop(program, None):
        await asyncio.to_thread(old.kill)
    process = _running[program] = launch(program)
    threading.Thread(target=_drain, args=[process], daemon=True).start()
    deadline = time.monotonic() + timeout
    while not (found := re.search(rf"{HTTP_SERVER_LOG} (\S+)\s", process.stderr.text())):
        if process.exit_code is not None or time.monotonic() > deadline:
            process.kill()
            raise ServerError(
                explain(Evidence(f"{program.label} did not serve HTTP.", process.stderr.text()))
            )
        await asyncio.sleep(0.05)
    return f"{found[1]}/mcp"


def _drain(process: ServerProcess) -> None:
    """It logs each request to stdout, and would stall if nobody read that."""
    with process.stdout:
        while process.stdout.readline(4096):
            process.stderr.collect()
    process.stop()
