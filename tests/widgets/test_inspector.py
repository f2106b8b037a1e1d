import asyncio
import json
from pathlib import Path

import pytest
from helpers import SERVER, ZOO, eventually, write

import labkit


async def shown(client, **names):
    inspector = labkit.Inspector(client, **names)
    assert inspector.widget
    await inspector.refresh()
    return inspector


async def press(box, label):
    await eventually(lambda: box.box.children)
    next(button for button in box.box.children[-1].children if button.description == label).click()


@pytest.mark.parametrize("protocol", ["auto", "legacy"])
async def test_elicitation_and_sampling_ask_the_user(connect, protocol):
    tools = (await shown(await connect(ZOO, protocol=protocol))).sections["tool"]
    for name, label, expected in [
        ("visit", "Accept", "Taipei 1"),
        ("visit", "Decline", "decline"),
        ("visit", "Cancel", "cancel"),
        ("ponder", "Allow", "2 * 4 = 8"),
        ("ponder", "Deny", "denied"),
    ]:
        panel = tools.panel(name)
        running = asyncio.create_task(panel.run())
        await eventually(lambda panel=panel: panel.questions.box.children)
        assert "The server Zoo" in panel.questions.box.children[0].value
        if label == "Accept":
            panel.questions.form.root.write({"city": "Taipei"})
        await press(panel.questions, label)
        await running
        assert expected in panel.result.value.partition("On the wire")[0]


async def test_progress_cancel_changes_and_completion(zoo):
    inspector = await shown(zoo)
    tools = inspector.sections["tool"]
    nap = tools.panel("nap")
    nap.form.root.write({"seconds": 99})
    nap._run.click()
    await eventually(lambda: "1 of 4 dozing" in nap.status.value)
    nap._cancel.click()
    await eventually(lambda: "Cancelled" in nap.result.value)
    assert any(message.method == "notifications/cancelled" for message in zoo.wire)

    await zoo.call_tool("grow", {"name": "sprout"})
    await eventually(lambda: "sprout" in tools.items)

    animal = (
        inspector.sections["resource"].panel("zoo://animals/{animal}").form.root.fields["animal"]
    )
    animal.input.value = "z"
    await eventually(lambda: animal.input.options == ("zebra",))


async def test_the_wire_view_pairs_filters_and_exports(zoo):
    view = (await shown(zoo)).wire
    await zoo.call_tool("echo", {"text": "needle"})
    view.filter.value = "NEEDLE"
    await eventually(lambda: len(view.rows.blocks) == 1)
    [(key, row)] = view.rows.blocks.items()
    assert "result in" in row
    assert "await client.call_tool(name='echo'" in view._on_action("open", key)
    view._on_action("replay", key)
    await eventually(lambda: "needle" in view.result.value)
    view.export()
    lines = Path("wire.export-1.jsonl").read_text(encoding="utf-8").splitlines()
    assert [json.loads(line)["message"] for line in lines] == [m.json for m in zoo.wire]


async def test_restart_keeps_the_form_and_shows_a_broken_server(connect):
    source = SERVER.format(top="", body="return word").replace("work()", "work(word: str)")
    inspector = await shown(await connect(write("edited.py", source)), tool="work")
    tools = inspector.sections["tool"]
    tools.panel("work").form.root.write({"word": "kept"})
    write("edited.py", source + "(")
    await inspector.restart()
    assert "SyntaxError" in inspector._problem.value
    write("edited.py", source.replace("word: str", "word: str, more: int = 1"))
    await inspector.restart()
    await eventually(lambda: "more" in tools.items["work"].input_schema["properties"])
    assert (await tools.panel("work").run()).content[0].text == "kept"
    assert inspector._problem.value == ""


async def test_a_forgotten_await_is_explained():
    with pytest.raises(TypeError, match=r"await labkit\.connect"):
        labkit.Inspector(labkit.connect("documents"))
