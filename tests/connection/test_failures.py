"""The servers that learners really write."""

import asyncio
import sys
from pathlib import Path

import pytest
from helpers import SERVER, ZOO, small_server, text_from, write
from hypothesis import given
from hypothesis import strategies as st
from mcp import MCPError

import labkit
from labkit.connection import listing, stdio
from labkit.connection.calls import call_of
from labkit.connection.diagnosis import Evidence, explain
from labkit.connection.stderr import KEPT_BYTES
from labkit.connection.tracebacks import find_crash

GOOD = SERVER.format(top="#top", body="return 'ok'")
LOW_LEVEL = "from mcp.server import Server\napp = Server('x')\n@app.list_tools()\ndef f(): ..."


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("-> str:", "-> str", ["broken.py, line 6", "SyntaxError"]),
        ("#top", "pritn(1)", ["broken.py, line 4", "NameError", "pritn"]),
        ("#top", "import not_installed", ["broken.py, line 4", "not_installed", "install it"]),
        ("server import MCPServer", "server.fastmcp import FastMCP", ["1.x", "import MCPServer"]),
        ("#top", LOW_LEVEL, ["1.x", "on_list_tools"]),
        ("mcp.run()", "", ["ended without serving", "mcp.run()"]),
        ("@mcp.tool()", "@mcp.tool", ["broken.py, line 5", "@tool()"]),
        ("run()", "run('streamable-http', port=0)", ["never answered on stdio", "Uvicorn running"]),
        ("#top", "print('ready')", ["'ready'", "Stdout belongs to the protocol"]),
        ("#top", "print('ready', end='', flush=True)", ["'ready'", "Stdout belongs"]),
        ("#top", "print({'a': 1})", ["{'a': 1}", "Stdout belongs"]),
        ("#top", "input('Name? ')", ["Name?", "Stdout belongs"]),
        ("#top", "from .data import CITIES", ["relative import", "-m"]),
        ("#top", "sys.exit('no 設定')", ["exit code 1", "no 設定"]),
        ("#top", "class Odd(Exception): ...\nraise Odd('why')", ["line 5", "Odd: why"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
async def test_a_server_that_cannot_start_says_why(old, new, expected):
    write("broken.py", GOOD.replace(old, new))
    with pytest.raises(labkit.ServerError) as raised:
        await labkit.connect("broken.py")
    message = str(raised.value)
    assert all(part in message for part in expected), message
    assert "ExceptionGroup" not in message
    assert "timed out" not in message
    assert len(message.splitlines()) < 12


@pytest.mark.parametrize("code", ["while True: pass", "input(); input()"])
async def test_a_server_that_is_stuck_at_import_times_out(code):
    with pytest.raises(labkit.ServerError, match=r"timed out(?s:.*)input\(\), an endless loop"):
        await labkit.connect(write("stuck.py", code), timeout=1.5)


async def test_input_that_swallows_the_first_message_is_not_mistaken_for_an_old_server(monkeypatch):
    monkeypatch.setattr("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", 1)
    top = "while os.read(0, 1) != b'\\n': pass"
    with pytest.raises(labkit.ServerError, match=r"Something else in the file read it"):
        await labkit.connect(small_server(top))


async def test_a_file_named_mcp_py():
    with pytest.raises(labkit.ServerError, match="hides the mcp package"):
        await labkit.connect(small_server(name="mcp.py"))


@pytest.mark.parametrize("target", ["nowhere.py", "nowhere", ["nowhere", "x"]])
async def test_a_missing_target_is_named_as_resolved(target):
    with pytest.raises(labkit.ServerError) as raised:
        await labkit.connect(target)
    assert str(Path("nowhere").resolve()) in str(raised.value)


async def test_a_hidden_exception_and_an_edited_file_are_noted(connect):
    write("helper.py", "")
    client = await connect(small_server("import helper", "raise ValueError('no such id')"))
    result = await client.call_tool("work")
    [note] = call_of(result).notes
    assert "no such id" not in result.content[0].text
    assert all(part in note for part in ["ValueError: no such id", "line 7", "ToolError"])
    write("helper.py", "changed = True")
    assert "older than its file: helper.py" in call_of(await client.list_tools()).notes[0]


async def test_the_older_way_to_ask_the_user_is_explained(connect):
    top = (
        "from mcp.server.mcpserver import Context\nimport pydantic\n@mcp.tool()\n"
        "async def ask(ctx: Context):\n    await ctx.elicit('?', pydantic.create_model('Nothing'))"
    )
    with pytest.raises(MCPError) as raised:
        await (await connect(small_server(top))).call_tool("ask")
    assert 'protocol="legacy"' in call_of(raised.value).notes[0]


@pytest.mark.parametrize(
    ("target", "options", "expected"),
    [
        ("127.0.0.1:8000/mcp", {}, "starts with http://"),
        ("http://127.0.0.1:80o/mcp", {}, "port"),
        ("documents", {"env": {"PORT": 1}}, "PORT must be a str"),
    ],
)
async def test_a_slip_in_the_arguments_is_named(target, options, expected):
    with pytest.raises((labkit.ServerError, TypeError), match=expected):
        await labkit.connect(target, **options)


async def test_a_server_that_dies_in_a_call(connect):
    client = await connect(ZOO)
    with pytest.raises(labkit.ServerError, match=r"exited with code 3(?s:.*)last words"):
        await client.call_tool("die")
    with pytest.raises(labkit.ServerError, match="exited with code 3"):
        await client.list_tools()
    await client.restart()
    assert await text_from(client, "echo", text="back") == "back"
    assert sum('"die"' in m.text for m in client.wire if m.sender == "client") == 1


async def test_a_tool_that_never_returns_is_cancelled(connect):
    client = await connect(ZOO)
    with pytest.raises(labkit.ServerError, match="did not answer tools/call block"):
        await client.call_tool("block", read_timeout_seconds=0.2)
    assert client.wire[-1].method == "notifications/cancelled"
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(client.call_tool("nap", {"seconds": 99}), 0.2)
    assert await text_from(client, "echo", text="next") == "next"


async def test_a_flood_on_stderr_is_bounded(connect):
    body = "[os.write(2, b'x' * 10**6) for _ in range(100)]; print('end'); return 'ok'"
    client = await connect(small_server(body=body))
    assert await text_from(client) == "ok"
    assert len(client.stderr) < KEPT_BYTES + 100
    assert "earlier bytes were dropped" in client.stderr
    assert client.stderr.endswith("end\n")


async def test_a_message_over_the_limit_is_refused(connect, monkeypatch):
    monkeypatch.setattr(stdio, "MAX_MESSAGE_BYTES", 10**6)
    client = await connect(ZOO)
    with pytest.raises(labkit.ServerError, match="over the limit of 1 MB"):
        await client.call_tool("big", {"size": 10**6})


async def test_pages_are_followed_up_to_a_limit(connect, monkeypatch):
    from labkit.course.trial import FIXTURES

    client = await connect([sys.executable, FIXTURES / "paged_tools.py", "ended", "a", "b", "c"])
    assert [tool.name for tool in await listing.all_tools(client)] == ["a", "b", "c"]
    monkeypatch.setattr(listing, "MAX_PAGES", 2)
    with pytest.raises(labkit.ServerError, match="limit of 2 pages"):
        await listing.all_tools(client)
    monkeypatch.setattr(listing, "MAX_PAGES", 9)
    monkeypatch.setattr(listing, "MAX_ITEMS", 2)
    with pytest.raises(labkit.ServerError, match="or 2 items"):
        await listing.all_tools(client)


def test_an_error_that_a_log_handler_wrapped_is_joined_again():
    lines = ['  File "s.py", line 5, in work', "    fail()", "ValueError: no such", "id", ""]
    logged = "\n".join(f"{'':29}{line:40}" for line in lines)
    assert str(find_crash(logged)) == "s.py, line 5\n    fail()\nValueError: no such id"


PIECES = ['  File "a.py", line 3', "    x = 1", "ValueError: bad", "  | ", "Traceback", "\\1", ""]


@given(st.lists(st.sampled_from(PIECES) | st.text()))
def test_any_stderr_gives_a_short_explanation(lines):
    message = explain(Evidence("It failed.", "\n".join(lines)))
    assert message.startswith("It failed.")
    assert len(message) < 5000
