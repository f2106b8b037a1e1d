import asyncio
import json
import random
from typing import Any

from labkit.connection.stdio import StdioLink
from labkit.course.trial import Trial, brief, expect, word
from labkit.host.documents import fold

_MUST_FOLLOW = [
    ("D", "F", "What sets the whole thing off?"),
    ("F", "B", "Where does the host get the tools that it offers?"),
    ("B", "G", "The model can ask only for a tool that it has been offered."),
    ("G", "A", "Who decides which tool is called?"),
    ("A", "E", "There is no result until the server has been called."),
    ("E", "C", "The model needs the result before it can answer."),
]


async def order_steps(trial: Trial, order: Any) -> None:
    """That is the order. The model and the server never speak to each other."""
    letters = [letter for letter in fold(str(order)).upper() if letter.isalpha()]
    expect(sorted(letters) == list("ABCDEFG"), f"Use A to G once each. You gave {brief(order)}.")
    for first, second, why in _MUST_FOLLOW:
        in_order = letters.index(first) < letters.index(second)
        expect(in_order, f"You put {second} before {first}. {why}")


async def call_message(trial: Trial, build: Any) -> None:
    """A real server was sent your message, and answered it."""
    request_id, phrase = random.randint(1000, 9999), word()
    trial.tried = f"Asked for request {request_id}, to call `chatter` with `phrase={phrase!r}`."
    message = await trial.call(build, request_id, "chatter", {"phrase": phrase})
    expect(isinstance(message, dict), f"Return a dict, not {brief(message)}.")
    expect(message.get("jsonrpc") == "2.0", 'Every message has `"jsonrpc": "2.0"`, as a string.')
    expect(message.get("id") == request_id, "Its `id` is not the one given, so no reply can match.")
    method = message.get("method")
    expect(method == "tools/call", f"Its method is {brief(method)}. Which method calls any tool?")
    expect(isinstance(message.get("params"), dict), "It has no `params` dict.")
    is_modern = "io.modelcontextprotocol/protocolVersion" in str(message)
    client, _ = await trial.start_documents(mode="auto" if is_modern else "legacy")
    assert isinstance(client.link, StdioLink)
    client.link.process.write(json.dumps(message).encode("ascii") + b"\n")
    while not (replies := [m for m in client.wire if m.id == request_id]):
        await asyncio.sleep(0.01)
    answer = replies[0].json
    expect(
        answer.get("result", {}).get("structuredContent") == {"result": phrase},
        f"The server answered {brief(replies[0].text)}. Look at the keys inside `params`.",
    )


async def find_reply(trial: Trial, find: Any) -> None:
    """Your function pairs replies with requests as a client does: by id, never by position."""
    first, second, third = random.sample(range(1, 100), 3)
    replies = {
        second: {"jsonrpc": "2.0", "id": second, "result": {"text": word()}},
        first: {"jsonrpc": "2.0", "id": first, "error": {"code": -32602, "message": word()}},
    }
    messages = [
        *({"jsonrpc": "2.0", "id": n, "method": "tools/call"} for n in (first, second, third)),
        {"jsonrpc": "2.0", "method": "notifications/progress"},
        *replies.values(),
    ]
    for request_id, case in [(second, "a result"), (first, "an error"), (third, "no reply yet")]:
        trial.tried = (
            f"Looked for the reply to {request_id}, which has {case}, "
            "among three requests, a notification and two replies."
        )
        got = await trial.call(find, list(messages), request_id)
        expect(got not in messages[:3], "You returned a request. What does only a request have?")
        expected = replies.get(request_id)
        expect(got == expected, f"You returned {brief(got)}, not {brief(expected)}.")
