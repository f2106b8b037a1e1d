from datetime import datetime, timedelta
from urllib.parse import quote

import pytest
from helpers import text_from
from mcp import MCPError, types


@pytest.mark.parametrize(
    ("doc_id", "old", "expected"),
    [
        ("nope.md", "x", "'nope.md'. The ids are: deposition.md"),
        ("plan.md", "", "empty"),
        ("plan.md", "absent", "not in plan.md"),
        ("plan.md", "fan", "more than once"),
        ("financials.docx", "00 dollars covers the anchor bolts. ", "not in"),
    ],
)
async def test_a_bad_edit_says_which_and_changes_nothing(documents, doc_id, old, expected):
    before = await text_from(documents, "read_doc_contents", doc_id=doc_id)
    arguments = {"doc_id": doc_id, "old_str": old, "new_str": "X"}
    result = await documents.call_tool("edit_document", arguments)
    assert result.is_error
    assert expected in result.content[0].text
    assert await text_from(documents, "read_doc_contents", doc_id=doc_id) == before


async def test_documents_as_resources_and_prompts(documents):
    await text_from(documents, "edit_document", doc_id="spec.txt", old_str="Noise", new_str="噪音")
    assert "噪音" in (await documents.read_resource("docs://documents/spec.txt")).contents[0].text
    ref = types.PromptReference(name="summarize")
    completed = await documents.complete(ref, {"name": "doc_id", "value": "P"})
    assert completed.completion.values == ["plan.md"]
    with pytest.raises(MCPError, match="The ids are"):
        await documents.read_resource("docs://documents/nope")
    with pytest.raises(MCPError, match="The ids are"):
        await documents.get_prompt("summarize", {"doc_id": "nope"})


async def test_notes(connect):
    notes = await connect("notes")
    for key in ["a/b", "筆記", "../up", "/root", "C:x", "ALL", "a b?c#d%20", "."]:
        await text_from(notes, "add_note", key=key, text=f"about {key}")
        read = await notes.read_resource(f"notes://{quote(key, safe='')}")
        assert read.contents[0].text == f"about {key}"
    assert "taken" in await text_from(notes, "add_note", key="all", text="x")
    assert "already" in await text_from(notes, "add_note", key="a/b", text="x")
    assert await text_from(notes, "delete_note", key="筆記") == "Deleted 筆記."
    assert (await notes.call_tool("delete_note", {"key": "筆記"})).is_error
    with pytest.raises(MCPError, match="no note"):
        await notes.read_resource("notes://missing")
    with pytest.raises(MCPError, match="brief, bullets, detailed"):
        await notes.get_prompt("summarize_notes", {"style": "epic"})
    now = datetime.fromisoformat(await text_from(notes, "now", tz="asia/kathmandu"))
    assert now.utcoffset() == timedelta(hours=5, minutes=45)
    assert "no time zone" in await text_from(notes, "now", tz="../etc")


async def test_weather(connect):
    weather = await connect("weather")
    assert (await text_from(weather, "get_weather", city=" nEW york")).startswith("New York")
    for arguments, expected in [
        (None, "missing"),
        ({"city": 7}, "string"),
        ({"city": "Oz"}, "Paris"),
    ]:
        result = await weather.call_tool("get_weather", arguments)
        assert result.is_error
        assert expected in result.content[0].text
