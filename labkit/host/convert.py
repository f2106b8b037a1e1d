"""From MCP's shapes to those of Claude's Messages API."""

import base64
import contextlib
import html
import json
import re
from collections.abc import Callable, Iterable

from mcp import types

from labkit.host.steps import Json
from labkit.text import cut

MAX_TEXT = 100_000  # characters of one attachment, prompt message or tool result
MAX_IMAGE = 5_000_000  # characters of base64
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_COMBINATORS = ("oneOf", "anyOf", "allOf")
_WRAPPER_TAG = re.compile(r"<(?=\s*(?:/\s*)?document\b)", re.IGNORECASE)

Contents = types.TextResourceContents | types.BlobResourceContents


def tool_definition(tool: types.Tool, name: str) -> Json:
    """The API takes no oneOf, anyOf or allOf at the top, so they move into the description."""
    schema = {key: value for key, value in tool.input_schema.items() if key not in _COMBINATORS}
    description = tool.description or ""
    if rules := {key: tool.input_schema[key] for key in _COMBINATORS if key in tool.input_schema}:
        description += f"\nThe arguments must also satisfy: {json.dumps(rules)}"
        branches = [each for rule in rules.values() if isinstance(rule, list) for each in rule]
        for branch in branches:
            if isinstance(branch, dict):
                schema["properties"] = branch.get("properties", {}) | schema.get("properties", {})
    return {"name": name, "description": description, "input_schema": schema | {"type": "object"}}


def text_in_blob(blob: str, mime_type: str | None) -> str | None:
    """Some servers send text as a blob."""
    with contextlib.suppress(ValueError):
        if (mime_type or "").startswith("text/"):
            return base64.b64decode(blob).decode("utf-8")
    return None


def error_result(tool_use_id: str, text: str) -> Json:
    return {"type": "tool_result", "tool_use_id": tool_use_id, "content": text, "is_error": True}


class Converter:
    """Converts one result. Whatever it must cut or leave out, it tells the model and `warn`."""

    def __init__(self, name: str, warn: Callable[[str], None]) -> None:
        self._name = name
        self._warn = warn
        self._room = MAX_TEXT

    def tool_result(self, tool_use_id: str, result: types.CallToolResult) -> Json:
        blocks = [block for item in result.content for block in self._content(item)]
        if not blocks and result.structured_content is not None:
            blocks = _text(self._fit(json.dumps(result.structured_content, ensure_ascii=False)))
        nothing = "The tool failed and gave no reason." if result.is_error else "(no output)"
        block = {"type": "tool_result", "tool_use_id": tool_use_id}
        return block | {"content": blocks or _text(nothing), "is_error": result.is_error}

    def prompt(self, result: types.GetPromptResult) -> list[Json]:
        messages = ({"role": m.role, "content": self._content(m.content)} for m in result.messages)
        return [message for message in messages if message["content"]]

    def document(self, name: str, contents: Iterable[Contents]) -> list[Json]:
        """As text in a wrapper, because some local servers drop `document` blocks."""
        texts, others = [], []
        for item in contents:
            if isinstance(item, types.TextResourceContents):
                texts.append(item.text)
            elif (text := text_in_blob(item.blob, item.mime_type)) is not None:
                texts.append(text)
            else:
                others += self._binary(item.blob, item.mime_type)
        body = _WRAPPER_TAG.sub("&lt;", self._fit("\n".join(texts)))
        return [*_text(f'<document id="{html.escape(name)}">\n{body}\n</document>'), *others]

    def _content(self, item: types.ContentBlock) -> list[Json]:
        match item:
            case types.TextContent():
                return _text(self._fit(item.text))
            case types.ImageContent() | types.AudioContent():
                return self._binary(item.data, item.mime_type)
            case types.EmbeddedResource():
                return self.document(item.resource.uri, [item.resource])
            case types.ResourceLink():
                return _text(self._fit(f"A link to the resource {item.name}: {item.uri}"))

    def _binary(self, data: str, mime_type: str | None) -> list[Json]:
        if mime_type in _IMAGE_TYPES and 0 < len(data) <= MAX_IMAGE:
            source = {"type": "base64", "media_type": mime_type, "data": data}
            return [{"type": "image", "source": source}]
        what = f"{len(data) * 3 // 4:,} bytes of {mime_type or 'binary data'}"
        self._warn(f"{self._name} holds {what}, which the model cannot be sent.")
        return _text(f"[left out: {what}]")

    def _fit(self, text: str) -> str:
        if self._room < 0:
            return ""
        fitted = cut(text, self._room)
        self._room -= len(text)
        if self._room < 0:
            self._warn(f"{self._name} is long, so it was cut to {MAX_TEXT:,} characters.")
        return fitted


def _text(text: str) -> list[Json]:
    """No block at all for blank text, which the API rejects."""
    return [{"type": "text", "text": text}] if text.strip() else []
