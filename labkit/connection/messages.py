"""One JSON-RPC message, as it crossed the wire."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from mcp import types

Sender = Literal["client", "server"]
Kind = Literal["request", "notification", "result", "error"]


@dataclass(slots=True, eq=False, repr=False)
class WireMessage:
    number: int
    sender: Sender
    kind: Kind
    method: str  # a reply carries the method of its request
    id: int | str | None
    text: str
    time: float
    request_number: int | None = None  # set on a reply
    seconds: float | None = None  # set on a reply: how long the request took

    @property
    def json(self) -> dict[str, Any]:
        """The message as a dict."""
        message: dict[str, Any] = json.loads(self.text)
        return message

    def __repr__(self) -> str:
        direction = "client → server" if self.sender == "client" else "server → client"
        with_id = "" if self.id is None else f" (id {self.id})"
        return f"{direction}: {self.method} {self.kind}{with_id}"


def encode(message: types.JSONRPCMessage) -> str:
    return message.model_dump_json(by_alias=True, exclude_unset=True)


def hide(text: str, secrets: list[str]) -> str:
    """Blank out header values, in case a server repeats them."""
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text
