"""Drives `labkit start` in a real browser, for the tests, the benchmark and the screenshot."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chrome")
_IS_IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle";
}"""
_CLOSE_ALL = """async () => {
    for (const panel of [...window.jupyterapp.shell.widgets("main")]) {
        await panel.sessionContext?.shutdown();
        panel.context?.dispose();
        panel.dispose();
    }
}"""


@dataclass
class Lab:
    page: Page
    workspace: Path
    url: str  # as `labkit start` printed it

    def command(self, name: str, **arguments: object) -> None:
        run = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(run, [name, arguments])

    def open(self, notebook: str) -> None:
        """Show one notebook alone, with no other kernel running."""
        self.page.evaluate(_CLOSE_ALL)
        self.command("docmanager:open", path=notebook)
        self.page.wait_for_function(_IS_IDLE)

    def run(self, *cells: str) -> None:
        """Run these cells in a new notebook."""
        name = f"scratch-{len(list(self.workspace.glob('scratch-*')))}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.workspace / name)
        self.open(name)
        self.command("notebook:run-all-cells")

    def view(self, index: int = 0) -> Locator:
        return self.page.locator(".lk-view").nth(index)


@contextlib.contextmanager
def open_lab(home: Path, env: dict[str, str] | None = None) -> Iterator[Lab]:
    """All of Jupyter's own settings and files stay in `home`."""
    workspace = home / "my 課程"
    config = home / "config"
    settings = config / "lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}', "utf-8")
    exposed = {"LabApp": {"expose_app_in_browser": True}}
    (config / "jupyter_lab_config.json").write_text(json.dumps(exposed), encoding="utf-8")
    places = {"JUPYTER_CONFIG_DIR": str(config), "JUPYTER_DATA_DIR": str(home / "data")}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    command = [sys.executable, "-m", "labkit", "start", str(workspace), "--no-browser"]
    with (
        (home / "jupyter.log").open("wb") as log,
        subprocess.Popen(
            [*command, "--port", port],
            env=os.environ | places | {"LABKIT_MODEL": "practice"} | (env or {}),
            stdout=subprocess.PIPE,
            stderr=log,
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            url = next(line.split()[1] for line in server.stdout or () if line.startswith(b"Open"))
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            page = browser.new_page(viewport={"width": 1200, "height": 1000})
            page.goto(url.decode("ascii"))
            page.wait_for_function(_IS_IDLE)
            yield Lab(page, workspace, url.decode("ascii"))
        finally:
            server.terminate()
