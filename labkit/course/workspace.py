"""The learner's copy of the course. Nothing here overwrites their work."""

import hashlib
import json
import shutil
from pathlib import Path

from labkit import paths
from labkit.course.catalogue import CourseError, notebooks
from labkit.course.saving import unused_name

VERSION = 1
_SAMPLES = Path("extras", "sample_files")


def init(folder: Path) -> list[str]:
    """Create or refresh a workspace, and return what the learner should be told."""
    (folder / paths.STATE).mkdir(parents=True, exist_ok=True)
    report: list[str] = []
    given = _read_manifest(folder, report)
    for name in notebooks():
        theirs, new = folder / name, fingerprint(paths.NOTEBOOKS / name)
        current = fingerprint(theirs)
        if not theirs.exists():
            _write_clean(name, theirs)
        elif current == new or given.get(name) == new:
            pass
        elif current is not None and current == given.get(name):
            _write_clean(name, theirs)
            report.append(f"Updated {name}.")
        else:
            beside = unused_name(theirs, "new")
            _write_clean(name, beside)
            report.append(f"Kept your {name}. The new version is beside it: {beside.name}")
        given[name] = new
    for sample in (paths.NOTEBOOKS / _SAMPLES).glob("*.*"):
        if not (copy := folder / _SAMPLES / sample.name).exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(sample, copy)
    _write_manifest(folder, given)
    return report


def reset(folder: Path, lesson: str) -> list[str]:
    """Put a clean copy of one lesson in place, and keep the learner's version beside it."""
    if not (folder / paths.MANIFEST).is_file():
        raise CourseError(f"{folder} is not a workspace. Go to yours, or name it with --dir.")
    wanted = Path(lesson).name.removesuffix(".ipynb")
    wanted = f"{int(wanted):02}" if wanted.isdecimal() else wanted
    stems = {name: Path(name).stem for name in notebooks()}
    name = next((n for n, stem in stems.items() if wanted in (stem, *stem.split("_", 1))), None)
    if name is None:
        raise CourseError(f"There is no lesson {lesson!r}. Use one of: {', '.join(stems.values())}")
    report = [f"{name} is a clean copy again. If it is open, choose File > Reload Notebook."]
    given = _read_manifest(folder, report)
    if (theirs := folder / name).exists():
        # Its cells may have saved files, which the clean cells would otherwise replace.
        for file in _files_saved_by(theirs):
            report.append(f"Your {file.name} is now {file.rename(unused_name(file, 'old')).name}.")
        report.append(f"Your notebook is now {theirs.rename(unused_name(theirs, 'old')).name}.")
    _write_clean(name, theirs)
    _write_manifest(folder, given | {name: fingerprint(theirs)})
    return report


def cells_of(notebook: Path) -> list[tuple[str, str]] | None:
    """The type and source of each cell, or None if the file is no notebook."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        return [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def fingerprint(notebook: Path) -> str | None:
    """Of the sources only: running a notebook changes the file, but is not an edit."""
    if (cells := cells_of(notebook)) is None:
        return None
    written = [cell for cell in cells if cell[1].strip()]
    return hashlib.sha256(json.dumps(written).encode("ascii")).hexdigest()


def is_untouched(notebook: Path, lesson: str) -> bool:
    """Whether a lesson is as it was handed out, with no file that an editor could have changed."""
    is_same = fingerprint(notebook) == fingerprint(paths.NOTEBOOKS / lesson)
    return is_same and not _files_saved_by(notebook)


def _files_saved_by(notebook: Path) -> list[Path]:
    first_lines = (source.partition("\n")[0] for _, source in cells_of(notebook) or [])
    names = {line.split(maxsplit=1)[-1] for line in first_lines if line.startswith("%%savefile ")}
    return [file for file in sorted(notebook.parent.iterdir()) if file.name in names]


def _write_clean(name: str, destination: Path) -> None:
    notebook = json.loads((paths.NOTEBOOKS / name).read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    _write_json(destination, notebook)


def _read_manifest(folder: Path, report: list[str]) -> dict[str, str | None]:
    """The fingerprint of each lesson as it was last handed out."""
    file = folder / paths.MANIFEST
    if not file.exists():
        return {}
    try:
        manifest = json.loads(file.read_bytes())
    except ValueError:
        manifest = None
    match manifest:
        case {"version": 1, "lessons": dict(given)}:
            return given
        case {"version": int(version)} if version > VERSION:
            raise CourseError(f"{folder} was made by a newer labkit. Update, and try again.")
    kept = file.rename(unused_name(file, "damaged"))
    report.append(f"{paths.MANIFEST} was damaged, and is kept as {kept.name}.")
    return {}


def _write_manifest(folder: Path, given: dict[str, str | None]) -> None:
    _write_json(folder / paths.MANIFEST, {"version": VERSION, "lessons": given})


def _write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(path)
