"""An `mcp.Client` that stays open across cells.

A client must be closed by the task that opened it, and every cell is a different task. So one
owner task opens it, holds it and closes it, and everyone else only makes calls.
"""

import asyncio
import contextlib
import contextvars
import time
from typing import Any, Self

from mcp import Client, ClientSession, types

from labkit.connection.diagnosis import Evidence, explain
from labkit.connection.errors import ServerError, root_cause
from labkit.connection.http import HttpLink
from labkit.connection.link import Link
from labkit.connection.questions import Questions
from labkit.connection.stdio import StdioLink
from labkit.connection.targets import Program, Target, Url
from labkit.connection.wire import Wire

# Jupyter's Stop is noticed only when the event loop wakes up, so it must wake up often.
_HEARTBEAT_SECONDS = 0.1
DEFAULT_TIMEOUT = 30.0


class HeldClient(Client):
    __hash__ = object.__hash__
    __eq__ = object.__eq__

    def __init__(
        self, target: Target, mode: str = "auto", timeout: float = DEFAULT_TIMEOUT, **options: Any
    ) -> None:
        self.target = target
        self.timeout = timeout
        self.name = target.label
        self.wire = Wire(target.secrets if isinstance(target, Url) else [])
        self.questions = Questions()
        self.failure: str | None = None  # why the server is gone, if nobody closed it
        self.loop = asyncio.get_running_loop()
        self._options: dict[str, Any] = {
            "mode": mode,
            "read_timeout_seconds": timeout,
            "cache": None,  # every call should show on the wire
            "client_info": types.Implementation(name="labkit", version="1"),
            "elicitation_callback": self.questions.elicit,
            "sampling_callback": self.questions.sample,
            **options,
        }
        self.link: Link
        self._owner: asyncio.Task[BaseException | None] | None = None
        self._closed_because = "has not started"
        self._closing = asyncio.Event()
        self._one_change_at_a_time = asyncio.Lock()

    @property
    def is_open(self) -> bool:
        return not self._closed_because and not self.failure

    @property
    def session(self) -> ClientSession:
        """Every SDK method goes through here, so this is where a closed client says why."""
        if self.failure:
            raise ServerError(self.failure)
        if self._closed_because:
            raise ServerError(f"The connection to {self.target.label} {self._closed_because}.")
        return super().session

    @property
    def stderr(self) -> str:
        """The end of what the server has written to stderr."""
        return self.link.stderr()

    async def restart(self) -> None:
        """Stop the server and start it again, from its file as it is now."""
        async with self._one_change_at_a_time:
            await self._stop("is restarting")
            await self._start()

    async def close(self, reason: str = "is closed. `await client.restart()` opens it") -> None:
        """Stop the server. Closing twice does no harm."""
        async with self._one_change_at_a_time:
            await self._stop(reason)

    async def settled(self) -> None:
        """Wait until any restart that is under way has ended."""
        async with self._one_change_at_a_time:
            return

    async def __aenter__(self) -> Self:
        if not self.is_open:
            await self.restart()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _start(self) -> None:
        target = self.target
        self.link = StdioLink(target) if isinstance(target, Program) else HttpLink(target)
        self.wire.forget_requests()
        self._entered = False  # the SDK allows each client a single use
        Client.__init__(self, self.link.open(self.wire), **self._options)
        ready: asyncio.Future[None] = self.loop.create_future()
        self._closing = asyncio.Event()
        self._owner = self.loop.create_task(self._hold(ready), context=contextvars.Context())
        try:
            evidence = await self._watch_handshake(ready, self._owner)
        except BaseException:
            await self._abandon("was stopped while starting. Connect again")
            raise
        if evidence:
            await self._abandon("could not start")
            self.failure = explain(evidence)
            raise ServerError(self.failure)
        self._closed_because = ""
        self.name = self.server_info.name if self.server_info else target.label

    async def _watch_handshake(
        self, ready: asyncio.Future[None], owner: asyncio.Task[BaseException | None]
    ) -> Evidence | None:
        deadline = time.monotonic() + self.timeout
        waiting: set[asyncio.Future[Any]] = {ready, owner}
        while not (ready.done() or owner.done() or self.link.is_hopeless()):
            # Stop just short of the SDK's own time-out, while the stuck server can be examined.
            if time.monotonic() > deadline - 2 * _HEARTBEAT_SECONDS:
                break
            await asyncio.wait(waiting, timeout=_HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")
        if not ready.done() or self.link.is_hopeless():
            error = owner.result() if owner.done() else None
            return await self.link.why_not_started(error, self.timeout)
        is_our_python = isinstance(self.target, Program) and self.target.script
        if is_our_python and "server/discover" in self.wire.unanswered():
            return Evidence(
                f"{self.target.label} timed out: it never answered on stdio to the first message. "
                "Something else in the file read it."
            )
        return None

    async def _hold(self, ready: asyncio.Future[None]) -> BaseException | None:
        """The owner task. It returns its error, for whoever is waiting to explain it."""
        try:
            await Client.__aenter__(self)
            try:
                ready.set_result(None)
                while not self._closing.is_set() and not self.link.is_lost():
                    self.link.stderr_position()  # keeps the stderr file small
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(self._closing.wait(), _HEARTBEAT_SECONDS)
                if not self._closing.is_set():
                    self.failure = explain(await self.link.why_lost(None))
            finally:
                await Client.__aexit__(self, None, None, None)
        except Exception as error:
            if ready.done() and not self._closing.is_set():
                self.failure = explain(await self.link.why_lost(root_cause(error)))
            return root_cause(error)
        return None

    async def _abandon(self, reason: str) -> None:
        if isinstance(self.link, StdioLink):
            self.link.process.kill()
        elif self._owner:
            self._owner.cancel()
        await self._stop(reason)

    async def _stop(self, reason: str) -> None:
        self._closed_because = reason
        self._closing.set()
        if self._owner and not self._owner.done():
            await asyncio.wait([self._owner])
        self.failure = None
