import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
ZOO = ROOT / "tests/zoo_server.py"
CHAT_CASES = json.loads((ROOT / "tests/cases/chat_inputs.json").read_text(encoding="utf-8"))

SERVER = """\
import os, sys, time
from mcp.server import MCPServer
mcp = MCPServer("Small")
{top}
@mcp.tool()
def work() -> str:
    {body}
mcp.run()
"""


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def small_server(top="", body="return str(os.getpid())", name="small.py"):
    return write(name, SERVER.format(top=top, body=body))


async def text_from(client, tool="work", **arguments):
    return (await client.call_tool(tool, arguments)).content[0].text


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


async def eventually(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


def run_labkit(*arguments, text="", **env):
    return subprocess.run(
        [sys.executable, "-m", "labkit", *map(str, arguments)],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | env,
        timeout=120,
    )
