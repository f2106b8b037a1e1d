"""The Streamable HTTP transport: the SDK's own, watched for the reason of a failure."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client

from labkit.connection.diagnosis import Evidence
from labkit.connection.link import MAX_MESSAGE_BYTES, Link, Streams
from labkit.connection.messages import hide
from labkit.connection.tap import tapped
from labkit.connection.targets import Url, is_loopback
from labkit.connection.wire import Wire


class HttpLink(Link):
    def __init__(self, target: Url) -> None:
        self._target = target
        self._refusal = ""

    @asynccontextmanager
    async def open(self, wire: Wire) -> AsyncIterator[Streams]:
        async with (
            httpx2.AsyncClient(
                headers=dict(self._target.headers),
                timeout=httpx2.Timeout(10, read=None),  # each request has its own time-out
                trust_env=not is_loopback(self._target.url),
                event_hooks={"response": [self._note_status]},
            ) as http,
            streamable_http_client(
                self._target.url,
                http_client=http,
                max_sse_event_size=MAX_MESSAGE_BYTES,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield tapped(streams, wire)

    async def _note_status(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            status = f"HTTP {response.status_code} {response.reason_phrase}"
            self._refusal = "" if response.is_success else status

    async def why_not_started(self, error: BaseException | None, seconds: float) -> Evidence:
        if error is None:
            return Evidence(f"{self._target.label} gave no answer in {seconds:g} s.")
        return await self.why_lost(error)

    async def why_lost(self, error: BaseException | None, since: int = 0) -> Evidence:
        label, cause = self._target.label, (error and error.__cause__) or error
        if isinstance(cause, httpx2.LocalProtocolError | UnicodeError):
            return Evidence(f"A header for {label} holds a line break or a non-ASCII character.")
        if isinstance(cause, httpx2.TransportError):
            happened = f"{label} could not be reached: {str(cause) or type(cause).__name__}."
        elif self._refusal:
            happened = f"{label} answered {self._refusal}."
        else:
            happened = f"{label} did not behave as an MCP server: {error}"
        return Evidence(hide(happened, self._target.secrets))
