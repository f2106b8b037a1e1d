"""Programs that we did not write. `.ci/run` installs them in .tools/."""

import asyncio
import json
import os
import shutil
import subprocess

import pytest
from helpers import ROOT, run_labkit, text_from, write
from mcp import types

import labkit
from labkit.widgets.fields import ChoiceField, NumberField

TOOLS = ROOT / ".tools"
PATH = os.pathsep.join([str(TOOLS / "node/bin"), os.environ["PATH"]])
NODE = shutil.which("node", path=PATH)
PACKAGES = TOOLS / "node_modules"
OLD_PYTHON = shutil.which(
    "python", path=os.pathsep.join(str(TOOLS / "mcp1" / d) for d in ("bin", "Scripts"))
)
needs_node = pytest.mark.skipif(
    not (NODE and PACKAGES.is_dir()), reason="needs Node 22 and the npm packages: see .ci/run"
)
REACHES_THE_NETWORK = {"gzip-file-as-resource"}


def fill_in(form):
    for field in form.root.walk():
        if isinstance(field, NumberField):
            field.write(max(1, field.schema.get("minimum", 1)))
        elif field.required and isinstance(field, ChoiceField):
            field.write(field.schema["enum"][0])
        elif field.required and hasattr(field, "input"):
            field.write({"resourceType": "Text", "url": "http://127.0.0.1/"}.get(field.label, "1"))


async def agree_to_everything(box):
    while True:
        if box.box.children:
            if box.form:
                fill_in(box.form)
            box.box.children[-1].children[0].click()
        await asyncio.sleep(0.05)


@needs_node
async def test_everything_through_our_forms_and_cards(connect):
    client = await connect(
        [NODE, PACKAGES / "@modelcontextprotocol/server-everything/dist/index.js"]
    )
    inspector = labkit.Inspector(client)
    assert inspector.widget
    await client.list_tools()  # some tools appear only after the handshake
    await inspector.refresh()
    outcomes, cards = {}, ""
    for section in inspector.sections.values():
        assert len(section.items) >= 4
        for name in section.items.keys() - REACHES_THE_NETWORK:
            fill_in((panel := section.panel(name)).form)
            answering = asyncio.create_task(agree_to_everything(panel.questions))
            outcomes[name] = await panel.run()
            answering.cancel()
            cards += panel.result.value
    failed = {
        n: o
        for n, o in outcomes.items()
        if not isinstance(o, types.Result) or getattr(o, "is_error", 0)
    }
    # It can run only as a task, which labkit does not do, and the card says so.
    assert "task" in str(failed.pop("simulate-research-query"))
    assert failed == {}
    assert {"trigger-elicitation-request", "trigger-sampling-request"} <= outcomes.keys()
    assert all(part in cards for part in ["<img", "link to a resource", "Structured content"])
    turn = await labkit.Chat(client, allow="all").send("What is the sum of 20 and 22?")
    assert "42" in turn.text


@needs_node
@pytest.mark.parametrize(
    ("server", "call", "expected"),
    [
        (["documents"], ["read_doc_contents", "doc_id=plan.md"], "drain the basin"),
        (["notes"], ["add_note", "key=k", "text=t"], "Saved k."),
        (["weather"], ["get_weather", "city=paris"], "Paris: 8 C"),
        (["folder", "my files"], ["read_doc_contents", "doc_id=a.txt"], "Hello"),
    ],
    ids=["documents", "notes", "weather", "folder"],
)
def test_the_official_inspector_starts_our_server_from_its_entry(server, call, expected, tmp_path):
    write("my files/a.txt", "Hello")
    write("elsewhere/entry.json", run_labkit("config", *server).stdout)
    command = [shutil.which("mcp-inspector", path=PACKAGES / ".bin"), "--cli"]
    command += ["--config", "entry.json", "--server", server[0], "--method", "tools/call"]
    run = subprocess.run(
        [*command, "--tool-name", call[0], "--tool-arg", *call[1:]],
        cwd="elsewhere",
        env=os.environ | {"PATH": PATH, "HOME": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert run.returncode == 0, run.stderr
    assert expected in json.loads(run.stdout)["content"][0]["text"]


@pytest.mark.skipif(not OLD_PYTHON, reason="needs an environment with mcp 1.x: see .ci/run")
async def test_a_server_on_mcp_1(connect):
    source = """\
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("Old")
mcp.tool("greet")(lambda name: f"Hello, {name}")
mcp.resource("old://motto", name="motto")(lambda: "Still here.")
mcp.prompt("wave")(lambda name: f"Greet {name}")
mcp.run()
"""
    client = await connect([OLD_PYTHON, write("old.py", source)])
    assert client.protocol_version == "2025-11-25"
    assert await text_from(client, "greet", name="美") == "Hello, 美"
    chat = labkit.Chat(client, allow="all")
    assert "Still here." in (await chat.send("Show @motto")).text
    assert "Hello, Mei" in (await chat.send("/wave Mei")).text
