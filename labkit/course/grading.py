"""Reruns learners' notebooks on a copy, and reports which checks pass."""

import csv
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from labkit import paths
from labkit.course import progress, quiz
from labkit.course.catalogue import exercises, lessons
from labkit.course.kernels import run_cells
from labkit.course.workspace import cells_of, is_untouched

_NOT_COPIED = {".env", ".git", ".venv", "venv", "node_modules", "progress", "__pycache__"}


@dataclass
class Grade:
    folder: Path
    passed: set[str] = field(default_factory=set)
    quiz: str = ""
    problems: list[str] = field(default_factory=list)


def grade(submission: Path, seconds: float, say: Callable[[str], None]) -> Grade:
    """Grade one learner, with `seconds` for each notebook. Trouble goes into `problems`."""
    result = Grade(submission)
    if len(workspaces := _workspaces_in(submission)) != 1:
        result.problems.append(_why_not_one(submission, workspaces))
        return result
    [folder] = workspaces
    if missing := [each.notebook for each in lessons() if not _versions(folder, each.notebook)]:
        result.problems.append(f"missing: {', '.join(Path(name).stem for name in missing)}")
    score = quiz.score(progress.load(folder))
    result.quiz = f"{score.first_try} of {score.total}" if score.answered else ""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        copy = Path(temporary, "workspace")
        try:
            shutil.copytree(folder, copy, ignore=_left_out)
            (copy / paths.STATE).mkdir(exist_ok=True)
            (copy / paths.MANIFEST).touch()
        except OSError as error:
            result.problems.append(f"could not be copied: {error}")
            return result
        worked_on = [
            notebook
            for lesson in lessons()
            for notebook in _versions(copy, lesson.notebook)
            if not is_untouched(notebook, lesson.notebook)
        ]
        for notebook in worked_on:
            say(f"  {notebook.name}")
            if problem := _rerun(notebook, seconds):
                result.problems.append(f"{notebook.name}: {problem}")
        result.passed = progress.load(copy).passed & exercises().keys()
    return result


def _workspaces_in(folder: Path, depth: int = 3) -> list[Path]:
    """Unpacking an archive often adds a folder or two around the learner's own."""
    if any(_versions(folder, lesson.notebook) for lesson in lessons()):
        return [folder]
    inside = [each for each in folder.glob("*/") if depth and each.name not in _NOT_COPIED]
    found = [workspace for each in inside for workspace in _workspaces_in(each, depth - 1)]
    # A whole checkout has the course's own notebooks beside the learner's.
    own = folder / paths.NOTEBOOKS.name
    return [workspace for workspace in found if workspace != own] or found


def _why_not_one(submission: Path, workspaces: list[Path]) -> str:
    if workspaces:
        return f"holds {len(workspaces)} workspaces: give each one as its own DIR"
    if submission.is_file():
        return "a file, not a folder: unpack it first"
    return "no lesson notebooks" if submission.is_dir() else "no such folder"


def _versions(folder: Path, notebook: str) -> list[Path]:
    """The lesson, then its copies, such as NAME.new-1.ipynb and NAME (1).ipynb."""
    found = folder.glob(f"{notebook.removesuffix('.ipynb')}*.ipynb")
    return sorted(found, key=lambda path: (len(path.name), path))


def _left_out(folder: str, names: list[str]) -> list[str]:
    """Saved progress is not trusted, and a link could lead back to the original."""
    return [name for name in names if name in _NOT_COPIED or Path(folder, name).is_symlink()]


def _rerun(notebook: Path, seconds: float) -> str | None:
    if (cells := cells_of(notebook)) is None:
        return "not a readable notebook"
    code = {number: source for number, (kind, source) in enumerate(cells, 1) if kind == "code"}
    return run_cells(code, notebook.parent, seconds)


def summary(grades: list[Grade]) -> list[list[str]]:
    """A heading, then a row for each learner."""
    groups = [
        {each.id for lesson in lessons() if lesson.is_extra == extra for each in lesson.exercises}
        for extra in (False, True)
    ]
    rows = [["learner", "lessons", "extras", "quiz (self-reported)", "problems"]]
    for each in grades:
        counts = [f"{len(each.passed & ids)} of {len(ids)}" for ids in groups]
        rows.append([str(each.folder), *counts, each.quiz, "; ".join(each.problems)])
    return rows


def write_csv(grades: list[Grade], path: Path) -> None:
    marks = [[str(int(name in each.passed)) for name in exercises()] for each in grades]
    # Excel needs the byte order mark to read Chinese names.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for row, more in zip(summary(grades), [list(exercises()), *marks], strict=True):
            csv.writer(file).writerow([*map(_as_text, row), *more])


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
