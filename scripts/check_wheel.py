"""Builds the wheel, checks its list of files, and runs the course from it, outside the checkout.

Usage: uv run python scripts/check_wheel.py [WHAT_TO_INSTALL_INSTEAD, such as a git URL]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Runs in the new environment: every notebook from a workspace, then `labkit start`.
_TRY_IT = """
import subprocess, sys, urllib.request
from pathlib import Path
import nbclient, nbformat
from labkit import paths

assert "bundled" in paths.NOTEBOOKS.parts
start = [sys.executable, "-m", "labkit", "start", "--no-browser"]
with subprocess.Popen(start, stdout=subprocess.PIPE, encoding="utf-8") as lab:
    try:
        url = next(line.split()[1] for line in lab.stdout if line.startswith("Open"))
        lesson = url.replace("/lab/tree/", "/api/contents/")
        assert b"Introducing MCP" in urllib.request.urlopen(lesson, timeout=60).read()
    finally:
        lab.terminate()
notebooks = sorted(Path("workbook").rglob("*.ipynb"))
assert len(notebooks) == len(list(paths.NOTEBOOKS.rglob("*.ipynb"))) > 0
for path in notebooks:
    nbclient.execute(nbformat.read(path, 4), cwd=path.parent, timeout=90)
    print("ran", path.name, flush=True)
"""


def build(folder: Path) -> Path:
    """Through the sdist: a direct build would also pack ignored files, such as a `.env`."""
    subprocess.run(["uv", "build", "--quiet", "--out-dir", folder], cwd=ROOT, check=True)
    wheel = next(folder.glob("*.whl"))
    listing = ["git", "ls-files", "-z", "labkit", "notebooks", "servers"]
    tracked = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0")[:-1]
    expected = {
        name if name.startswith("labkit/") else f"labkit/bundled/{name}" for name in tracked
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    if packed != expected:
        sys.exit(f"The wheel lacks {expected - packed} and should not have {packed - expected}.")
    print(f"The wheel holds exactly the {len(packed)} tracked files.")
    return wheel


def main(instead: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, venv = Path(name), Path(name, "venv")
        packages = instead or [str(build(folder))]
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, venv], check=True)
        # From the checkout, so that its exclude-newer date applies.
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", str(venv)]
        subprocess.run([*install, *packages, "nbclient"], cwd=ROOT, check=True)
        scripts = str(venv / ("Scripts" if sys.platform == "win32" else "bin"))
        python = shutil.which("python", path=scripts) or "python"
        env = os.environ | {"LABKIT_MODEL": "practice", "JUPYTER_DATA_DIR": str(folder / "data")}
        subprocess.run([python, "-c", _TRY_IT], cwd=folder, env=env, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
