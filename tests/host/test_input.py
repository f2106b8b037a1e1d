"""@ mentions, / commands and their completion."""

import json

import pytest
from helpers import CHAT_CASES
from hypothesis import given
from hypothesis import strategies as st
from mcp import types

import labkit
from labkit.connection.client import Connection
from labkit.connection.targets import resolve
from labkit.course.trial import MADE_UP_DOCUMENTS
from labkit.host import compose
from labkit.host.commands import CommandError, parse_arguments
from labkit.host.conversation import Conversation
from labkit.host.documents import Document, Documents
from labkit.host.mentions import find_mentions
from labkit.host.steps import Fetch, Notice


@pytest.fixture(scope="module")
async def server():
    docs = {name: f"Text number {n}." for n, name in enumerate(CHAT_CASES["documents"])}
    async with Connection(resolve([MADE_UP_DOCUMENTS, json.dumps(docs)])) as client:
        yield client


def fetched(turn):
    return [step.name for step in turn.steps if isinstance(step, Fetch)]


@pytest.mark.parametrize("case", CHAT_CASES["mentions"], ids=lambda case: ascii(case["text"]))
async def test_mentions(server, case):
    chat = labkit.Chat(server)
    turn = await chat.send(case["text"])
    assert fetched(turn) == case["attached"]
    content = chat.messages[0]["content"]
    if case["attached"]:
        assert not turn.tool_calls
        assert content[-1]["text"] == case["text"]
        for name, block in zip(case["attached"], content, strict=False):
            assert f"Text number {CHAT_CASES['documents'].index(name)}." in block["text"]
    else:
        assert content == case["text"]
    notes = [step.text for step in turn.steps if isinstance(step, Notice)]
    assert ["@report.pdf?" in note for note in notes] == [True] * (
        "suggests" in case.get("then", "")
    )


REASONS = {
    "/format": "needs doc_id",
    "/fromat plan.md": "Did you mean /format?",
    "/format nowhere.md": "There is no document 'nowhere.md'",
}


@pytest.mark.parametrize("case", CHAT_CASES["commands"], ids=lambda case: ascii(case["text"]))
async def test_commands(server, case):
    chat = labkit.Chat(server)
    turn = await chat.send(case["text"])
    if "prompt" in case:
        params = next(
            m for m in reversed(server.wire) if m.method == "prompts/get" and not m.request_number
        ).json["params"]
        assert (params["name"], params["arguments"]) == (case["prompt"], case["arguments"])
        assert "Markdown" in chat.messages[0]["content"][0]["text"]
    elif case["then"].startswith("nothing sent"):
        assert REASONS[case["text"]] in turn.error
        assert (turn.kept, turn.replies, chat.messages) == (False, [], [])
    else:
        assert chat.messages[0]["content"] == case["text"]


@pytest.mark.parametrize(
    ("typed", "replaces", "labels"),
    [
        ("see @PL", "PL", ["plan.md", "plan.md.bak"]),
        ("請看＠年", "年", ["年度報告.md"]),
        ("@Q3 n", "Q3 n", ["Q3 notes.txt"]),
        ("@surv", "surv", ["site/survey.md"]),
        ("@report.pdf", "", []),
        ("@report.pdf and then", "report.pdf and then", []),
        ("mail@pl", "", []),
        ("/su", "su", ["/summarize"]),
        ("/format fi", "fi", ["financials.docx"]),
        ("/format doc_id=ou", "ou", ["outlook.pdf"]),
        ("/format @out", "out", ["outlook.pdf"]),
        ("/nothing x", "", []),
    ],
)
async def test_completion(server, typed, replaces, labels):
    choices = await Conversation([server], labkit.model()).completer.complete(typed)
    assert (choices.replaces, [item.label for item in choices.items]) == (replaces, labels)


async def test_any_servers_resources_and_prompts(documents, zoo):
    chat = labkit.Chat(documents, zoo)
    turn = await chat.send("@plan.md @Zoo:plan.md @zebra @zoo://animals/yak")
    assert fetched(turn) == ["plan.md", "Zoo:plan.md", "zebra", "zoo://animals/yak"]
    assert all(text in turn.text for text in ["basin", "zoo's own", "zebra is", "yak is"])
    turn = await chat.send('/compare tone=dry "a b" c d')
    assert "[a b] with [c d], in a dry tone" in str(turn.replies[0].request["messages"][-1])


async def test_limits_on_a_message(server, monkeypatch):
    monkeypatch.setattr(compose, "MAX_ATTACHMENTS", 1)
    chat = labkit.Chat(server)
    assert "at most 1" in (await chat.send("@plan.md @report.pdf")).error
    assert "over the limit" in (await chat.send("x" * (compose.MAX_TYPED + 1))).error
    assert "empty" in (await chat.send(" \n")).error
    assert chat.messages == []


def catalogue(names):
    documents = Documents()
    for name in names:
        documents.add("server", Document(name, None, name))
    return documents


NAMES = st.from_regex(r"[a-z年報][a-z0-9 /年報]{0,8}\.[a-z]{2,4}", fullmatch=True)


@given(
    NAMES, st.sampled_from(["", "see ", "(", "請看"]), st.sampled_from(["", "?", ".", "的", " x"])
)
def test_a_known_name_is_found_in_any_surroundings(name, before, after):
    found = find_mentions(f"{before}@{name}{after}", catalogue([name, name + "x", "other.md"]))
    assert [document.name for document in found.documents] == [name]


PROMPT = types.Prompt(name="p", arguments=[{"name": name, "required": True} for name in "ab"])
VALUES = st.text("xy 好.-", min_size=1)


@given(VALUES, VALUES)
def test_quoted_values_come_back_as_they_were(first, second):
    for typed in (f'"{first}" "{second}"', f'b="{second}" a="{first}"'):
        assert parse_arguments(typed, PROMPT, catalogue([])) == {"a": first, "b": second}


@given(st.text("ab= \"'@＠x.\n　“”"))
def test_any_text_gives_arguments_or_a_clear_error(typed):
    try:
        assert parse_arguments(typed, PROMPT, catalogue(["x.x"])).keys() == {"a", "b"}
    except CommandError as error:
        assert "/p <a> <b>" in str(error)
