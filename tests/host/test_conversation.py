"""The host, through the real `anthropic` client, against an API on loopback."""

import asyncio
import json

import pytest
from fake_api import FakeApi, text, use
from helpers import ZOO, eventually, small_server, write

import labkit
from labkit.host.conversation import MAX_ROUNDS, Conversation
from labkit.host.convert import MAX_TEXT, tool_definition
from labkit.host.settings import SettingsError
from labkit.host.steps import Notice

KEY = "sk-ant-dummy-key"


@pytest.fixture
def api(monkeypatch):
    with FakeApi() as api:
        monkeypatch.delenv("LABKIT_MODEL")
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        yield api
    assert api.rejections == []


async def assert_goes_on(chat):
    assert (await chat.send("And now?")).text == "Fine"


def results(chat):
    blocks = [b for m in chat.messages if isinstance(m["content"], list) for b in m["content"]]
    return [block for block in blocks if block["type"] == "tool_result"]


def notices(turn):
    return " ".join(step.text for step in turn.steps if isinstance(step, Notice))


@pytest.mark.parametrize(
    ("status", "step"),
    [
        (401, "check ANTHROPIC_API_KEY"),
        (402, "credit"),
        (404, "check LABKIT_MODEL"),
        (413, "attach less"),
        (429, "wait a minute"),
        (529, "overloaded"),
        (500, "Try again"),
    ],
)
async def test_an_api_error_is_one_plain_sentence(api, status, step):
    api.script = [status]
    chat = labkit.Chat()
    turn = await chat.send("Hello")
    assert step in turn.error
    assert KEY not in repr(turn)
    assert (turn.text, turn.kept, chat.messages) == ("", False, [])
    await assert_goes_on(chat)


async def test_no_network(api, monkeypatch):
    with FakeApi() as gone:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", gone.url)
    turn = await labkit.Chat().send("Hello")
    assert (turn.text, "could not be reached" in turn.error) == ("", True)


@pytest.mark.parametrize(
    ("blocks", "stop", "expected", "kept"),
    [
        ([text("Half"), use("pid")], "cut", "cut off", False),
        ([text("Half"), use("pid")], "max_tokens", "length limit", True),
        ([use("pid")], "max_tokens", "length limit", False),
        ([text("I"), use("pid")], "refusal", "declined", False),
        ([text(" ")], "end_turn", "empty", False),
    ],
)
async def test_a_reply_that_ends_early_runs_no_tool(api, zoo, blocks, stop, expected, kept):
    api.script = [(blocks, stop)]
    chat = labkit.Chat(zoo, allow="all")
    turn = await chat.send("Hello")
    assert expected in turn.error
    assert (turn.kept, turn.tool_calls) == (kept, [])
    await assert_goes_on(chat)


async def test_thinking_goes_back_unchanged_and_a_pause_is_resumed(api, zoo):
    thoughts = [
        {"type": "thinking", "thinking": "Hmm", "signature": "sig"},
        {"type": "redacted_thinking", "data": "xyz"},
    ]
    api.script = [([*thoughts, use("pid")], "tool_use"), ([text("Wait")], "pause_turn")]
    chat = labkit.Chat(zoo, allow="all")
    assert (await chat.send("Hello")).text == "Fine"
    assert api.requests[1]["body"]["messages"][1]["content"] == [*thoughts, use("pid")]
    assert api.requests[2]["body"]["messages"][-1]["content"] == [text("Wait")]
    assert json.loads(json.dumps(chat.messages)) == chat.messages


async def test_every_parallel_call_gets_a_result(api, zoo):
    tools = ["pid", "fail", "refuse", "unheard_of", "nothing", "mixed"]
    api.script = [([use(name, name) for name in tools], "tool_use")]
    chat = labkit.Chat(zoo, allow="all")
    turn = await chat.send("Hello")
    assert [result["is_error"] for result in results(chat)] == [
        False,
        True,
        True,
        True,
        False,
        False,
    ]
    mixed = results(chat)[-1]["content"]
    assert mixed[0]["type"] == "image"
    assert all(part in str(mixed) for part in ["audio/wav", "zoo://hostile", "inside", "left out"])
    assert "audio/wav" in notices(turn)


