"""Runs cells in a fresh kernel, on the practice model, with a time limit and no credentials."""

import contextlib
import os
import queue
import subprocess
import time
from pathlib import Path

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from labkit.text import cut

_SECRET_WORDS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "ANTHROPIC")


def run_cells(cells: dict[int, str], folder: Path, seconds: float) -> str | None:
    """Run numbered cells, going on after errors. Return what went wrong, if anything did."""
    env = {k: v for k, v in os.environ.items() if not any(w in k.upper() for w in _SECRET_WORDS)}
    # With no folders to search, Jupyter uses this environment's own Python.
    kernel = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    kernel.start_kernel(
        cwd=str(folder),
        env=env | {"LABKIT_MODEL": "practice"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client = kernel.blocking_client()
    client.start_channels(iopub=False, stdin=False, hb=False)
    deadline, problem = time.monotonic() + seconds, None
    try:
        for number, source in cells.items():
            client.execute(source, allow_stdin=False, stop_on_error=False)
            # One stuck cell may use half of the time, so that later exercises still count.
            reply = _reply(kernel, client, min(deadline, time.monotonic() + seconds / 2))
            if reply is None:
                if not kernel.is_alive():
                    return f"the kernel died in cell {number}"
                problem = f"cell {number} ran past the time limit"
                kernel.interrupt_kernel()
                if _reply(kernel, client, min(deadline, time.monotonic() + 5)) is None:
                    break
            elif reply["status"] == "error" and not problem:
                why = " ".join(cut(reply["evalue"], 120).split())
                problem = f"cell {number} raised {reply['ename']}: {why}"
        return problem
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def _reply(
    kernel: KernelManager, client: BlockingKernelClient, deadline: float
) -> dict[str, str] | None:
    while time.monotonic() < deadline and kernel.is_alive():
        with contextlib.suppress(queue.Empty):
            return dict(client.get_shell_msg(timeout=0.2)["content"])
    return None
