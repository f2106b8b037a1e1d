"""Fills a notebook's exercise cells from their files, with the starters or the solutions."""

from typing import Literal

from nbformat import NotebookNode

from labkit.course.catalogue import find_exercise


def fill(notebook: NotebookNode, kind: Literal["starter", "solution"]) -> None:
    """An exercise cell's metadata is {"labkit": {"exercise": id, "file": name}}."""
    for cell in notebook.cells:
        if mark := cell.metadata.get("labkit"):
            code = getattr(find_exercise(mark["exercise"]), kind)(mark["file"]).rstrip()
            first_line = cell.source.partition("\n")[0]
            cell.source = f"{first_line}\n{code}" if first_line.startswith("%%") else code
