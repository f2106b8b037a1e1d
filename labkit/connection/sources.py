"""Notices when a running server is older than its files."""

import contextlib
import re
from pathlib import Path

_IMPORT = re.compile(rb"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)


class Sources:
    """A server's file, and the modules beside it that it imports, as they were at the start."""

    def __init__(self, script: Path | None) -> None:
        self._seen: dict[Path, tuple[int, bytes]] = {}
        if script:
            self._add(script)

    def _add(self, path: Path) -> None:
        if path not in self._seen:
            with contextlib.suppress(OSError):  # most imports are not files beside the server
                self._seen[path] = path.stat().st_mtime_ns, path.read_bytes()
                for name in _IMPORT.findall(self._seen[path][1]):
                    self._add(path.with_name(f"{name.decode('ascii')}.py"))

    def edited(self) -> Path | None:
        for path, (time, content) in self._seen.items():
            with contextlib.suppress(OSError):
                if path.stat().st_mtime_ns != time and path.read_bytes() != content:
                    return path
        return None
