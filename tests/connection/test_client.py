import asyncio
import json
import sys

import mcp
import psutil
import pytest
from helpers import ZOO, eventually, is_running, small_server, text_from, write

import labkit
from labkit.connection import wire
from labkit.connection.calls import call_of
from labkit.connection.replay import as_python, replay


async def test_it_is_the_sdks_client_with_the_sdks_results(documents):
    result = await documents.call_tool("read_doc_contents", {"doc_id": "plan.md"})
    assert isinstance(documents, mcp.Client)
    assert type(result) is mcp.types.CallToolResult
    assert documents.protocol_version == "2026-07-28"


async def test_connections_close_in_any_order_and_from_any_task(connect):
    first = await asyncio.create_task(connect(small_server()))
    second = await asyncio.create_task(connect("documents", protocol="legacy"))
    pid = await text_from(first)
    await asyncio.create_task(first.close())
    await first.close()
    assert not is_running(pid)
    assert second.protocol_version == "2025-11-25"
    assert (await second.list_tools()).tools
    with pytest.raises(labkit.ServerError, match="is closed"):
        await first.list_tools()


async def test_connecting_again_replaces_the_old_server(connect):
    old = await connect(small_server())
    old_pid = await text_from(old)
    new = await connect("./small.py")
    assert not is_running(old_pid)
    assert is_running(await text_from(new))
    with pytest.raises(labkit.ServerError, match="replaced by a later connect"):
        await old.list_tools()


async def test_overlapping_calls_each_keep_their_own_messages(zoo):
    await zoo.list_tools()
    slow, quick = await asyncio.gather(
        zoo.call_tool("nap", {"seconds": 0.1}), zoo.call_tool("echo", {"text": "hi"})
    )
    for result, name in [(slow, "nap"), (quick, "echo")]:
        request, reply = call_of(result).messages
        assert request.json["params"]["name"] == name
        assert reply.request_number == request.number


async def test_a_request_can_be_replayed_and_copied_as_python(zoo):
    result = await zoo.call_tool("echo", {"text": "it's 好"})
    request = call_of(result).messages[0]
    copied = await eval(as_python(request).removeprefix("await "), {"client": zoo})
    assert copied.content == (await replay(zoo, request)).content == result.content


async def test_the_wire_log_is_bounded_and_says_so(zoo, monkeypatch):
    monkeypatch.setattr(wire, "KEPT_MESSAGES", 4)
    monkeypatch.setattr(wire, "KEPT_CHARACTERS", 5000)
    for _ in range(5):
        await text_from(zoo, "echo", text="x")
    assert len(zoo.wire) == 4
    assert f"{zoo.wire.dropped} dropped" in repr(zoo.wire)
    assert [json.loads(line)["sender"] for line in zoo.wire.to_jsonl().splitlines()[:2]] == [
        "client",
        "server",
    ]
    await text_from(zoo, "big", size=9000)
    assert len(zoo.wire) == 0


async def test_a_question_with_nobody_to_answer_fails_at_once(zoo):
    with pytest.raises(mcp.MCPError, match="elicitation_callback"):
        await zoo.call_tool("visit")


async def test_no_api_key_reaches_a_server(connect, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-secret")
    client = await connect(small_server(body="return repr(os.environ)"), env={"MINE": "given"})
    seen = await text_from(client)
    assert "sk-secret" not in seen
    assert "given" in seen


async def test_restarts_and_calls_leave_nothing_behind(connect):
    """The long form of this is benchmarks/soak.py."""
    client = await connect(small_server())
    me = psutil.Process()
    handles = me.num_handles if sys.platform == "win32" else me.num_fds
    await eventually(lambda: any("--warm" in child.cmdline() for child in me.children()))
    before, pids = handles(), []
    for _ in range(4):
        pids.append(await text_from(client))
        await client.restart()
    assert len(set(pids)) == 4
    assert not any(map(is_running, pids))
    await eventually(lambda: handles() <= before + 3)  # a spare has three


async def test_http_in_both_eras_with_hidden_headers(connect):
    url = await labkit.serve(["weather", "--http", "0"])
    for protocol, version in [("auto", "2026-07-28"), ("legacy", "2025-11-25")]:
        headers = {"Authorization": "Bearer topsecret1"}
        client = await connect(f"{url}?key=inquery", protocol=protocol, headers=headers)
        assert client.protocol_version == version
        assert "topsecret1" in await text_from(client, "get_weather", city="topsecret1")
        shown = repr(client) + repr(client.target) + client.target.label + client.wire.to_jsonl()
        assert "topsecret1" not in shown
        assert "inquery" not in shown
    with pytest.raises(labkit.ServerError, match=r"HTTP 404(?s:.*)/mcp"):
        await connect(url.replace("/mcp", "/wrong"))
    await labkit.serve(["weather", "--http", "0"])  # replaces the first, on another port
    with pytest.raises(labkit.ServerError, match="could not be reached"):
        await client.list_tools()
    with pytest.raises(labkit.ServerError, match="could not be reached"):
        await connect(url)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_server_from_an_mcp_json_file(connect, monkeypatch, encoding):
    monkeypatch.setenv("ZOO_FILE", str(ZOO))
    entries = {
        "動物園": {"command": sys.executable, "args": ["${ZOO_FILE}"]},
        "b": {"url": "http://x"},
    }
    write(".mcp.json", json.dumps({"mcpServers": entries}, ensure_ascii=False), encoding)
    assert (await connect(".mcp.json#動物園")).name == "Zoo"
    with pytest.raises(labkit.ServerError, match="several servers"):
        await connect(".mcp.json")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"mcpServers": {},}', "not valid JSON.*line 1"),
        ('{"servers": {}}', "mcpServers"),
        ('{"mcpServers": {"a": {"command": "x", "args": "secret"}}}', r"a\.args: Input should"),
        ('{"mcpServers": {"a": {"command": "${NOT_SET}"}}}', "NOT_SET"),
        ('{"mcpServers": {"a": {}}}', "neither"),
    ],
)
async def test_a_bad_mcp_json_file_names_the_cause(connect, content, expected):
    with pytest.raises(labkit.ServerError, match=expected) as raised:
        await connect(write("servers.json", content))
    assert "secret" not in str(raised.value)
