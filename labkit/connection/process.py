"""A server's process: pipes in and out, and an end that is certain."""

import contextlib
import functools
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, cast

from labkit.connection import reaper
from labkit.connection.stderr import StderrLog

_GRACE_SECONDS = 1.0
# A group of its own keeps Stop and Ctrl+C, which are meant for the kernel, away from a server.
_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


@functools.cache
def _reaper() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-I", "-S", reaper.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        env={key: value for key, value in os.environ.items() if key == "SYSTEMROOT"},
        cwd=Path(sys.executable).anchor,
        start_new_session=True,
        creationflags=_OWN_GROUP,
    )


def _tell_reaper(line: str) -> None:
    with contextlib.suppress(OSError):  # a reaper that someone killed must not stop the lesson
        cast(IO[bytes], _reaper().stdin).write(f"{line}\n".encode("ascii"))


class ServerProcess:
    """Threads serve the pipes: a Windows kernel's event loop cannot run subprocesses."""

    def __init__(self, argv: Sequence[str], env: Mapping[str, str], cwd: Path | str) -> None:
        self.stderr = StderrLog()
        try:
            self._popen = subprocess.Popen(
                argv,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.stderr.file,
                bufsize=1 << 16,
                env=env,
                cwd=cwd,
                start_new_session=True,
                creationflags=_OWN_GROUP,
            )
        except OSError:
            self.stderr.close()
            raise
        self.pid = self._popen.pid
        self.stdout = cast(IO[bytes], self._popen.stdout)
        _tell_reaper(f"+{self.pid}")
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._exited = threading.Event()
        threading.Thread(target=self._feed_stdin, daemon=True).start()
        threading.Thread(target=self._await_exit, daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        return self._popen.returncode

    def write(self, data: bytes) -> None:
        """Queue `data`, so that a server that has stopped reading cannot block the caller."""
        self._outbox.put(data)

    def wait(self, seconds: float) -> bool:
        return self._exited.wait(seconds)

    def interrupt(self) -> None:
        """Press Ctrl+C, which makes Python print the line that it is stuck on."""
        if sys.platform != "win32":
            self._popen.send_signal(signal.SIGINT)
            self.wait(_GRACE_SECONDS)

    def stop(self) -> None:
        """Close stdin, wait, then terminate, as the specification asks."""
        self._outbox.put(None)
        if not self.wait(_GRACE_SECONDS):
            self._popen.terminate()
            if not self.wait(_GRACE_SECONDS):
                self.kill()
        self.stderr.close()

    def kill(self) -> None:
        if not self._exited.is_set():
            reaper.kill(self.pid)
            self.wait(_GRACE_SECONDS)

    def _feed_stdin(self) -> None:
        with contextlib.suppress(OSError), cast(IO[bytes], self._popen.stdin) as stdin:
            while (data := self._outbox.get()) is not None:
                stdin.write(data)
                stdin.flush()

    def _await_exit(self) -> None:
        self._popen.wait()
        if sys.platform != "win32":
            reaper.kill(self.pid)  # a child that it left behind would hold the pipes open
        _tell_reaper(f"-{self.pid}")
        self._outbox.put(None)
        self._exited.set()
