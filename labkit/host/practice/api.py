"""The practice model's side of the Messages API, with and without streaming."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable, Iterator

import httpx2

from labkit.host.practice import LABEL
from labkit.host.practice.rules import respond
from labkit.host.practice.situation import read_situation
from labkit.host.practice.validation import Rejected, validate
from labkit.host.steps import Json

Handler = Callable[[httpx2.Request], httpx2.Response]
_CHARACTERS_PER_TOKEN = 4


def handle(request: httpx2.Request) -> httpx2.Response:
    if request.url.path != "/v1/messages":
        return _error(404, "not_found_error", "It serves /v1/messages and nothing else.")
    body = json.loads(request.content)
    try:
        validate(body)
    except Rejected as reason:
        return rejection(str(reason))
    message = _message(body, len(request.content))
    if not body.get("stream"):
        return httpx2.Response(200, json=message)
    headers = {"content-type": "text/event-stream"}
    return httpx2.Response(200, headers=headers, content=_server_sent(message))


def rejection(reason: str) -> httpx2.Response:
    return _error(400, "invalid_request_error", reason)


def _error(status: int, kind: str, text: str) -> httpx2.Response:
    error = {"type": kind, "message": f"{LABEL} {text}"}
    return httpx2.Response(status, json={"type": "error", "error": error})


def _message(body: Json, request_size: int) -> Json:
    text, calls = respond(read_situation(body))
    position = len(body["messages"])  # makes ids unique in a conversation, and the same each run
    content: list[Json] = [{"type": "text", "text": f"{LABEL} {text}"}]
    content += [
        {"type": "tool_use", "id": f"toolu_{position}_{index}", "name": name, "input": arguments}
        for index, (name, arguments) in enumerate(calls, 1)
    ]
    stop_reason = "tool_use" if calls else "end_turn"
    size = len(text) + sum(len(json.dumps(call, ensure_ascii=False)) for call in calls)
    if size > (room := body["max_tokens"] * _CHARACTERS_PER_TOKEN):
        content = [{"type": "text", "text": f"{LABEL} {text[:room]}"}]
        stop_reason, size = "max_tokens", room
    return {
        "id": f"msg_{position}",
        "type": "message",
        "role": "assistant",
        "model": "practice",
        "content": content,
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {
            "input_tokens": request_size // _CHARACTERS_PER_TOKEN,
            "output_tokens": size // _CHARACTERS_PER_TOKEN,
        },
    }


def stream_events(message: Json) -> Iterator[Json]:
    usage = message["usage"]
    start = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 0}}
    yield {"type": "message_start", "message": message | start}
    for index, block in enumerate(message["content"]):
        empty: Json
        if block["type"] == "text":
            empty = {"text": ""}
            pieces = re.findall(r".{1,48}", block["text"], re.DOTALL)
            deltas = [{"type": "text_delta", "text": piece} for piece in pieces]
        else:
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    end = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": end, "usage": usage}
    yield {"type": "message_stop"}


async def _server_sent(message: Json) -> AsyncIterator[bytes]:
    for event in stream_events(message):
        yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode("ascii")
        await asyncio.sleep(0)  # a real stream gives way to other tasks, such as Stop
