"""Runs the notebooks on the practice model and stores their outputs.

Usage: uv run python scripts/refresh_notebooks.py [PART_OF_A_NAME ...]
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from exercise_cells import fill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from labkit import paths
from labkit.course import workspace
from labkit.course.catalogue import notebooks

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Run every cell with this environment's Python. A cell that fails raises."""
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, kernel, timeout=90, record_timing=False, store_widget_state=False
    )
    client.coalesce_streams, client.owns_km = True, True
    client.execute(cwd=str(folder), env=os.environ | {"LABKIT_MODEL": "practice"})


def refresh(name: str, folder: Path) -> None:
    notebook = nbformat.read(paths.NOTEBOOKS / name, as_version=4)
    fill(notebook, "starter")
    execute(notebook, (folder / name).parent)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A widget without its kernel would reopen as "model not found".
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    with (paths.NOTEBOOKS / name).open("w", encoding="utf-8", newline="\n") as file:
        nbformat.write(notebook, file)


def main(wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace.init(Path(folder))
        for name in notebooks():
            if not wanted or any(part in name for part in wanted):
                print(name)
                refresh(name, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
