"""Shows what a tool really changed, by reading the resource before and after the call."""

import contextlib
import difflib

from mcp import MCPError, types

from labkit.connection.errors import ServerError
from labkit.host.documents import Document
from labkit.text import cut

_MAX_LINES = 2_000  # comparing takes time that grows with the square of this


async def snapshot(document: Document) -> str | None:
    with contextlib.suppress(MCPError, ServerError, ValueError):
        contents = (await document.client.read_resource(document.uri)).contents
        return "\n".join(c.text for c in contents if isinstance(c, types.TextResourceContents))
    return None


def diff(name: str, before: str, after: str) -> str:
    old, new = before.splitlines(), after.splitlines()
    same_start = _common_length(old, new)
    old, new = old[same_start:], new[same_start:]
    same_end = _common_length(old[::-1], new[::-1])
    old, new = old[: len(old) - same_end], new[: len(new) - same_end]
    if max(len(old), len(new)) > _MAX_LINES:
        return f"{name}: {len(old):,} lines became {len(new):,}, which is too many to compare."
    changes = list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]
    heading = f"{name}, from line {same_start + 1}:"
    lines = ("..." if line.startswith("@@") else line for line in changes)
    return cut("\n".join([heading, *lines]), 10_000) if changes else ""


def _common_length(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))
