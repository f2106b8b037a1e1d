"""`labkit doctor`: each check returns what it found, or raises what is wrong."""

import asyncio
import importlib.metadata
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from packaging.requirements import Requirement

from labkit.text import printable

_REINSTALL = "Run `uv sync` in the checkout, or install mcp-workbook again."


class Fault(Exception):
    pass


def python() -> str:
    if not (3, 11) <= sys.version_info < (3, 15):
        raise Fault(f"This is Python {platform.python_version()}.")
    return platform.python_version()


def packages() -> str:
    wrong = []
    for needed in map(Requirement, importlib.metadata.requires("mcp-workbook") or []):
        if needed.marker is None:
            found = next(iter(importlib.metadata.distributions(name=needed.name)), None)
            if found is None or not needed.specifier.contains(found.version, prereleases=True):
                wrong.append(
                    f"{needed} is needed, and {found.version if found else 'none'} is here."
                )
    if wrong:
        raise Fault(" ".join(wrong))
    return ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("mcp", "anthropic"))


def kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager

    from labkit.course.kernels import run_cells

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if problem := run_cells({1: "import labkit, mcp"}, Path(folder), 60):
            raise Fault(f"A kernel could not import labkit and mcp: {problem}.")
    usual = KernelSpecManager().get_kernel_spec("python3").argv[0]
    if usual not in (sys.executable, "python", "python3"):
        return f"starts. Use `labkit start`, because plain `jupyter lab` would run {usual}"
    return "starts, and imports labkit"


def widgets() -> str:
    from jupyter_core.paths import jupyter_path

    for extension in ("@jupyter-widgets/jupyterlab-manager", "anywidget"):
        folders = jupyter_path("labextensions")
        if not any(Path(folder, extension, "package.json").is_file() for folder in folders):
            raise Fault(f"JupyterLab's extension {extension} is missing.")
    return "both JupyterLab extensions are installed"


def server() -> str:
    from labkit.connection.client import connect

    async def start_and_call() -> str:
        async with await connect("documents") as client:
            if (await client.call_tool("read_doc_contents", {"doc_id": "plan.md"})).is_error:
                raise Fault("The document server started, but could not read plan.md.")
            return f"the document server answers (protocol {client.protocol_version})"

    return asyncio.run(start_and_call())


def model() -> str:
    from labkit.host import models

    return f"{models.model().label}. No request was sent"


CHECKS: dict[Callable[[], str], str] = {
    python: "Use Python 3.11 to 3.14: `uv run --python 3.13 labkit start`.",
    packages: _REINSTALL,
    kernel: _REINSTALL,
    widgets: "Run `uv sync --reinstall-package jupyterlab-widgets --reinstall-package anywidget`.",
    server: f"If the message above names no mend: {_REINSTALL}",
    model: "Change the environment or the workspace's .env. LABKIT_MODEL=practice always works.",
}


def examine() -> int:
    """Print a line for each check, and return the exit code."""
    faults = 0
    for check, mend in CHECKS.items():
        try:
            print(printable(f"ok     {check.__name__}: {check()}"))
        except Exception as error:  # a broken installation fails in unforeseen ways
            faults += 1
            print(printable(f"FAULT  {check.__name__}: {error}\n       Mend: {mend}"))
    return 1 if faults else 0
