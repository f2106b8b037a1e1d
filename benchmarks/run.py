"""Measures each speed goal beside its baseline: uv run python benchmarks/run.py"""

import asyncio
import contextlib
import os
import platform
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

import in_browser
import in_python
from rows import Row


async def python_rows() -> None:
    async for row in in_python.rows():
        print(row, flush=True)


def main() -> None:
    os.environ["LABKIT_MODEL"] = "practice"
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(Row.HEADING)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
    ):
        asyncio.run(python_rows())
        for row in in_browser.rows(Path(folder)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
