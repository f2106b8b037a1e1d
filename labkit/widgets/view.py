"""What every labkit widget shares: a frame, a stable text form, and a safe way to run tasks."""

import asyncio
import concurrent.futures
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any

import anywidget
import ipywidgets as w

from labkit.connection.client import Connection
from labkit.widgets.markup import ROOT_CLASSES, STATIC

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


class _Frame(anywidget.AnyWidget):
    _esm = static("frame.js")
    _css = static("cards.css", "widgets.css")


class View(ABC):
    """Its widgets are built when it is first shown, so a script can use it with no notebook."""

    @abstractmethod
    def _build(self) -> list[Any]:
        """The widgets, from top to bottom."""

    @cached_property
    def widget(self) -> Any:
        return w.VBox([_Frame(), *self._build()], _dom_classes=[*ROOT_CLASSES.split(), "lk-view"])

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        return {
            "text/plain": repr(self),
            _WIDGET_VIEW: self.widget._repr_mimebundle_()[_WIDGET_VIEW],
        }


def spawn(
    loop: asyncio.AbstractEventLoop, job: Coroutine[Any, Any, object]
) -> concurrent.futures.Future[object]:
    """Run `job` on the kernel's loop. A widget's callback may be on another thread."""
    future = asyncio.run_coroutine_threadsafe(job, loop)
    future.add_done_callback(_log_failure)
    return future


def _log_failure(future: concurrent.futures.Future[object]) -> None:
    if not future.cancelled() and (error := future.exception()):
        logging.getLogger("labkit").error("A widget's task failed", exc_info=error)


def action_button(label: str, action: Callable[[], object], primary: bool = False) -> Any:
    button = w.Button(description=label, _dom_classes=["lk-button", *["lk-primary"] * primary])
    button.on_click(lambda _: action())
    return button


def row(*children: Any) -> Any:
    return w.HBox(children, _dom_classes=["lk-row"])


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def require_connection(client: object, user: str) -> None:
    if asyncio.iscoroutine(client):
        client.close()
        raise TypeError(f"{user} was given a coroutine. Write `await labkit.connect(...)`.")
    if not isinstance(client, Connection):
        kind = type(client).__name__
        raise TypeError(f"{user} needs what `await labkit.connect(...)` returns, not a {kind}.")
