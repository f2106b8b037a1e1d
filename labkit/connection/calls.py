"""What one call on a connection caused, kept for as long as its result is."""

import weakref
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from labkit.connection.messages import WireMessage


@dataclass(eq=False)
class Call:
    server: str
    method: str
    name: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    messages: list[WireMessage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list, repr=False)


# The wire log reads this to tell which call a request belongs to, even when calls overlap.
current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)

# Results stay the SDK's own, unchanged objects, so the link to their call is kept beside them.
_calls: dict[int, Call] = {}


def remember(outcome: object, call: Call) -> None:
    if isinstance(outcome, BaseException):
        # Built-in errors allow no weak reference, but they do allow attributes.
        outcome.__dict__["_call"] = call
    else:
        _calls[id(outcome)] = call
        weakref.finalize(outcome, _calls.pop, id(outcome))


def call_of(outcome: object) -> Call | None:
    """The call that gave this result or error, if it went through a labkit connection."""
    if isinstance(outcome, BaseException):
        return outcome.__dict__.get("_call")
    return _calls.get(id(outcome))
