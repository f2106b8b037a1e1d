"""Where the course's own files and the learner's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the course inside the package; a checkout keeps it beside the package.
_COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

NOTEBOOKS = _COURSE / "notebooks"
SERVERS = _COURSE / "servers"
BUNDLED_SERVERS = ("documents", "notes", "weather", "folder")
DEFAULT_WORKSPACE = Path("workbook")
STATE = ".labkit"
MANIFEST = Path(STATE, "workspace.json")


def server_path(name: str) -> Path:
    """The file of a bundled server, to read it or to start it without labkit."""
    if name not in BUNDLED_SERVERS:
        raise ValueError(f"No bundled server is called {name!r}: {', '.join(BUNDLED_SERVERS)}.")
    return SERVERS / f"{name}.py"


def workspace() -> Path:
    """The learner's copy of the course: around us, or just below us, or else this folder."""
    here = Path.cwd()
    for folder in (here, *here.parents, here / DEFAULT_WORKSPACE):
        if (folder / MANIFEST).is_file() or (folder / "01_introducing_mcp.ipynb").is_file():
            return folder
    return here
