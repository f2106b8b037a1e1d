"""nbval runs the notebooks as they are committed. These tests cover the rest."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from exercise_cells import fill
from helpers import ROOT, write
from refresh_notebooks import execute

from labkit import paths
from labkit.course import progress, workspace
from labkit.course.catalogue import lessons, notebooks


def read(name):
    return nbformat.read(paths.NOTEBOOKS / name, as_version=4)


class TestWithSolutions:
    @pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.notebook)
    def test_every_check_passes(self, lesson):
        workspace.init(home := Path("my 課程").resolve())
        fill(notebook := read(lesson.notebook), "solution")
        execute(notebook, (home / lesson.notebook).parent)
        assert progress.load(home).passed == {exercise.id for exercise in lesson.exercises}
        assert "Finish the three" not in str([cell.get("outputs") for cell in notebook.cells])


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.notebook)
def test_starters_match_their_files_and_are_not_attempted(lesson):
    """nbval proves that a run gives these stored verdicts."""
    fill(filled := read(lesson.notebook), "starter")
    assert filled == read(lesson.notebook)
    for exercise in lesson.exercises:
        assert f"{exercise.id}: not attempted" in json.dumps(filled)


@pytest.mark.parametrize("name", notebooks())
def test_a_committed_notebook_is_clean(name):
    notebook, text = read(name), (paths.NOTEBOOKS / name).read_text(encoding="utf-8")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert any(re.search(r"labkit\.(Inspector|Chat|Diagram|Quiz)\(", cell.source) for cell in code)
    for unwanted in [
        "vnd.jupyter.widget",
        str(ROOT),
        "site-packages",
        " at 0x",
        '"name": "stderr"',
    ]:
        assert unwanted not in text
    for cell in code:
        assert not re.search(
            r"fastmcp|AnyUrl|\.(inputSchema|isError|mimeType)|import _", cell.source
        )
    for link in re.findall(
        r"\]\(([^)]+)\)", "".join(c.source for c in notebook.cells if c not in code)
    ):
        assert ((paths.NOTEBOOKS / name).parent / link).is_file()


def test_the_files_that_cells_save_pass_ruff():
    """Ruff itself skips a cell that starts with a magic."""
    for name in notebooks():
        for cell in read(name).cells:
            if cell.source.startswith("%%savefile") and "labkit" not in cell.metadata:
                first_line, _, code = cell.source.partition("\n")
                write(first_line.split()[1], code + "\n")
    assert list(Path().glob("*.py"))
    command = [sys.executable, "-m", "ruff", "check", "--config", ROOT / "pyproject.toml", "."]
    assert subprocess.run(command).returncode == 0


def test_the_notebook_run_can_fail():
    """With the project's own settings: on a wrong output, and on an error in an ExceptionGroup."""
    inside_a_client = (
        "from mcp import Client\nfrom mcp.server import MCPServer\n"
        "async with Client(MCPServer('x'), mode='legacy'):\n    assert 1 == 2"
    )
    cells = [
        nbformat.v4.new_code_cell(source, execution_count=count)
        for count, source in enumerate(["fine = 1", "print('unexpected')", inside_a_client], 1)
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "bad.ipynb")
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-c",
            "pyproject.toml",
            "-n0",
            Path("bad.ipynb").resolve(),
        ],
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "2 failed, 1 passed" in run.stdout
