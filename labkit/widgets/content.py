"""The inside of a card: each kind of content, as HTML and as plain text."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp import types

from labkit.host.convert import text_in_blob
from labkit.text import cut, plural
from labkit.widgets.markup import MAX_SHOWN, as_json, escape, fold, muted, pre, shortened

_MEDIA_TYPE = re.compile(r"image/(png|jpeg|gif|webp)|audio/[\w.+-]+", re.ASCII)
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


class Part(NamedTuple):
    html: str
    text: str


def parts_of(result: object, media_room: int) -> Iterator[Part]:
    """`media_room` is the size up to which an image or a sound is embedded."""
    match result:
        case types.CallToolResult():
            yield from (_block(item, media_room) for item in result.content)
            if result.structured_content is not None:
                text = cut(as_json(shortened(result.structured_content, MAX_SHOWN // 2)), MAX_SHOWN)
                shown = fold("Structured content", pre(text, len(text)))
                yield Part(shown, "") if result.content else _text(text)
        case types.ReadResourceResult():
            yield from (_contents(item, media_room) for item in result.contents)
        case types.GetPromptResult():
            for message in result.messages:
                yield _labelled(message.role, _block(message.content, media_room))
        case types.ListToolsResult():
            for tool in result.tools:
                heading = f"{tool.name}({', '.join(tool.input_schema.get('properties', {}))})"
                schema = fold("Input schema", pre(as_json(tool.input_schema)))
                yield _listed(heading, tool.description, schema)
        case types.ListResourcesResult():
            yield from (_listed(each.uri, each.description) for each in result.resources)
        case types.ListResourceTemplatesResult():
            yield from (_listed(t.uri_template, t.description) for t in result.resource_templates)
        case types.ListPromptsResult():
            for prompt in result.prompts:
                names = ", ".join(argument.name for argument in prompt.arguments or [])
                yield _listed(f"{prompt.name}({names})", prompt.description)
        case types.CompleteResult():
            yield _text("\n".join(result.completion.values))
    if isinstance(result, types.PaginatedResult) and result.next_cursor is not None:
        more = f"This is one page. The next is at cursor={result.next_cursor!r}."
        yield Part(muted(more), more)


def _block(item: types.ContentBlock, media_room: int) -> Part:
    match item:
        case types.TextContent():
            return _text(item.text)
        case types.ImageContent() | types.AudioContent():
            return _binary(item.data, item.mime_type, media_room)
        case types.ResourceLink():
            return _labelled("link to a resource", _listed(item.uri, item.description or item.name))
        case types.EmbeddedResource():
            return _labelled(f"embedded {item.resource.uri}", _contents(item.resource, media_room))


def _contents(item: types.TextResourceContents | types.BlobResourceContents, room: int) -> Part:
    if isinstance(item, types.BlobResourceContents):
        return _binary(item.blob, item.mime_type or "", room)
    return _labelled(item.mime_type or "no MIME type", _text(item.text))


def _text(text: str) -> Part:
    if text.startswith(("{", "[")) and len(text) < MAX_SHOWN and "\n" not in text:
        with contextlib.suppress(ValueError, RecursionError):
            # Indent it only if that changes nothing else, such as 1.10 into 1.1.
            value = json.loads(text)
            if "".join(as_json(value).split()) == "".join(text.split()):
                text = as_json(value)
    return Part(pre(text) if text else muted("(empty text)"), cut(text, MAX_SHOWN))


def _binary(data: str, mime_type: str, room: int) -> Part:
    size = plural(len(data.rstrip("=")) * 3 // 4, "byte")
    about = f"[{size} of {mime_type[:100] or 'binary data'}]"
    shown = ""
    if len(data) <= room and _BASE64.fullmatch(data):
        source = f"data:{mime_type};base64,{data}"
        if (text := text_in_blob(data, mime_type)) is not None:
            shown = pre(text)
        elif _MEDIA_TYPE.fullmatch(mime_type) and mime_type.startswith("image"):
            shown = f'<img alt="An image from the server" src="{source}">'
        elif _MEDIA_TYPE.fullmatch(mime_type):
            shown = f'<audio controls src="{source}"></audio>'
    elif len(data) > room:
        about += " Too large to show here."
    return Part(f"{shown}<div>{muted(about)}</div>", about)


def _labelled(label: str, part: Part) -> Part:
    return Part(f"<div>{muted(cut(label, 300))}</div>{part.html}", f"({label})\n{part.text}")


def _listed(name: str, description: str | None, more: str = "") -> Part:
    name, description = cut(name, 300), cut(" ".join((description or "").split()), 600)
    html = f'<div class="lk-item"><code>{escape(name)}</code> {escape(description)}{more}</div>'
    return Part(html, f"{name}: {description}" if description else name)
