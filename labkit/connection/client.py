"""`connect`, and the client that it returns."""

import asyncio
import importlib
import threading
from collections.abc import Awaitable, Callable, Mapping
from functools import cache, partial
from typing import Any, TypeVar

from mcp import MCPError, types
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

from labkit.connection.calls import Call, current_call, remember
from labkit.connection.config import targets_of
from labkit.connection.diagnosis import Evidence, advice_for, explain, hidden_exception
from labkit.connection.errors import ServerError
from labkit.connection.lifecycle import DEFAULT_TIMEOUT, HeldClient
from labkit.connection.targets import Target, TargetLike
from labkit.text import printable

T = TypeVar("T")


class Connection(HeldClient):
    """The SDK's client. Its calls also keep their wire messages, and explain their failures."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any] | None = None, *args: Any, **options: Any
    ) -> types.CallToolResult:
        send = partial(super().call_tool, name, arguments, *args, **options)
        return await self._traced(send, "tools/call", name, arguments)

    async def read_resource(self, uri: str, **options: Any) -> types.ReadResourceResult:
        send = partial(super().read_resource, uri, **options)
        return await self._traced(send, "resources/read", str(uri))

    async def get_prompt(
        self, name: str, arguments: dict[str, str] | None = None, **options: Any
    ) -> types.GetPromptResult:
        send = partial(super().get_prompt, name, arguments, **options)
        return await self._traced(send, "prompts/get", name, arguments)

    async def list_tools(self, **options: Any) -> types.ListToolsResult:
        return await self._traced(partial(super().list_tools, **options), "tools/list")

    async def list_resources(self, **options: Any) -> types.ListResourcesResult:
        return await self._traced(partial(super().list_resources, **options), "resources/list")

    async def list_resource_templates(self, **options: Any) -> types.ListResourceTemplatesResult:
        send = partial(super().list_resource_templates, **options)
        return await self._traced(send, "resources/templates/list")

    async def list_prompts(self, **options: Any) -> types.ListPromptsResult:
        return await self._traced(partial(super().list_prompts, **options), "prompts/list")

    async def complete(self, *args: Any, **options: Any) -> types.CompleteResult:
        send = partial(super().complete, *args, **options)
        return await self._traced(send, "completion/complete")

    async def _traced(
        self,
        send: Callable[[], Awaitable[T]],
        method: str,
        name: str = "",
        arguments: dict[str, Any] | None = None,
    ) -> T:
        if asyncio.get_running_loop() is not self.loop:
            raise ServerError(
                f"The connection to {self.target.label} belongs to another event loop. In an "
                "exercise, use the client that your function is given, not the notebook's."
            )
        if current_call.get():  # the SDK lists tools inside the first call of one
            return await send()
        call = Call(self.name, method, name, arguments or {}, secrets=self.wire.secrets)
        link, position = self.link, self.link.stderr_position()
        token = current_call.set(call)
        result: T | None = None
        try:
            result = await self._explaining(send, call, position)
            remember(result, call)
            return result
        except Exception as error:
            remember(error, call)
            if isinstance(error, MCPError):
                call.notes += advice_for(error)
                error.__dict__["_render_traceback_"] = partial(_short_traceback, error.error, call)
            raise
        finally:
            current_call.reset(token)
            failed = result is None or (
                isinstance(result, types.CallToolResult) and result.is_error
            )
            stderr = link.stderr(position) if failed and self.is_open else ""
            if hidden := hidden_exception(method, stderr, result is not None):
                call.notes.append(hidden)
            call.notes += link.notes()

    async def _explaining(self, send: Callable[[], Awaitable[T]], call: Call, since: int) -> T:
        link, label = self.link, self.target.label
        try:
            return await send()
        except RequestTimeoutError:
            request = f"{call.method} {call.name}".strip()
            happened = f"{label} did not answer {request} before the time-out."
            raise ServerError(explain(Evidence(happened))) from None
        except ConnectionClosedError as error:
            if link is not self.link or self._closed_because:
                raise ServerError(f"{label} was closed or restarted during the call.") from None
            reason = explain(await link.why_lost(error, since))
            if link.is_lost():
                self.failure = reason
            raise ServerError(reason) from None

    def __repr__(self) -> str:
        if not self.is_open:
            return f"Not connected to {self.target.label}"
        return printable(f"Connected to {self.name} (protocol {self.protocol_version})")


def _short_traceback(error: types.ErrorData, call: Call) -> list[str]:
    """For IPython. The frames of a server's refusal are all the SDK's, and say nothing."""
    return [printable(line) for line in (f"MCPError {error.code}: {error.message}", *call.notes)]


_connections: dict[Target, Connection] = {}


async def connect(
    target: TargetLike,
    *,
    protocol: str = "auto",
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    **client_options: Any,
) -> Connection:
    """Start or reach a server, and return an `mcp.Client` that stays open across cells.

    `target` is a bundled name, a .py file, a command as a list, a URL, or `.mcp.json#name`.
    `timeout` is in seconds, for the start and for each request. Other keywords go to `mcp.Client`.
    Connecting to the same target again replaces the old server.
    """
    if protocol not in ("auto", "legacy"):
        raise ValueError(f'protocol is "auto" or "legacy", not {protocol!r}.')
    first, *others = targets_of(target, env, headers)
    if others:
        raise ServerError(f'{target} lists several servers. Pick one: "{target}#name".')
    connection = Connection(first, protocol, timeout, **client_options)
    old, _connections[first] = _connections.get(first), connection
    if old and old.loop is connection.loop:
        await old.close("was replaced by a later connect(). Run this cell again with the new one")
    _preload_validator()
    await connection.restart()
    return connection


@cache
def _preload_validator() -> None:
    """The SDK imports jsonschema during the first tool call, which can take over a second."""
    threading.Thread(target=importlib.import_module, args=["jsonschema"]).start()
