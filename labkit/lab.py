"""Starts JupyterLab on a workspace: on loopback, behind a token, with this environment's Python."""

import os
import secrets
import tempfile
from pathlib import Path
from urllib.parse import quote

from ipykernel.kernelspec import write_kernel_spec
from jupyterlab.labapp import LabApp

from labkit.course import progress, quiz
from labkit.course.catalogue import lessons


def run_jupyterlab(workspace: Path, port: int | None, open_browser: bool) -> None:
    step = progress.load(workspace).next_step(len(quiz.questions()))
    page = f"/lab/tree/{quote(step[0] if step else lessons()[0].notebook)}"
    token = secrets.token_hex(24)
    # Options on the command line outrank whatever the user's own Jupyter settings say.
    argv = [
        "--ServerApp.ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        f"--ServerApp.root_dir={workspace}",
        f"--LabApp.default_url={page}",
        f"--LabApp.open_browser={open_browser}",
        "--ServerApp.allow_root=True",  # containers have no other user
        "--ServerApp.log_level=WARN",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=",
        *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
    ]
    with tempfile.TemporaryDirectory() as data:
        # Found before any other kernel that is called python3.
        write_kernel_spec(Path(data, "kernels", "python3"))
        paths = [data, os.environ.get("JUPYTER_PATH")]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))
        server = LabApp.initialize_server(argv=argv)
        server.answer_yes = True  # one Ctrl+C is enough
        print(f"Open http://127.0.0.1:{server.port}{server.base_url}{page[1:]}?token={token}")
        print("Ctrl+C stops JupyterLab.")
        server.start()
