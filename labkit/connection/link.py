"""What a connection needs from a transport, whichever one it is."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from typing import Any

from labkit.connection.diagnosis import Evidence
from labkit.connection.wire import Wire

Streams = tuple[Any, Any]  # the SDK keeps its stream types in a private module
MAX_MESSAGE_BYTES = 64_000_000


class Link(ABC):
    """One life of one transport. A restart makes a new link."""

    @abstractmethod
    def open(self, wire: Wire) -> AbstractAsyncContextManager[Streams]:
        """The transport itself, as `mcp.Client` takes it. It logs each message to `wire`."""

    @abstractmethod
    async def why_not_started(self, error: BaseException | None, seconds: float) -> Evidence:
        """The handshake raised `error`, or was given up on after `seconds`."""

    @abstractmethod
    async def why_lost(self, error: BaseException | None, since: int = 0) -> Evidence:
        """The connection ended while it was in use. Stderr before `since` is of earlier calls."""

    def is_lost(self) -> bool:
        return False

    def is_hopeless(self) -> bool:
        """Whether it is already clear that the handshake will not succeed."""
        return False

    def stderr_position(self) -> int:
        return 0

    def stderr(self, since: int = 0) -> str:
        return ""

    def notes(self) -> list[str]:
        """Anything that the next card should mention."""
        return []
