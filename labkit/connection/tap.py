"""Wraps a transport's two streams, so that the wire log sees what passes through them."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.message import SessionMessage

from labkit.connection.wire import Wire

Streams = tuple[Any, Any]  # the SDK keeps its stream types in a private module


@dataclass
class _Incoming(ObjectReceiveStream[SessionMessage | Exception]):
    stream: ObjectReceiveStream[SessionMessage | Exception]
    wire: Wire

    async def receive(self) -> SessionMessage | Exception:
        item = await self.stream.receive()
        if isinstance(item, SessionMessage):
            self.wire.record("server", item.message)
        return item

    async def aclose(self) -> None:
        await self.stream.aclose()


@dataclass
class _Outgoing(ObjectSendStream[SessionMessage]):
    stream: ObjectSendStream[SessionMessage]
    wire: Wire

    async def send(self, item: SessionMessage) -> None:
        self.wire.record("client", item.message)
        await self.stream.send(item)

    async def aclose(self) -> None:
        await self.stream.aclose()


@asynccontextmanager
async def tapped(
    transport: AbstractAsyncContextManager[Streams], wire: Wire
) -> AsyncIterator[Streams]:
    async with transport as (incoming, outgoing):
        yield _Incoming(incoming, wire), _Outgoing(outgoing, wire)
