"""The Inspector's live view of the wire, and of the server's stderr."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from labkit.connection.client import Connection
from labkit.connection.messages import WireMessage
from labkit.connection.replay import as_python, replay
from labkit.course.saving import unused_name
from labkit.text import cut, plural
from labkit.widgets.cards import card, wire_message
from labkit.widgets.feed import Feed
from labkit.widgets.markup import button, escape, lazy_fold, muted, note, pre
from labkit.widgets.questions import QuestionBox
from labkit.widgets.view import action_button, row, spawn

MAX_ROWS = 200
_MAX_OPENED = 100_000  # characters of one opened message


class WireView:
    def __init__(self, client: Connection) -> None:
        self._client = client
        self.filter = w.Text(description="Filter", placeholder="text in a message")
        self.filter.observe(lambda _: client.loop.call_soon_threadsafe(self._redraw), "value")
        self.rows = Feed("lk-wire", self._on_action, keep=MAX_ROWS)
        self.footer = Feed("lk-footer", self._on_action)
        self.footer.put("count", self._count)
        self.footer.put("stderr", lambda: lazy_fold("The server's stderr", "stderr:"))
        self.result = w.HTML()
        self._questions = QuestionBox(client.name)
        top = row(self.filter, action_button("Export as JSON Lines", self.export))
        self.widget = w.VBox([top, self.rows, self.footer, self._questions.box, self.result])
        client.wire.listeners.append(self._add)
        self._redraw()

    def export(self) -> None:
        path = unused_name(Path("wire.jsonl"), "export")
        try:
            path.write_text(self._client.wire.to_jsonl(), encoding="utf-8")
            self.result.value = note(f"Saved {path.name} beside this notebook.")
        except OSError as error:
            self.result.value = note(f"Cannot save {path.name}: {error.strerror}.", is_error=True)

    def _redraw(self) -> None:
        self.rows.clear()
        for message in self._client.wire:
            self._add(message)

    def _add(self, message: WireMessage) -> None:
        """A reply does not get a row of its own: it completes that of its request."""
        request = self._client.wire.numbered(message.request_number)
        first, reply = (request, message) if request else (message, None)
        wanted = self.filter.value.casefold()
        if not wanted or any(wanted in m.text.casefold() for m in (first, message)):
            self.rows.put(str(first.number), partial(_row, first, reply), urgent=False)
        self.footer.put("count", self._count, urgent=False)

    def _count(self) -> str:
        wire = self._client.wire
        dropped = f" The oldest {wire.dropped:,} were dropped." if wire.dropped else ""
        shown = f" The newest {MAX_ROWS} rows are shown." if len(wire) > MAX_ROWS else ""
        return muted(f"{plural(wire.count, 'message')}.{dropped}{shown}")

    def _on_action(self, verb: str, key: str) -> str | None:
        if verb == "stderr":
            return pre(self._client.stderr or "(nothing)", _MAX_OPENED)
        wire = self._client.wire
        if (message := wire.numbered(int(key))) is None:
            return note("This message has been dropped from the log.")
        if verb == "replay":
            spawn(self._client.loop, self._replay(message))
            return None
        replies = [m for m in wire.since(message.number) if m.request_number == message.number]
        body = "".join(wire_message(each, _MAX_OPENED) for each in [message, *replies])
        if code := as_python(message):
            copy = '<button class="lk-button" data-copy>Copy as Python</button>'
            buttons = f'<div class="lk-row">{button("Replay", f"replay:{key}")}{copy}</div>'
            body = f'<pre class="lk-python">{escape(code)}</pre>{buttons}{body}'
        return body

    async def _replay(self, message: WireMessage) -> None:
        outcome: Any
        try:
            with self._client.questions.answered_by(self._questions):
                outcome = await replay(self._client, message)
        except Exception as error:  # every failure becomes a card
            outcome = error
        self.result.value = card(outcome)


def _row(first: WireMessage, reply: WireMessage | None) -> str:
    direction = "client → server" if first.sender == "client" else "server → client"
    params = first.json.get("params") or {}
    subject = cut(str(params.get("name") or params.get("uri") or ""), 100)
    ending: str = "no reply yet" if first.kind == "request" else first.kind
    if reply:
        ending = f"{_kind_of(reply)} in {(reply.seconds or 0) * 1000:,.1f} ms"
    elif first.method == "subscriptions/listen":
        ending = "stays open, for news of changes"
    summary = f"{muted(direction)} <code>{escape(cut(first.method, 100))}</code> {escape(subject)}"
    return lazy_fold(f"{summary} {muted(ending)}", f"open:{first.number}")


def _kind_of(reply: WireMessage) -> str:
    result = reply.json.get("result", {}) if len(reply.text) < _MAX_OPENED else {}
    if result.get("resultType") == "input_required":
        return "input_required"
    return "tool error" if result.get("isError") else reply.kind
