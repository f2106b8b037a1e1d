"""Progress, the workspace and saved cells: nothing that a learner made is ever lost."""

import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from helpers import write

import labkit
from labkit import paths
from labkit.course import progress, workspace
from labkit.course.catalogue import CourseError, find_exercise, notebooks
from labkit.course.saving import save_cell

HOME = Path("my 課程")
ONE, TWO, FOUR = "01_introducing_mcp.ipynb", "02_mcp_clients.ipynb", "04_defining_tools.ipynb"


def edit(notebook, **changes):
    content = json.loads(notebook.read_bytes())
    content["cells"][1].update(changes)
    write(notebook, json.dumps(content))


async def test_progress_is_earned_in_the_workspace_from_any_folder_of_it(monkeypatch):
    workspace.init(HOME)
    monkeypatch.chdir(HOME / "extras")
    await labkit.check("order-steps", "ABCDEFG")
    assert labkit.progress().passed == set()
    await labkit.check("order-steps", "DFBGAEC")
    assert progress.load(Path("..")).passed == {"order-steps"}
    assert "Next: Introducing MCP: Write a schema" in str(labkit.progress())


def test_processes_that_write_at_once_lose_nothing():
    names = [f"exercise-{number}" for number in range(60)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(progress.record_pass, [Path.cwd()] * 60, names))
    assert progress.load(Path()).passed == set(names)


def test_version_1_loads_and_a_damaged_file_is_named_and_kept():
    files = {
        "a": '{"version": 1, "exercise": "first-call", "time": 1}',
        "b": '{"version": 1, "question": "mentions", "right": true, "time": 3}',
        "c": '{"version": 1, "question": "mentions", "right": false, "time": 2}',
        "damaged": '{"version": 1, "exer',
        "newer": '{"version": 2}',
    }
    for name, content in files.items():
        write(progress.FOLDER / f"{name}.json", content)
    progress.record_pass(Path(), "tool-loop")
    earned = progress.load(Path())
    assert earned.passed == {"first-call", "tool-loop"}
    assert (earned.first_try, earned.answered_right) == ({"mentions": False}, {"mentions"})
    assert "damaged.json is damaged" in earned.problems[0]
    assert "newer.json needs a newer labkit" in earned.problems[1]
    assert (progress.FOLDER / "damaged.json").read_text(encoding="utf-8") == files["damaged"]


def test_init_refreshes_untouched_lessons_and_keeps_edited_ones(monkeypatch):
    monkeypatch.setattr(paths, "NOTEBOOKS", shutil.copytree(paths.NOTEBOOKS, Path("release")))
    assert workspace.init(HOME) == []
    assert all('"output_type"' not in (HOME / name).read_text("utf-8") for name in notebooks())
    edit(HOME / ONE, execution_count=5)  # only run
    edit(HOME / TWO, source="my work")
    write(HOME / FOUR, "damaged by a crash")
    assert workspace.init(HOME) == []

    for name in (ONE, TWO, FOUR):
        edit(paths.NOTEBOOKS / name, source="a better lesson")
    assert len(workspace.init(HOME)) == 3
    assert "a better lesson" in (HOME / ONE).read_text("utf-8")
    assert "my work" in (HOME / TWO).read_text("utf-8")
    assert "a better lesson" in (HOME / "02_mcp_clients.new-1.ipynb").read_text("utf-8")
    assert (HOME / FOUR).read_text("utf-8") == "damaged by a crash"
    assert workspace.init(HOME) == []


def test_a_damaged_or_newer_manifest_costs_no_work():
    workspace.init(HOME)
    edit(HOME / TWO, source="my work")
    write(HOME / paths.MANIFEST, "{")
    assert "damaged" in workspace.init(HOME)[0]
    assert "my work" in (HOME / TWO).read_text("utf-8")
    write(HOME / paths.MANIFEST, '{"version": 2}')
    with pytest.raises(CourseError, match="newer labkit"):
        workspace.init(HOME)


def test_reset_keeps_the_notebook_and_the_files_that_it_saved():
    workspace.init(HOME)
    save_cell(HOME / "edit_server.py", "my server")
    for number, lesson in enumerate(["4", "defining_tools"], 1):
        edit(HOME / FOUR, source=f"work {number}")
        workspace.reset(HOME, lesson)
        assert f"work {number}" in (HOME / f"04_defining_tools.old-{number}.ipynb").read_text(
            "utf-8"
        )
    assert workspace.fingerprint(HOME / FOUR) == workspace.fingerprint(paths.NOTEBOOKS / FOUR)
    assert (HOME / "edit_server.old-1.py").read_text("utf-8") == "my server\n"
    with pytest.raises(CourseError, match="no lesson '99'"):
        workspace.reset(HOME, "99")


def test_a_starter_keeps_an_edited_file_even_without_the_hidden_folder():
    file = write("edit_server.py", "solved in an editor")
    assert save_cell(file, find_exercise("edit-document").starter("edit_document.py"))[:4] == "Kept"
    assert file.read_text("utf-8") == "solved in an editor"


def test_a_cell_never_destroys_an_edit_made_in_an_editor():
    file = HOME / "server.py"
    assert save_cell(file, "one") == save_cell(file, "two") == "Saved my 課程/server.py."
    write(file, "edited 好")
    assert save_cell(file, "two").startswith("Kept server.py")
    assert file.read_text("utf-8") == "edited 好"
    assert "server.edited-1.py" in save_cell(file, "three")
    assert (HOME / "server.edited-1.py").read_text("utf-8") == "edited 好"
    assert file.read_text("utf-8") == "three\n"