async def test_approval(api, documents, zoo):
    read = use("read_doc_contents", "a", doc_id="plan.md")
    api.script = [([read, use("pid", "b"), use("echo", "c", text="x")], "tool_use")]
    chat = labkit.Chat(documents, zoo, allow=["echo"])
    turn = await chat.send("Hello")
    # pid claims to be read-only too, but its server is not a bundled one.
    assert [call.state for call in turn.tool_calls] == ["done", "denied", "done"]
    assert 'allow=["pid"]' in notices(turn)
    assert "denied" in results(chat)[1]["content"]

    answers = ["deny", "allow", "always"]

    async def ask(step):
        return answers.pop(0)

    api.script = [([use("pid", name) for name in "abcd"], "tool_use")]
    conversation = Conversation([zoo], labkit.model())
    turn = await conversation.run(conversation.new_turn("Hello"), ask)
    assert [call.state for call in turn.tool_calls] == ["denied", "done", "done", "done"]


async def test_stopping_during_a_stream_and_during_a_tool(api, zoo):
    chat = labkit.Chat(zoo, allow="all")
    naps = [use("nap", "a", seconds=99), use("pid", "b")]
    for step, started in [
        (([text("Half")], "hold"), lambda: api.requests),
        (
            (naps, "tool_use"),
            lambda: '"nap"' in zoo.wire[-1].text and zoo.wire[-1].sender == "client",
        ),
    ]:
        api.script = [step]
        task = asyncio.create_task(chat.send("Hello"))
        await eventually(started)
        assert "still being answered" in (await chat.send("Me too")).error
        task.cancel()
        await asyncio.wait([task])
        await assert_goes_on(chat)
    assert ["may have taken effect" in result["content"] for result in results(chat)] == [
        True,
        False,
    ]


async def test_a_tool_that_times_out_and_a_server_that_dies(api, connect):
    client = await connect(ZOO, read_timeout_seconds=2)
    api.script = [([use("nap", "a", seconds=99), use("die", "b"), use("pid", "c")], "tool_use")]
    chat = labkit.Chat(client, allow="all")
    turn = await chat.send("Hello")
    assert [call.state for call in turn.tool_calls] == ["failed"] * 3
    assert "last words" in notices(turn)
    assert "last words" not in str(chat.messages)
    api.script = [([use("pid", "d")], "tool_use")]
    turn = await chat.send("Again")
    assert "started again" in notices(turn)
    assert turn.tool_calls[0].state == "done"


async def test_the_round_limit(api, zoo):
    api.script = [([use("pid", f"call{n}")], "tool_use") for n in range(MAX_ROUNDS)]
    chat = labkit.Chat(zoo, allow="all")
    assert "limit of 12" in (await chat.send("Hello")).error
    await assert_goes_on(chat)


async def test_changed_tools_start_a_new_conversation_and_names_are_told_apart(api, zoo, connect):
    other = await connect(small_server("mcp.add_tool(lambda: 'small', name='pid')"))
    chat = labkit.Chat(zoo, other, allow="all")
    await chat.send("First")
    for name in ("a.b", "a_b"):
        await zoo.call_tool("grow", {"name": name})
    api.script = [([use("Small__pid")], "tool_use")]
    turn = await chat.send("Second")
    assert "new conversation" in notices(turn)
    assert chat.messages[0]["content"] == "Second"
    names = {tool["name"] for tool in api.requests[-1]["body"]["tools"]}
    assert {"a_b", "a_b_2", "Zoo__pid", "Small__pid"} <= names
    assert results(chat)[0]["content"] == [text("small")]


async def test_attachments_are_cut_visibly_and_cannot_close_their_wrapper(api, zoo):
    chat = labkit.Chat(zoo)
    turn = await chat.send("@hostile.md @huge.txt @blob.bin")
    hostile, huge, *_ = [block["text"] for block in chat.messages[0]["content"]]
    assert hostile.count("</document>") == 1
    assert hostile.endswith("the end\n</document>")
    assert len(huge) < MAX_TEXT + 200
    assert "[cut:" in huge
    assert "huge.txt is long" in notices(turn)
    assert "application/zip" in notices(turn)


def test_a_top_level_union_moves_into_the_description():
    from mcp.types import Tool

    schema = {"type": "object", "oneOf": [{"properties": {"a": {}}}, {"properties": {"b": {}}}]}
    definition = tool_definition(Tool(name="t", input_schema=schema), "t")
    assert definition["input_schema"] == {"type": "object", "properties": {"a": {}, "b": {}}}
    assert "oneOf" in definition["description"]


