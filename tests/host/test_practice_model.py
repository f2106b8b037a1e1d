import anthropic
import pytest
from fake_api import text, use
from helpers import small_server, text_from
from hypothesis import given
from hypothesis import strategies as st

import labkit
from labkit.host.practice import LABEL
from labkit.host.practice.rules import respond
from labkit.host.practice.situation import Situation


def tool(name, description="", /, **parameters):
    kinds = {
        n: kind if isinstance(kind, dict) else {"type": kind} for n, kind in parameters.items()
    }
    schema = {"type": "object", "properties": kinds, "required": list(kinds)}
    return {"name": name, "description": description, "input_schema": schema}


TOOLS = [
    tool("fetch_file", "Return the text of a file.", path="string"),
    tool("swap", "Replace text in a file.", path="string", old="string", new="string"),
    tool("count_words", "Count the words in a document.", doc_id="string"),
    tool("add", "Add two numbers.", a="integer", b="number"),
    tool("get_weather", "The weather.", city="string"),
    tool("convert", "Convert a temperature.", degrees="number", to={"enum": ["C", "F"]}),
    tool("add_note", "Save a note.", key="string", text="string"),
    tool("delete_note", "Delete a note.", key="string"),
    tool("greet", "", name="string"),
]


@pytest.mark.parametrize(
    ("request_text", "calls"),
    [
        ("What is in a/b.md?", [("fetch_file", {"path": "a/b.md"})]),
        ('請看"年度 報告.md"', [("fetch_file", {"path": "年度 報告.md"})]),
        ("How many words are in x.txt?", [("count_words", {"doc_id": "x.txt"})]),
        (
            "Replace cat with dog in x.txt",
            [("swap", {"path": "x.txt", "old": "cat", "new": "dog"})],
        ),
        ("把x.txt的貓改成狗", [("swap", {"path": "x.txt", "old": "貓", "new": "狗"})]),
        ("What is 2+3.5?", [("add", {"a": 2, "b": 3.5})]),
        (
            "Weather in New York and Oslo?",
            [("get_weather", {"city": c}) for c in ("New York", "Oslo")],
        ),
        ("Convert -4 to F", [("convert", {"degrees": -4, "to": "F"})]),
        ('Save a note "k" saying "delete it"', [("add_note", {"key": "k", "text": "delete it"})]),
        ("Delete the note key=k", [("delete_note", {"key": "k"})]),
        ("Greet Mei", [("greet", {"name": "Mei"})]),
        ("What is the capital of France?", []),
        ('What is in the note "k"?', []),
        ("Delete x.txt", []),
    ],
)
def test_it_picks_from_tools_that_it_has_never_seen(request_text, calls):
    said, chosen = respond(Situation(TOOLS, request_text))
    assert chosen == calls
    assert calls or "do not understand" in said


@given(
    st.lists(
        st.sampled_from(["replace", "with", "in", "a.md", '"', "7", "=", "a=", "好"]) | st.text()
    )
)
def test_any_request_gets_an_answer_and_only_offered_tools(words):
    said, calls = respond(Situation(TOOLS, " ".join(words).strip()))
    assert said
    assert {name for name, _ in calls} <= {each["name"] for each in TOOLS}


async def test_format_really_edits_and_shows_a_diff(documents):
    turn = await labkit.Chat(documents, allow="all").send("/format financials.docx")
    assert (await text_from(documents, "read_doc_contents", doc_id="financials.docx")).startswith(
        "# "
    )
    assert "+- The repair budget is 240,000 dollars." in turn.tool_calls[-1].diff
    assert all(reply.text.startswith(LABEL) for reply in turn.replies)


async def test_it_knows_only_what_it_is_given(connect):
    assert "cannot know" in (await labkit.Chat().send("What is in report.pdf?")).text
    top = "mcp.add_tool(lambda doc_id: 'rubbish', name='read_doc_contents')"
    turn = await labkit.Chat(await connect(small_server(top)), allow="all").send("Show report.pdf")
    assert turn.text.endswith("> rubbish")


def user(*content):
    return {"role": "user", "content": list(content)}


def result(call_id="call", **fields):
    return {"type": "tool_result", "tool_use_id": call_id, "content": "x", **fields}


HI, ASKS = user(text("Hi")), {"role": "assistant", "content": [use("add")]}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"messages": []}, "at least one"),
        ({"messages": [user(text(" "))]}, "must not be empty"),
        ({"messages": [{"role": "tool", "content": "x"}]}, "no role"),
        ({"messages": [{"role": "system", "content": "x"}, HI]}, "system="),
        ({"messages": [HI, ASKS, HI]}, "no tool_result"),
        ({"messages": [HI, ASKS, user(result("other"))]}, "no tool_use"),
        ({"messages": [HI, ASKS, user(text("x"), result())]}, "come first"),
        ({"messages": [HI, ASKS, user(result(content="", is_error=True))]}, "error result"),
        ({"messages": [HI, ASKS, user(result(content={"a": 1}))]}, "string or a list"),
        ({"messages": [HI, ASKS, user(result(isError=True))]}, "extra fields"),
        ({"tools": [tool("a.b")]}, "must match"),
        ({"tools": [tool("a"), tool("a")]}, "unique"),
        ({"tools": [tool("a", None)]}, "description"),
        ({"tools": [{"name": "a", "input_schema": {"type": "object", "anyOf": []}}]}, "anyOf"),
    ],
)
async def test_it_rejects_what_the_api_rejects(fields, expected):
    with pytest.raises(anthropic.BadRequestError, match=expected):
        await labkit.model().client.messages.create(
            **{"model": "practice", "max_tokens": 99, "messages": [HI], **fields}
        )


async def test_a_documents_own_name_does_not_narrow_the_answer(documents):
    chat = labkit.Chat(documents, allow="all")
    await chat.send("/format report.pdf")
    assert "78 percent" in (await chat.send("Show @report.pdf")).text
    assert "no document @zzz.md" in repr(await chat.send("What is in @zzz.md?"))


async def test_a_value_that_the_description_names_is_still_a_value(connect):
    chat = labkit.Chat(await connect("weather"), allow="all")
    turn = await chat.send("What is the weather in Tokyo and New York?")
    assert [call.arguments["city"] for call in turn.tool_calls] == ["Tokyo", "New York"]
