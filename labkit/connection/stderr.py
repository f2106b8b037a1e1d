"""A server's stderr: written to a real file, and kept as a bounded tail."""

import os
import tempfile
import threading

KEPT_BYTES = 64_000
_FILE_BYTES = 1_000_000


class StderrLog:
    """With a file, unlike a pipe, what was logged before a reply is there when the reply is."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        self._tail = b""
        self._total = 0
        self._offset = 0

    def collect(self) -> int:
        """Take in what is new, and return how many bytes the server has written in all."""
        with self._lock:
            if self.file.closed:
                return self._total
            size = os.fstat(self.file.fileno()).st_size
            if size > self._offset:
                start = self.file.seek(max(self._offset, size - KEPT_BYTES))
                new = self.file.read()
                self._tail = (self._tail + new)[-KEPT_BYTES:]
                self._total += start + len(new) - self._offset
                self._offset = start + len(new)
                if self._offset > _FILE_BYTES:
                    self._offset = self.file.truncate(0)
            return self._total

    def text(self, since: int = 0) -> str:
        """What was written after the position that `collect` returned."""
        wanted = self.collect() - since
        dropped = wanted - len(self._tail)
        text = self._tail[-wanted:].decode("utf-8", "replace") if wanted else ""
        text = text.replace("\r\n", "\n")
        return f"[{dropped:,} earlier bytes were dropped]\n{text}" if dropped > 0 else text

    def close(self) -> None:
        self.collect()
        with self._lock:
            self.file.close()
