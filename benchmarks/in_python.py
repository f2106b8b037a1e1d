"""The rows that need no browser. Each alternates between labkit and its baseline."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path

from mcp import Client, StdioServerParameters
from rows import Row

import labkit
from labkit.course.catalogue import find_exercise
from labkit.course.kernels import run_cells
from labkit.widgets.outputs import for_call

PAUSE = 2  # seconds between a learner's edits
SERVER = Path("edited.py")
READ = "read_doc_contents", {"doc_id": "plan.md"}
FIRST_CALL = """
import asyncio, time, labkit
client = await labkit.connect("documents")
await asyncio.sleep(2)
with open("first_call.txt", "a", encoding="utf-8") as times:
    for _ in range(2):
        start = time.perf_counter()
        display(await client.call_tool("read_doc_contents", {"doc_id": "plan.md"}))
        print(time.perf_counter() - start, file=times)
"""


def bare(script: Path) -> Client:
    return Client(StdioServerParameters(command=sys.executable, args=[str(script)]))


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def rows() -> AsyncIterator[Row]:
    for measure in (edits, calls, imports, first_call):
        async for row in measure():
            yield row


async def edits() -> AsyncIterator[Row]:
    source = find_exercise("edit-document").solution("edit_document.py")
    SERVER.write_text(source, encoding="utf-8")
    client = await labkit.connect(SERVER)
    cold, restarts, checks = [], [], []
    for edit in range(7):
        await asyncio.sleep(PAUSE)
        start = time.perf_counter()
        async with bare(SERVER) as baseline:
            await baseline.call_tool(*READ)
            cold.append(time.perf_counter() - start)

        await asyncio.sleep(PAUSE)
        SERVER.write_text(source.replace("basin", f"basin {edit}"), encoding="utf-8")
        start = time.perf_counter()
        await client.restart()
        result = await client.call_tool(*READ)
        restarts.append(time.perf_counter() - start)
        assert f"basin {edit}" in str(result)

        await asyncio.sleep(PAUSE)
        start = time.perf_counter()
        verdict = await labkit.check("edit-document", SERVER)
        checks.append(time.perf_counter() - start)
        assert verdict.status == "passed"
    await client.close()
    yield Row("Edit, `restart()`, first result", "bare SDK, cold start", restarts, cold, faster=10)
    yield Row("`check` of a server exercise", "the same cold start", checks, cold, faster=4)


async def calls() -> AsyncIterator[Row]:
    tool = "@mcp.tool()\ndef repeat(size: int) -> str:\n    return 'word ' * (size // 5)\n"
    source = f"from mcp.server import MCPServer\nmcp = MCPServer('x')\n{tool}mcp.run()"
    SERVER.write_text(source, encoding="utf-8")
    async with await labkit.connect(SERVER) as client, bare(SERVER) as baseline:
        await asyncio.sleep(PAUSE)
        for work, size, count, goal in [
            ("One tool call, with the wire log", 100, 2000, 1.15),
            ("A 100 kB result", 10**5, 300, 1.15),
            ("A 10 MB result", 10**7, 41, 1.3),
        ]:
            ours, theirs = [], []
            for _ in range(count):
                ours.append(await seconds(client.call_tool("repeat", {"size": size})))
                theirs.append(await seconds(baseline.call_tool("repeat", {"size": size})))
            yield Row(work, "bare SDK", ours, theirs, at_most=goal)
        ours = []
        for _ in theirs:
            start = time.perf_counter()
            card = json.dumps(for_call(await client.call_tool("repeat", {"size": 10**7})))
            ours.append(time.perf_counter() - start)
        work = f"The same, drawn as a card (saved size {len(card) // 1000} kB; limit 200)"
        yield Row(work, "bare SDK, not drawn", ours, theirs, at_most=1.3)


async def imports() -> AsyncIterator[Row]:
    def timed(statement: str) -> float:
        code = f"import time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    statements = ["import mcp", "import labkit", "from labkit import connect"]
    sdk, *others = zip(*([timed(each) for each in statements] for _ in range(11)), strict=True)
    for statement, ours in zip(statements[1:], others, strict=True):
        yield Row(f"`{statement}`", "`import mcp`", list(ours), list(sdk), at_most=1.15)


async def first_call() -> AsyncIterator[Row]:
    for _ in range(3):
        await asyncio.to_thread(run_cells, {1: FIRST_CALL}, Path(), 60)
    times = list(map(float, Path("first_call.txt").read_text(encoding="utf-8").split()))
    work = "A kernel's first call and card, 2 s after connecting"
    yield Row(work, "its second", times[::2], times[1::2], under_ms=100)
