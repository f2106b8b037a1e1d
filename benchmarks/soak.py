"""200 restarts and 10,000 calls must leave nothing behind: uv run python benchmarks/soak.py"""

import asyncio
import gc
import sys
import tempfile
import threading
from pathlib import Path

import psutil

import labkit

ROUNDS, RESTARTS_A_ROUND, CALLS_A_RESTART = 10, 20, 50


def in_use() -> dict[str, int]:
    gc.collect()
    me = psutil.Process()
    if sys.platform == "win32":
        handles = me.num_handles()
    else:
        handles = me.num_fds()
    return {
        "processes": len(me.children(recursive=True)),
        "handles": handles,
        "threads": threading.active_count(),
        "temporary files": len(list(Path(tempfile.gettempdir()).iterdir())),
        "MB": me.memory_info().rss // 10**6,
    }


async def soak() -> None:
    client = await labkit.connect("documents")
    samples = []
    for number in range(1, ROUNDS + 1):
        for _ in range(RESTARTS_A_ROUND):
            await client.restart()
            for _ in range(CALLS_A_RESTART):
                await client.call_tool("read_doc_contents", {"doc_id": "plan.md"})
        await asyncio.sleep(1)  # so that each sample is taken with the spare started
        samples.append(in_use())
        print(f"{number * RESTARTS_A_ROUND} restarts: {samples[-1]}", flush=True)
    await client.close()
    half, end = samples[ROUNDS // 2 - 1], samples[-1]
    grown = [name for name in end if name != "MB" and end[name] > samples[0][name]]
    if grown or end["MB"] > half["MB"] * 1.05:
        sys.exit(f"These kept growing: {grown or 'MB'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        asyncio.run(soak())
