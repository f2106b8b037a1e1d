"""A chat turn as a sequence diagram."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as w

from labkit.connection.calls import call_of
from labkit.connection.messages import WireMessage
from labkit.host.steps import Fetch, Reply, Said, ToolUse, Turn
from labkit.text import plural, printable
from labkit.widgets.markup import as_json, escape, pre
from labkit.widgets.view import View, action_button, row

_OUR_LANES = ["User", "Model", "Host"]
# By sender, receiver and label. An empty label stands for any other.
_MEANINGS = {
    ("User", "Host", ""): "The user types a message.",
    ("Host", "Server", "tools/list"): "The host's client asks the server which tools it has.",
    ("Host", "Server", "tools/call"): "The host's client asks the server to run the tool.",
    ("Host", "Server", ""): "The host's client sends this to the server.",
    ("Server", "Host", "result"): "The server replies, with the id of the request.",
    ("Server", "Host", ""): "The server sends this to the host's client.",
    ("Host", "Model", ""): "The host sends the whole conversation so far, and the tools.",
    ("Model", "Host", "tool_use"): "The model asks for a tool. Nothing has run yet.",
    ("Model", "Host", ""): "The model replies, and asks for no tool.",
    ("Host", "Host", ""): "The host decides whether this call may run, and may ask the user.",
    ("Host", "User", ""): "The host shows the outcome.",
}


@dataclass
class Arrow:
    sender: str
    receiver: str
    label: str
    payload: str


def arrows_of(turn: Turn) -> Iterator[Arrow]:
    for step in turn.steps:
        match step:
            case Said():
                yield Arrow("User", "Host", "message", step.text)
            case Fetch():
                yield from _of_call(step)
            case Reply():
                is_first = step is turn.replies[0]
                if is_first:
                    yield from (_of_message(server, message) for server, message in turn.listings)
                tools = plural(len(step.request.get("tools", [])), "tool")
                sent = f"history and {tools}" if is_first else "history and tool_result"
                yield Arrow("Host", "Model", sent, as_json(step.request))
                said = "tool_use" if step.stop_reason == "tool_use" else "answer"
                yield Arrow(
                    "Model", "Host", said if step.content else "no answer", as_json(step.content)
                )
            case ToolUse():
                decision = "denies" if step.state == "denied" else "allows"
                decision = "is stopped at" if step.state == "stopped" else decision
                yield Arrow("Host", "Host", f"{decision} {step.name}", as_json(step.arguments))
                yield from _of_call(step)
    yield Arrow("Host", "User", "error" if turn.error else "answer", turn.error or turn.text)


def _of_call(step: Fetch | ToolUse) -> Iterator[Arrow]:
    if call := call_of(step.outcome):
        yield from (_of_message(step.server, message) for message in call.messages)


def _of_message(server: str, message: WireMessage) -> Arrow:
    ends = ["Host", f"Server {server}"]
    sender, receiver = ends if message.sender == "client" else reversed(ends)
    label = message.kind if message.kind in ("result", "error") else message.method
    return Arrow(sender, receiver, label, as_json(message.json))


def _meaning(arrow: Arrow) -> str:
    ends = arrow.sender.split()[0], arrow.receiver.split()[0]
    return _MEANINGS.get((*ends, arrow.label)) or _MEANINGS[*ends, ""]


def diagram_html(turn: Turn, upto: int | None = None) -> str:
    """Every arrow, or the first `upto` with the last one open."""
    arrows = list(arrows_of(turn))
    ends = [lane for arrow in arrows for lane in (arrow.sender, arrow.receiver)]
    lanes = list(dict.fromkeys(_OUR_LANES + ends))
    rows = []
    for number, arrow in enumerate(arrows[:upto], 1):
        start, end = lanes.index(arrow.sender), lanes.index(arrow.receiver)
        direction = "right" if end > start else "left" if end < start else "self"
        left, width = (
            (min(start, end) + 0.5, abs(end - start)) if end != start else (start - 0.5, 2)
        )
        place = f"margin-left:{left / len(lanes):.2%};width:{width / len(lanes):.2%}"
        spoken = (
            f'<span class="lk-spoken">{escape(arrow.sender)} to {escape(arrow.receiver)}</span>'
        )
        rows.append(
            f"<details{' open' * (number == upto)}>"
            f'<summary class="lk-arrow lk-{direction}" style="{place}">'
            f"<span>{number}. {escape(arrow.label)}</span>{spoken}</summary>"
            f'<div class="lk-meaning">{_meaning(arrow)}</div>{pre(arrow.payload)}</details>'
        )
    heads = "".join(f"<b>{escape(lane)}</b>" for lane in lanes)
    return (
        f'<div class="lk-diagram" style="--lanes:{len(lanes)}"><div class="lk-lanes">{heads}</div>'
        f'<div class="lk-arrows">{"".join(rows)}</div></div>'
    )


class Diagram(View):
    """Step through a turn that `Chat.send` returned."""

    def __init__(self, turn: Turn) -> None:
        if not isinstance(turn, Turn):
            raise TypeError("Diagram needs a turn: `turn = await chat.send(...)`.")
        self._turn = turn
        self._arrows = list(arrows_of(turn))
        self._shown = 1

    def __repr__(self) -> str:
        numbered = enumerate(self._arrows, 1)
        return printable(
            "\n".join(f"{n}. {a.sender} → {a.receiver}: {a.label}" for n, a in numbered)
        )

    def _build(self) -> list[Any]:
        self._picture, self._position = w.HTML(), w.Label()
        self._move(0)
        back = action_button("Back", partial(self._move, -1))
        forward = action_button("Next step", partial(self._move, 1), primary=True)
        whole = action_button("Show all", partial(self._move, len(self._arrows)))
        return [row(back, forward, whole, self._position), self._picture]

    def _move(self, steps: int) -> None:
        self._shown = min(max(self._shown + steps, 1), len(self._arrows))
        self._position.value = f"Step {self._shown} of {len(self._arrows)}"
        self._picture.value = diagram_html(self._turn, self._shown)
