"""What to connect to: a program to start, or a URL to reach."""

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from labkit import paths
from labkit.connection.errors import ServerError

TargetLike = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Program:
    """A server that runs as a subprocess. Two are equal if they run the same command."""

    argv: tuple[str, ...]
    script: Path | None = None  # set when this environment's Python runs a file
    cwd: Path = field(default_factory=Path.cwd, compare=False)
    env: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def label(self) -> str:
        return (self.script or Path(self.argv[0])).name

    @property
    def bundled(self) -> bool:
        return self.script in [paths.server_path(name) for name in paths.BUNDLED_SERVERS]


@dataclass(frozen=True)
class Url:
    """A server that is already running, behind Streamable HTTP."""

    url: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    bundled = False

    @property
    def label(self) -> str:
        """The URL without its password and query, where people put tokens."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def secrets(self) -> list[str]:
        """The header values' words that are long enough to be a token."""
        return [word for value in self.headers.values() for word in value.split() if len(word) > 7]


Target = Program | Url


def is_loopback(url: str) -> bool:
    """A proxy cannot reach this machine's own servers, and should not see what they are sent."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def resolve(
    target: TargetLike,
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Target:
    """Make sense of what was passed to `connect`."""
    for name, value in {**(env or {}), **(headers or {})}.items():
        if not isinstance(value, str | os.PathLike):
            raise TypeError(f"The value of {name} must be a str, not {type(value).__name__}.")
    if isinstance(target, str) and target.lower().startswith(("http://", "https://")):
        if env:
            raise ValueError("env= is for a server that labkit starts. A URL takes headers=.")
        return Url(target, dict(headers or {}))
    if headers:
        raise ValueError("headers= is for a URL. A server that labkit starts takes env=.")
    if isinstance(target, str | os.PathLike):
        return _program([os.fspath(target)], dict(env or {}))
    if isinstance(target, Sequence) and target:
        return _program([os.fspath(part) for part in target], dict(env or {}))
    raise TypeError(
        "A server is given as a bundled name, a .py file, a command as a list, or a URL. "
        f"This is of type {type(target).__name__}."
    )


def _program(argv: list[str], env: dict[str, str]) -> Program:
    if argv[0] == sys.executable and argv[1:] and argv[1].lower().endswith(".py"):
        argv = argv[1:]
    first, *arguments = argv
    if first in paths.BUNDLED_SERVERS:
        first = str(paths.server_path(first))
    path = Path(os.path.abspath(os.path.expanduser(first)))
    if first.lower().endswith(".py"):
        if not path.is_file():
            raise ServerError(f"There is no file {path}.{_advice(argv)}")
        return Program((sys.executable, str(path), *arguments), path, env=env)
    if command := shutil.which(os.path.expanduser(first), path=env.get("PATH")):
        return Program((os.path.abspath(command), *arguments), env=env)
    raise ServerError(
        f"There is no command {first!r} on PATH, and no program at {path}.{_advice(argv)}\n"
        f"The bundled servers are: {', '.join(paths.BUNDLED_SERVERS)}."
    )


def _advice(argv: list[str]) -> str:
    if re.match(r"[\w.-]+:\d+", argv[0]):
        return " A URL starts with http:// or https://."
    words = argv[0].split()
    is_command_line = len(argv) == 1 and len(words) > 1 and shutil.which(words[0])
    return f" Give a command with arguments as a list: {words}" if is_command_line else ""
