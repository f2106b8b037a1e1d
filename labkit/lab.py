"""Starts JupyterLab on a workspace: on loopback, behind a token, with this environment's Python."""

import os
import secrets
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from ipykernel.kernelspec import write_kernel_spec
from jupyterlab.labapp import LabApp

from labkit.course import progress, quiz
from labkit.course.catalogue import lessons

# A newcomer's first sight should be the lesson, not a question about Jupyter's news.
_NO_NEWS = '{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}'


def run_jupyterlab(workspace: Path, port: int | None, open_browser: bool) -> None:
    step = progress.load(workspace).next_step(len(quiz.questions()))
    page = f"/lab/tree/{quote(step[0] if step else lessons()[0].notebook)}"
    os.chdir(workspace)  # JupyterLab's terminals open here
    token = secrets.token_hex(24)
    # Options on the command line outrank whatever the user's own Jupyter settings say.
    argv = [
        "--ServerApp.ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        f"--ServerApp.root_dir={workspace}",
        f"--LabApp.default_url={page}",
        f"--LabApp.open_browser={open_browser}",
        "--ServerApp.allow_root=True",  # containers have no other user
        "--MappingKernelManager.transport_encryption=auto",  # or every kernel prints a warning
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
    ]
    with tempfile.TemporaryDirectory() as data:
        write_kernel_spec(Path(data, "kernels", "python3"))
        _put_first("JUPYTER_PATH", data)  # before any other kernel that is called python3
        Path(data, "labconfig").mkdir()
        Path(data, "labconfig", "page_config.json").write_text(_NO_NEWS, encoding="utf-8")
        _put_first("JUPYTER_CONFIG_PATH", data)
        _put_first("PATH", str(Path(sys.executable).parent))  # for JupyterLab's terminals
        server = LabApp.initialize_server(argv=argv)
        server.answer_yes = True  # one Ctrl+C is enough
        url = f"http://127.0.0.1:{server.port}{server.base_url}{page[1:]}?token={token}"
        # Queued behind the opening of the port, so that the address works as soon as it shows.
        server.io_loop.add_callback(print, f"Open {url}\nCtrl+C stops JupyterLab.")
        server.start()


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
