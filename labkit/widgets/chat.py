"""The chat cell."""

import asyncio
import concurrent.futures
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from typing import Any

import anywidget
import ipywidgets as w

from labkit.connection.client import Connection
from labkit.host.approval import Decision
from labkit.host.conversation import Conversation
from labkit.host.models import model
from labkit.host.steps import Json, Reply, Step, ToolUse, Turn
from labkit.widgets.diagram import diagram_html
from labkit.widgets.feed import Feed
from labkit.widgets.markup import lazy_fold, muted
from labkit.widgets.questions import QuestionBox
from labkit.widgets.transcript import detail_html, step_html
from labkit.widgets.view import View, require_connection, spawn, static

_DECISIONS: dict[str, Decision] = {"allow": "allow", "always": "always", "deny": "deny"}


class _Input(anywidget.AnyWidget):
    _esm = static("input.js")


class Chat(View):
    """A chat with the model, which can use these servers. Type `@` or `/` for a list.

    `allow` names the tools that may run without asking, or is "all".
    """

    def __init__(self, *clients: Connection, allow: str | Iterable[str] = ()) -> None:
        for client in clients:
            require_connection(client, "Chat")
        self._conversation = Conversation(clients, model(), allow)
        self._conversation.listeners.append(self._on_step)
        self._steps: dict[str, Step] = {}
        self._turns: dict[str, Turn] = {}
        self._decisions: dict[str, asyncio.Future[Decision]] = {}
        self._running: concurrent.futures.Future[object] | None = None
        self._feed: Feed | None = None

    @property
    def messages(self) -> list[Json]:
        """The history, as the Messages API takes it."""
        return self._conversation.messages

    async def send(self, text: str) -> Turn:
        """Send a message from code. A tool that needs approval is declined, never waited for."""
        if not isinstance(text, str):
            raise TypeError(f"A message is a str, not a {type(text).__name__}.")
        turn = self._conversation.new_turn(text)
        try:
            return await self._conversation.run(turn)
        finally:
            self._on_turn_end(turn)

    def __repr__(self) -> str:
        servers = ", ".join(self._conversation.catalog.servers) or "no servers"
        return f"[A chat with {servers}. Run this cell in JupyterLab to use it.]"

    def _build(self) -> list[Any]:
        self._loop = asyncio.get_running_loop()
        self._header = w.HTML(muted(self._conversation.summary))
        self._feed = Feed("lk-transcript", self._on_action)
        self._questions = {
            client: QuestionBox(server)
            for server, client in self._conversation.catalog.servers.items()
        }
        self._input = _Input()
        self._input.on_msg(self._on_input)
        for key, step in self._steps.items():
            self._feed.put(key, partial(step_html, step, key))
        return [self._header, self._feed, *(q.box for q in self._questions.values()), self._input]

    def _on_input(self, widget: object, message: dict[str, str], buffers: object) -> None:
        match message:
            case {"complete": typed}:
                spawn(self._loop, self._complete(typed))
            case {"send": text}:
                running = spawn(self._loop, self._send_typed(text))
                if not self._running or self._running.done():
                    self._running = running
            case {"stop": _} if self._running:
                self._running.cancel()

    async def _complete(self, typed: str) -> None:
        choices = await self._conversation.completer.complete(typed)
        self._input.send({"typed": typed, **asdict(choices)})

    async def _send_typed(self, text: str) -> None:
        turn = self._conversation.new_turn(text)
        self._input.send({"taken": text})
        try:
            with ExitStack() as stack:
                for client, box in self._questions.items():
                    stack.enter_context(client.questions.answered_by(box))
                await self._conversation.run(turn, self._ask)
        finally:
            self._on_turn_end(turn)
            self._input.send({"ended": True, "draft": "" if turn.kept else text})

    async def _ask(self, step: ToolUse) -> Decision:
        self._decisions[_key(step)] = self._loop.create_future()
        try:
            return await self._decisions[_key(step)]
        finally:
            del self._decisions[_key(step)]

    def _on_step(self, turn: Turn, step: Step) -> None:
        self._steps[_key(step)] = step
        if self._feed:
            streaming = isinstance(step, Reply) and bool(step.text) and not step.finished
            self._feed.put(_key(step), partial(step_html, step, _key(step)), urgent=not streaming)
            if not streaming:
                self._header.value = muted(self._conversation.summary)

    def _on_turn_end(self, turn: Turn) -> None:
        if self._feed and turn.replies:
            self._turns[key := _key(turn)] = turn
            self._feed.put(key, lambda: lazy_fold("This turn as a diagram", f"diagram:{key}"))

    def _on_action(self, verb: str, key: str) -> str | None:
        if verb == "detail":
            return detail_html(self._steps[key])
        if verb == "diagram":
            return diagram_html(self._turns[key])
        if (decision := self._decisions.get(key)) and not decision.done():
            decision.set_result(_DECISIONS[verb])
        return None


def _key(thing: Step | Turn) -> str:
    return str(id(thing))
