"""Wraps the two streams of an SDK transport, so that the wire log sees what passes through them."""

from dataclasses import dataclass

from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.message import SessionMessage

from labkit.connection.link import Streams
from labkit.connection.messages import encode
from labkit.connection.wire import Wire


@dataclass
class _Incoming(ObjectReceiveStream[SessionMessage | Exception]):
    stream: ObjectReceiveStream[SessionMessage | Exception]
    wire: Wire

    async def receive(self) -> SessionMessage | Exception:
        item = await self.stream.receive()
        if isinstance(item, SessionMessage):
            self.wire.record("server", item.message, encode(item.message))
        return item

    async def aclose(self) -> None:
        await self.stream.aclose()


@dataclass
class _Outgoing(ObjectSendStream[SessionMessage]):
    stream: ObjectSendStream[SessionMessage]
    wire: Wire

    async def send(self, item: SessionMessage) -> None:
        self.wire.record("client", item.message, encode(item.message))
        await self.stream.send(item)

    async def aclose(self) -> None:
        await self.stream.aclose()


def tapped(streams: Streams, wire: Wire) -> Streams:
    return _Incoming(streams[0], wire), _Outgoing(streams[1], wire)
