"""The wire log: every message in both directions, up to a limit."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import overload

from mcp import types

from labkit.connection.calls import Call, current_call
from labkit.connection.messages import Kind, Sender, WireMessage, hide

KEPT_MESSAGES = 5_000
KEPT_CHARACTERS = 32_000_000
_KEPT_PER_CALL = 200

_KINDS: dict[type, Kind] = {
    types.JSONRPCRequest: "request",
    types.JSONRPCNotification: "notification",
    types.JSONRPCResponse: "result",
    types.JSONRPCError: "error",
}


class Wire:
    """A list of `WireMessage`s, oldest first. `dropped` counts those that no longer fit."""

    def __init__(self, secrets: list[str]) -> None:
        self.dropped = 0
        self.secrets = secrets
        self.listeners: list[Callable[[WireMessage], None]] = []
        self._messages: deque[WireMessage] = deque()
        self._characters = 0
        self._waiting: dict[tuple[Sender, object], tuple[WireMessage, Call | None]] = {}

    def record(self, sender: Sender, message: types.JSONRPCMessage, text: str) -> None:
        entry = WireMessage(
            number=self.count + 1,
            sender=sender,
            kind=_KINDS[type(message)],
            method=message.__dict__.get("method", ""),
            id=message.__dict__.get("id"),
            text=hide(text, self.secrets),
            time=time.time(),
        )
        call = self._pair(entry, message)
        if call and (len(call.messages) < _KEPT_PER_CALL or entry.kind != "notification"):
            call.messages.append(entry)
        self._messages.append(entry)
        self._characters += len(entry.text)
        while len(self._messages) > KEPT_MESSAGES or self._characters > KEPT_CHARACTERS:
            self._characters -= len(self._messages.popleft().text)
            self.dropped += 1
        for listener in self.listeners:
            listener(entry)

    def _pair(self, entry: WireMessage, message: types.JSONRPCMessage) -> Call | None:
        """Match a reply with its request, and find the call that caused this message."""
        if isinstance(message, types.JSONRPCRequest):
            call = current_call.get() if entry.sender == "client" else self._newest_call()
            self._waiting[entry.sender, entry.id] = entry, call
            return call
        if isinstance(message, types.JSONRPCNotification):
            params = message.params or {}
            if message.method == "notifications/cancelled":
                key = entry.sender, _hashable(params.get("requestId"))
                return self._waiting.pop(key, (None, None))[1]
            # The SDK uses a request's id as its progress token.
            key = "client", _hashable(params.get("progressToken"))
            return self._waiting.get(key, (None, None))[1]
        asker: Sender = "server" if entry.sender == "client" else "client"
        request, call = self._waiting.pop((asker, entry.id), (None, None))
        if request:
            entry.method, entry.request_number = request.method, request.number
            entry.seconds = entry.time - request.time
        return call

    def _newest_call(self) -> Call | None:
        """On stdio, a server's request does not say which call it is part of."""
        return next((call for _, call in reversed(self._waiting.values()) if call), None)

    @property
    def count(self) -> int:
        """How many messages there have been, which is also the number of the newest."""
        return self.dropped + len(self._messages)

    def numbered(self, number: int | None) -> WireMessage | None:
        """The message with that number, unless it has been dropped."""
        return (
            self._messages[number - self.dropped - 1] if number and number > self.dropped else None
        )

    def since(self, number: int) -> list[WireMessage]:
        """The messages after that number, oldest first."""
        return list(takewhile(lambda message: message.number > number, reversed(self)))[::-1]

    def unanswered(self) -> list[str]:
        """The methods of the requests that still wait for a reply."""
        return [request.method for request, _ in self._waiting.values()]

    def forget_requests(self) -> None:
        """A new server starts its ids again."""
        self._waiting.clear()

    def to_jsonl(self) -> str:
        """One line a message: its sender, its time and the message itself."""
        rows = ({"sender": m.sender, "time": m.time, "message": m.json} for m in self)
        return "".join(json.dumps(row) + "\n" for row in rows)

    def __len__(self) -> int:
        return len(self._messages)

    def __iter__(self) -> Iterator[WireMessage]:
        return iter(self._messages)

    def __reversed__(self) -> Iterator[WireMessage]:
        return reversed(self._messages)

    @overload
    def __getitem__(self, index: int) -> WireMessage: ...
    @overload
    def __getitem__(self, index: slice) -> list[WireMessage]: ...
    def __getitem__(self, index: int | slice) -> WireMessage | list[WireMessage]:
        return list(self._messages)[index] if isinstance(index, slice) else self._messages[index]

    def __repr__(self) -> str:
        shown = self[-40:]
        earlier = self.count - len(shown)
        heading = [f"[{earlier:,} earlier messages, {self.dropped:,} dropped]"] if earlier else []
        return "\n".join([*heading, *map(repr, shown)])


def _hashable(request_id: object) -> object:
    return request_id if isinstance(request_id, int | str) else None
