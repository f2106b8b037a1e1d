"""The stdio transport. The SDK has one, but it keeps the exit code and stray output to itself."""

import asyncio
import contextlib
import io
import re
import threading
import time
from collections.abc import AsyncIterator
from typing import cast

from mcp import types

from labkit.connection.diagnosis import HTTP_SERVER_LOG, STDOUT_RULE, Evidence
from labkit.connection.errors import ServerError
from labkit.connection.launcher import launch
from labkit.connection.link import MAX_MESSAGE_BYTES, Link, Streams
from labkit.connection.pipes import Received, Stdin, Stdout
from labkit.connection.sources import Sources
from labkit.connection.targets import Program
from labkit.connection.wire import Wire

# Up to the line's end, or up to a message that print(end="") has glued the text to.
_STRAY = re.compile(rb'\s+|.+?(?:\n|(?=\{"jsonrpc")|\Z)')


class StdioLink(Link):
    def __init__(self, program: Program) -> None:
        self._label = program.label
        self._is_python = program.script is not None
        self._sources = Sources(program.script)
        self._stray = b""
        self._too_large = False
        self._serving_http_since: float | None = None
        try:
            self.process = launch(program)
        except OSError as error:
            raise ServerError(f"Cannot start {program.argv[0]}: {error}") from None

    @contextlib.asynccontextmanager
    async def open(self, wire: Wire) -> AsyncIterator[Streams]:
        incoming = Stdout(wire)
        threading.Thread(target=self._read_stdout, args=[incoming], daemon=True).start()
        try:
            async with incoming:
                yield incoming, Stdin(self.process, wire)
        finally:
            await asyncio.to_thread(self.process.stop)

    def _read_stdout(self, incoming: Stdout) -> None:
        with cast(io.BufferedReader, self.process.stdout) as stdout:
            while received := self._next_message(stdout):
                incoming.put(received)
        incoming.put(None)

    def _next_message(self, stdout: io.BufferedReader) -> Received | None:
        while waiting := stdout.peek(1):
            # Stray text may never get a line end, so it is taken as it comes.
            if not waiting.startswith(b"{") and (stray := _STRAY.match(waiting)):
                line = stdout.read(stray.end())
            else:
                line = stdout.readline(MAX_MESSAGE_BYTES)
                if len(line) == MAX_MESSAGE_BYTES:
                    self._too_large = True
                    return None
                with contextlib.suppress(ValueError):
                    text = line.decode("utf-8", "replace")
                    return types.jsonrpc_message_adapter.validate_json(text, by_name=False), text
            self._stray = (self._stray + line[:300]).lstrip()[:300]
        return None

    def _stray_report(self) -> str:
        text = self._stray.decode("utf-8", "replace").strip()
        return f"{self._label} wrote this to stdout: {text!r}"

    def is_lost(self) -> bool:
        return self._too_large or self.process.exit_code is not None

    def is_hopeless(self) -> bool:
        if self._serving_http_since is None and HTTP_SERVER_LOG in self.stderr():
            self._serving_http_since = time.monotonic()
        since = self._serving_http_since  # allow a moment, in case it serves stdio as well
        return bool(self._stray) or (since is not None and time.monotonic() - since > 1)

    async def why_not_started(self, error: BaseException | None, seconds: float) -> Evidence:
        if error or self._stray:
            await asyncio.to_thread(self.process.wait, 0.2)  # let it finish what it is saying
        code, stderr = self.process.exit_code, self.stderr()
        if code and (stderr or not self._stray):
            happened = f"{self._label} could not start (exit code {code})."
        elif self._stray:
            happened = self._stray_report()
        elif error and code == 0:
            happened = f"{self._label} ended without serving (exit code 0)."
        elif error:
            happened = f"{self._label} failed the handshake: {error}"
        elif self._serving_http_since:
            happened = f"{self._label} never answered on stdio."
        else:
            happened = f"{self._label} timed out: it never answered on stdio in {seconds:g} s."
            if self._is_python:
                await asyncio.to_thread(self.process.interrupt)
                stderr = self.stderr().replace("KeyboardInterrupt", "KeyboardInterrupt: stuck here")
        return Evidence(happened, stderr)

    async def why_lost(self, error: BaseException | None, since: int = 0) -> Evidence:
        if self._too_large:
            how = f"sent a message over the limit of {MAX_MESSAGE_BYTES // 10**6} MB"
        elif await asyncio.to_thread(self.process.wait, 0.5):
            how = f"exited with code {self.process.exit_code}"
        else:
            how = "closed its stdout"
        stderr = self.stderr(since) or self.stderr()
        return Evidence(f"{self._label} {how} while it was connected.", stderr)

    def stderr_position(self) -> int:
        return self.process.stderr.collect()

    def stderr(self, since: int = 0) -> str:
        return self.process.stderr.text(since)

    def notes(self) -> list[str]:
        notes = []
        if edited := self._sources.edited():
            notes.append(
                f"The running server is older than its file: {edited.name} has been edited. "
                "`await client.restart()` runs the new code."
            )
        if self._stray:
            notes.append(f"{self._stray_report()}\n{STDOUT_RULE}")
            self._stray = b""
        return notes
