"""Rejects the requests that Claude's API documents as errors, so that a loop's shape is tested."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from anthropic import types

from labkit.host.steps import Json

_TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,128}")
# For each kind of block: the SDK's description of it, and the fields that it must have.
_BLOCKS: dict[str, tuple[type, dict[str, type]]] = {
    "text": (types.TextBlockParam, {"text": str}),
    "image": (types.ImageBlockParam, {"source": dict}),
    "document": (types.DocumentBlockParam, {"source": dict}),
    "thinking": (types.ThinkingBlockParam, {"thinking": str, "signature": str}),
    "redacted_thinking": (types.RedactedThinkingBlockParam, {"data": str}),
    "tool_use": (types.ToolUseBlockParam, {"id": str, "name": str, "input": dict}),
    "tool_result": (types.ToolResultBlockParam, {"tool_use_id": str}),
}
_ALLOWED = {
    "user": ("text", "image", "document", "tool_result"),
    "assistant": ("text", "thinking", "redacted_thinking", "tool_use"),
    "tool_result": ("text", "image", "document"),
    "system": ("text",),
}


class Rejected(Exception):
    pass


def validate(body: Json) -> None:
    _fields(body, "request", {"model": str, "max_tokens": int, "messages": list}, body)
    _need(body["max_tokens"] > 0, "max_tokens: must be at least 1")
    if system := body.get("system"):
        _content(system, "system", "system")
    _tools(body.get("tools", []))
    _need(body["messages"], "messages: at least one message is required")
    for index, message in enumerate(body["messages"]):
        where = f"messages.{index}"
        is_reply = isinstance(message, dict) and "usage" in message
        _need(not is_reply, f"{where}: this is a whole reply. Send its to_param()")
        _fields(message, where, {"role": str}, ("role", "content"))
        role = message["role"]
        _need(role != "system" or index, f"{where}.role: a first system prompt goes in system=")
        _need(role in ("user", "assistant", "system"), f"{where}.role: there is no role {role!r}")
        _need(message.get("content"), f"{where}.content: must not be empty")
        _content(message["content"], f"{where}.content", role)
    _pairs(dialogue(body))
    _need(dialogue(body)[-1]["role"] == "user", "messages: the last one must be the user's")


def dialogue(body: Json) -> list[Json]:
    return [message for message in body["messages"] if message["role"] != "system"]


def blocks_of(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _need(condition: object, problem: str) -> None:
    if not condition:
        raise Rejected(problem)


def _fields(value: Any, where: str, required: dict[str, type], known: Iterable[str]) -> None:
    _need(isinstance(value, dict), f"{where}: must be an object, not a {type(value).__name__}")
    for name, kind in required.items():
        _need(name in value, f"{where}.{name}: this field is required")
        _need(isinstance(value[name], kind), f"{where}.{name}: must be a {kind.__name__}")
    for name in value:
        _need(name in known, f"{where}.{name}: extra fields are not permitted")


def _tools(tools: Any) -> None:
    _need(isinstance(tools, list), "tools: must be a list")
    for index, tool in enumerate(tools):
        where = f"tools.{index}"
        _fields(tool, where, {"name": str, "input_schema": dict}, types.ToolParam.__annotations__)
        _need(_TOOL_NAME.fullmatch(tool["name"]), f"{where}.name: must match {_TOOL_NAME.pattern}")
        _need(isinstance(tool.get("description", ""), str), f"{where}.description: must be a str")
        schema = tool["input_schema"]
        _need(schema.get("type") == "object", f'{where}.input_schema.type: must be "object"')
        for keyword in ("oneOf", "anyOf", "allOf"):
            _need(keyword not in schema, f"{where}.input_schema: no {keyword} at the top level")
    _need(len({tool["name"] for tool in tools}) == len(tools), "tools: names must be unique")


def _content(content: Any, where: str, holder: str) -> None:
    _need(isinstance(content, str | list), f"{where}: must be a string or a list of blocks")
    for index, block in enumerate(blocks_of(content)):
        at = f"{where}.{index}"
        _fields(block, at, {"type": str}, block)
        kind = block["type"]
        _need(kind in _ALLOWED[holder], f"{at}: a {kind} block cannot be in {holder} content")
        description, required = _BLOCKS[kind]
        _fields(block, at, required, description.__annotations__)
        if kind == "text":
            _need(block["text"].strip(), f"{at}: text must not be empty")
        if kind == "tool_result":
            result = block.get("content", "")
            _need(result or not block.get("is_error"), f"{at}: an error result must not be empty")
            if result != "":
                _content(result, f"{at}.content", "tool_result")


def _pairs(messages: list[Json]) -> None:
    """Every tool_use has its tool_result at the start of the very next message."""
    asked: list[str] = []
    seen: set[str] = set()
    for role, group in groupby(messages, lambda message: message["role"]):
        blocks = [block for message in group for block in blocks_of(message["content"])]
        if role == "assistant":
            asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for each in asked:
                _need(each not in seen, f"messages: the tool_use id {each} is used twice")
                seen.add(each)
            continue
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        for each in answered:
            _need(each in asked, f"messages: tool_result {each} has no tool_use just before it")
            asked.remove(each)
        _need(not asked, f"messages: tool_use {', '.join(asked)} has no tool_result after it")
        come_first = all(block["type"] == "tool_result" for block in blocks[: len(answered)])
        _need(come_first, "messages: tool_result blocks must come first in their message")
    _need(not asked, f"messages: tool_use {', '.join(asked)} has no tool_result after it")
