"""A tiny program that ends a kernel's servers when the kernel is gone, however it went.

It reads `+pid` and `-pid` lines. The pipe closes when the kernel dies, even by SIGKILL.
"""

import contextlib
import os
import signal
import sys
import time


def kill(pid: int) -> None:
    """End a server, with any processes that it started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def main() -> None:
    running: set[int] = set()
    for line in sys.stdin:
        (running.add if line.startswith("+") else running.discard)(int(line[1:]))
    if running:
        time.sleep(0.5)  # their stdin has closed too, so healthy servers are already leaving
    for pid in running:
        kill(pid)


if __name__ == "__main__":
    main()
