"""Writes a cell to a file, without destroying what the learner changed there in an editor."""

import hashlib
from pathlib import Path

from labkit import paths
from labkit.course.catalogue import exercises


def unused_name(path: Path, tag: str) -> Path:
    """A free name beside `path`, such as server.edited-1.py."""
    number = 1
    while (name := path.with_name(f"{path.stem}.{tag}-{number}{path.suffix}")).exists():
        number += 1
    return name


def save_cell(path: Path, source: str) -> str:
    """Save `source`, and say what was done."""
    new = source.rstrip().encode("utf-8") + b"\n"
    record = path.parent / paths.STATE / "saved" / f"{path.name}.sha256"
    last_saved = record.read_bytes() if record.is_file() else None
    on_disk = path.read_bytes() if path.exists() else None
    report = f"Saved {path.as_posix()}."
    if on_disk is not None and _digest(on_disk) not in (last_saved, _digest(new)):
        # A workspace that was copied without its hidden folder has no record.
        if _digest(new) == last_saved or (last_saved is None and _is_a_starter(new)):
            return (
                f"Kept {path.name}: it was edited outside this cell, and the cell has not changed. "
                "Delete the file to go back to the cell's version."
            )
        kept = path.rename(unused_name(path, "edited"))
        report += f" It had been edited outside this cell; that version is now {kept.name}."
    record.parent.mkdir(parents=True, exist_ok=True)
    if on_disk != new:
        path.write_bytes(new)
    record.write_bytes(_digest(new))
    return report


def _is_a_starter(content: bytes) -> bool:
    starters = (each.starter(file) for each in exercises().values() for file in each.files)
    return any(_digest(starter.encode("utf-8")) == _digest(content) for starter in starters)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content.replace(b"\r\n", b"\n").rstrip()).hexdigest().encode("ascii")