async def test_a_local_model_never_gets_the_anthropic_key(api, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", f"X-Gateway: {KEY}")
    write(".env", f"LABKIT_BASE_URL={api.url}/v1/\nLABKIT_MODEL=small")
    await assert_goes_on(labkit.Chat())
    [request] = api.requests
    assert (request["path"], request["body"]["model"]) == ("/v1/messages", "small")
    assert KEY not in str(request["headers"])


@pytest.mark.parametrize("status", [200, 404])
async def test_a_local_address_that_is_no_messages_api(api, status):
    write(".env", f"LABKIT_BASE_URL={api.url}\nLABKIT_MODEL=small")
    api.script = [status]
    assert "serves the Messages API" in (await labkit.Chat().send("Hello")).error


async def test_a_proxy_is_not_used_for_servers_on_this_machine(api, connect, monkeypatch):
    url = await labkit.serve(["weather", "--http", "0"])
    write(".env", f"LABKIT_BASE_URL={api.url}\nLABKIT_MODEL=small")
    with FakeApi() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        await assert_goes_on(labkit.Chat(await connect(url)))
    assert (len(api.requests), proxy.requests) == (1, [])


async def test_vertex(api):
    write(
        ".env",
        f"LABKIT_PROVIDER=vertex\nLABKIT_MODEL=m\nANTHROPIC_VERTEX_BASE_URL={api.url}\n"
        "CLOUD_ML_REGION=r\nANTHROPIC_VERTEX_PROJECT_ID=p\nLABKIT_VERTEX_TOKEN=dummy",
    )
    await assert_goes_on(labkit.Chat())
    assert "/projects/p/locations/r/publishers/anthropic/models/m" in api.requests[0]["path"]
    assert KEY not in str(api.requests[0]["headers"])


async def test_bedrock(api):
    write(
        ".env",
        f"LABKIT_PROVIDER=bedrock\nLABKIT_MODEL=m\nANTHROPIC_BEDROCK_BASE_URL={api.url}\n"
        "AWS_REGION=r\nAWS_ACCESS_KEY_ID=dummy\nAWS_SECRET_ACCESS_KEY=dummy",
    )
    await assert_goes_on(labkit.Chat())
    assert api.requests[0]["path"] == "/model/m/invoke-with-response-stream"
    assert "Credential=dummy/" in api.requests[0]["headers"]["authorization"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_key_in_a_dot_env_file_as_people_save_it(monkeypatch, encoding):
    monkeypatch.delenv("LABKIT_MODEL")
    assert labkit.model().name == "practice"
    write(".env", f'ANTHROPIC_API_KEY = "{KEY}"\r\n# 这是我的密钥\r\n', encoding)
    model = labkit.model()
    assert (model.name, model.client.api_key) == ("claude-haiku-5-5", KEY)
    assert KEY not in repr(model)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("LABKIT_MODEL=claude-sonnet-5-6", "ANTHROPIC_API_KEY is not set"),
        (f"ANTHROPIC_API_KEY=“{KEY}”", "curly quote"),
        (f'ANTHROPIC_API_KEY="{KEY}', "line 1, is not NAME=value"),
        (f"A=1\nANTHROPIC_API_KEY＝{KEY}", "line 2, is not NAME=value"),
        ("LABKIT_MODEL=x\nLABKIT_BASE_URL=http://127.0.0.1:80o", "LABKIT_BASE_URL.*port"),
        ("LABKIT_PROVIDER=azure", "bedrock"),
        ("LABKIT_BASE_URL=http://127.0.0.1:1", "Set LABKIT_MODEL"),
        ("LABKIT_BASE_URL=localhost:1", "http://"),
    ],
)
def test_bad_settings_never_fall_back_to_the_practice_model(monkeypatch, settings, expected):
    monkeypatch.delenv("LABKIT_MODEL")
    write(".env", settings)
    with pytest.raises(SettingsError, match=expected) as raised:
        labkit.model()
    assert KEY not in str(raised.value)


async def test_a_check_cannot_reach_the_notebooks_paid_model(api):
    paid = labkit.model()

    async def chat_turn(model, messages, words):
        await paid.client.messages.create(model=paid.name, max_tokens=9, messages=[])

    assert "never calls a paid model" in (await labkit.check("chat-turn", chat_turn)).message
    assert api.requests == []
