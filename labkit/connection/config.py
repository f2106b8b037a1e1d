"""`.mcp.json`, the file in which hosts list their servers."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from labkit import paths
from labkit.connection.errors import ServerError
from labkit.connection.targets import Target, TargetLike, Url, resolve
from labkit.text import read_saved

_FILE_AND_NAME = re.compile(r"(?!https?://)(.*\.json)(?:#(.+))?", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


class _Entry(BaseModel):
    type: str = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}


class _File(BaseModel):
    mcpServers: dict[str, _Entry]


def targets_of(
    target: TargetLike,
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> list[Target]:
    """Every server that `target` stands for: one, unless it is a whole `.mcp.json` file."""
    found = isinstance(target, str | os.PathLike) and _FILE_AND_NAME.fullmatch(os.fspath(target))
    if not found:
        return [resolve(target, env, headers)]
    path, wanted = Path(found[1]).expanduser().resolve(), found[2]
    entries = _read(path)
    chosen = {name: entry for name, entry in entries.items() if wanted in (None, name)}
    if not chosen:
        raise ServerError(f"{path} has no server {wanted or 'at all'}. It lists: {list(entries)}")
    return [_target(name, entry, env or {}, headers or {}) for name, entry in chosen.items()]


def entry_for(target: Target) -> dict[str, Any]:
    """The `.mcp.json` content that starts `target` from any directory."""
    if isinstance(target, Url):
        return {"mcpServers": {"remote": {"type": "http", "url": target.url}}}
    command, *arguments = target.argv
    if target.script == paths.server_path("folder"):
        if not arguments[1:]:
            raise ServerError("Name the folder to serve: labkit config folder DIR")
        for folder in map(Path, arguments[1:]):
            if not folder.expanduser().is_dir():
                raise ServerError(f"There is no folder {folder.expanduser().resolve()}.")
    entry = {"command": command, "args": [_absolute_if_path(word) for word in arguments]}
    return {"mcpServers": {Path(target.label).stem: entry}}


def _absolute_if_path(word: str) -> str:
    path = os.path.expanduser(word)
    return os.path.abspath(path) if os.path.exists(path) else word


def _read(path: Path) -> dict[str, _Entry]:
    try:
        return _File.model_validate(json.loads(read_saved(path))).mcpServers
    except OSError as error:
        raise ServerError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        # Pydantic's own text quotes the input, which may hold a token.
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise ServerError(f"{path} is not a list of servers. At {where}: {first['msg']}.") from None
    except ValueError as error:
        raise ServerError(f"{path} is not valid JSON: {error}.") from None


def _target(name: str, entry: _Entry, env: Mapping[str, str], headers: Mapping[str, str]) -> Target:
    def value_of(variable: re.Match[str]) -> str:
        value = os.environ.get(variable[1], variable[2])
        if value is None:
            raise ServerError(f"The server {name!r} needs the variable {variable[1]} to be set.")
        return value

    def fill(text: str) -> str:
        return _VARIABLE.sub(value_of, text)

    if entry.type == "sse":
        raise ServerError(f"The server {name!r} uses the deprecated HTTP+SSE transport.")
    if entry.url:
        own_headers = {key: fill(value) for key, value in entry.headers.items()}
        return Url(fill(entry.url), {**own_headers, **headers})
    if not entry.command:
        raise ServerError(f'The server {name!r} has neither a "command" nor a "url".')
    own_env = {key: fill(value) for key, value in entry.env.items()}
    return resolve([fill(word) for word in (entry.command, *entry.args)], {**own_env, **env})
