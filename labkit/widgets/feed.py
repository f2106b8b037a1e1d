"""A list of HTML blocks that changes one block at a time, so its length never slows it down."""

import asyncio
from collections.abc import Callable
from typing import Any

import anywidget

from labkit.widgets.view import static

_PAUSE_SECONDS = 0.05


class Feed(anywidget.AnyWidget):
    """`on_action` hears of each `button` and `lazy_fold`, and returns the body of the latter."""

    _esm = static("feed.js")

    def __init__(
        self, style: str, on_action: Callable[[str, str], str | None], keep: int | None = None
    ) -> None:
        super().__init__(_dom_classes=[style])
        self.blocks: dict[str, str] = {}
        self._on_action = on_action
        self._keep = keep
        self._changed: dict[str, Callable[[], str]] = {}
        self._loop = asyncio.get_running_loop()
        self._flush_is_due = False
        self._flushed_at = 0.0
        self.on_msg(
            lambda _, message, buffers: self._loop.call_soon_threadsafe(self._hear, message)
        )

    def put(self, key: str, draw: Callable[[], str], urgent: bool = True) -> None:
        """Add or replace a block. What is not urgent is drawn at most 20 times a second."""
        self._changed[key] = draw
        self._trim(self._changed)
        if urgent:
            self._loop.call_soon(self._flush)
        elif not self._flush_is_due:
            self._flush_is_due = True
            self._loop.call_at(self._flushed_at + _PAUSE_SECONDS, self._flush)

    def clear(self) -> None:
        self.blocks, self._changed = {}, {}
        self._show(self.blocks, replace_all=True)

    def _flush(self) -> None:
        drawn = {key: draw() for key, draw in self._changed.items()}
        self._changed, self._flush_is_due = {}, False
        if drawn:
            self._flushed_at = self._loop.time()
            self.blocks |= drawn
            self._trim(self.blocks)
            self._show(drawn)

    def _trim(self, blocks: dict[str, Any]) -> None:
        while self._keep and len(blocks) > self._keep:
            del blocks[next(iter(blocks))]

    def _show(self, blocks: dict[str, str], replace_all: bool = False) -> None:
        self.send({"blocks": list(blocks.items()), "replaceAll": replace_all, "keep": self._keep})

    def _hear(self, message: dict[str, str]) -> None:
        if action := message.get("action"):
            verb, _, key = action.partition(":")
            if (body := self._on_action(verb, key)) is not None:
                self.send({"loaded": action, "html": body})
        else:  # a page has just begun to show this widget
            self._show(self.blocks, replace_all=True)
