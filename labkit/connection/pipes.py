"""A server's stdin and stdout, as the two streams that the SDK expects."""

import asyncio
import contextlib
import threading
from dataclasses import dataclass

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.shared.message import SessionMessage

from labkit.connection.messages import encode
from labkit.connection.process import ServerProcess
from labkit.connection.wire import Wire

Received = tuple[types.JSONRPCMessage, str]
_MOST_WAITING = 64


@dataclass
class Stdin(ObjectSendStream[SessionMessage]):
    process: ServerProcess
    wire: Wire

    async def send(self, item: SessionMessage) -> None:
        line = encode(item.message)
        self.process.write(f"{line}\n".encode())
        self.wire.record("client", item.message, line)

    async def aclose(self) -> None:
        """Stopping the process closes its stdin."""


class Stdout(ObjectReceiveStream[SessionMessage]):
    """Carries messages from the thread that reads them to the event loop."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._loop = asyncio.get_running_loop()
        self._waiting: asyncio.Queue[Received | None] = asyncio.Queue()
        self._room = threading.Semaphore(_MOST_WAITING)  # a flood waits in the pipe, not here
        self._is_closed = False

    def put(self, received: Received | None) -> None:
        if not self._is_closed:
            self._room.acquire()
            with contextlib.suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._waiting.put_nowait, received)

    async def receive(self) -> SessionMessage:
        if (received := await self._waiting.get()) is None:
            raise anyio.EndOfStream
        self._room.release()
        self._wire.record("server", *received)
        return SessionMessage(received[0])

    async def aclose(self) -> None:
        self._is_closed = True
        self._room.release()
