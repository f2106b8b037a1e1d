"""A call as a card: the request, the result or error, and the wire messages folded beneath."""

from collections.abc import Iterator
from itertools import islice

from mcp import MCPError, types

from labkit.connection.calls import Call, call_of
from labkit.connection.messages import WireMessage, hide
from labkit.text import cut, plural, printable
from labkit.widgets import markup
from labkit.widgets.content import Part, parts_of
from labkit.widgets.markup import (
    MAX_SHOWN,
    as_json,
    badge,
    escape,
    fold,
    muted,
    note,
    pre,
    shortened,
)

SAVED_ROOM = 90_000  # bytes of content on a card that is saved with its notebook
LIVE_ROOM = 8_000_000  # and on one in a widget, which is not
_WIRE_ROOM = 40_000
_PRIMITIVES = {"tools": "tool", "resources": "resource", "prompts": "prompt"}


def card(outcome: object, room: int = LIVE_ROOM) -> str:
    """The card for a result or an error that came from a labkit connection."""
    call = call_of(outcome)
    if call is None:
        return note(f"{type(outcome).__name__}: {outcome}", is_error=True)
    primitive = _PRIMITIVES.get(call.method.partition("/")[0], "completion")
    title = f"<code>{escape(cut(call.name or call.method, 300))}</code>"
    heading = f"{badge(primitive)} {title} {muted(cut(call.server, 100))}"
    arguments = f"<div>{muted('arguments')}</div>{pre(_arguments(call))}" if call.arguments else ""
    problem = _problem(outcome)
    body = markup.within((part.html for part in _parts(outcome, room * 3 // 4)), room)
    if problem:
        body = f'<div class="lk-error lk-{problem[0]}"><b>{escape(problem[1])}</b>{body}</div>'
    elif call.arguments:
        body = f"<div>{muted('result')}</div>{body}"
    messages = markup.within(map(wire_message, call.messages), _WIRE_ROOM)
    wire = fold(f"On the wire: {plural(len(call.messages), 'JSON-RPC message')}", messages)
    inside = arguments + body + "".join(map(note, call.notes)) + wire
    return hide(
        f'<div class="lk-card lk-{primitive}"><div>{heading}</div>{inside}</div>', call.secrets
    )


def card_text(outcome: object, call: Call) -> str:
    """The card's plain twin. It holds no ids or times, so it is the same on every run."""
    lines = [f"{call.method} {call.name} {_arguments(call) if call.arguments else ''}".strip()]
    if problem := _problem(outcome):
        lines.append(problem[1])
    lines += [part.text for part in islice(_parts(outcome, 0), 200) if part.text] + call.notes
    text = "\n".join(lines).replace(" Too large to show here.", "")
    return printable(hide(cut(text, MAX_SHOWN + 500), call.secrets))


def wire_message(message: WireMessage, limit: int = 4_000) -> str:
    is_huge = len(message.text) > 1_000_000  # not worth parsing for the little that is shown
    text = message.text if is_huge else as_json(shortened(message.json, limit // 4))
    return f"<div>{muted(repr(message))}</div>{pre(text, limit)}"


def _arguments(call: Call) -> str:
    return cut(", ".join(f"{name}={value!r}" for name, value in call.arguments.items()), 2_000)


def _problem(outcome: object) -> tuple[str, str] | None:
    """A style and a title. The two kinds of error are different things, and look it."""
    if isinstance(outcome, types.CallToolResult) and outcome.is_error:
        return "tool-error", "Tool error: a result with is_error set, for the model to read"
    if isinstance(outcome, MCPError):
        return "protocol-error", f"Protocol error {outcome.code}: the request itself failed"
    if isinstance(outcome, BaseException):
        return "protocol-error", f"No result: {type(outcome).__name__}"
    return None


def _parts(outcome: object, media_room: int) -> Iterator[Part]:
    if isinstance(outcome, BaseException):
        yield Part(pre(str(outcome)), str(outcome))
        return
    parts = parts_of(outcome, media_room)
    yield next(parts, Part(muted("(nothing)"), "(nothing)"))
    yield from parts
