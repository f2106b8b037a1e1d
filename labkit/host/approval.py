"""Which tool calls may run."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Literal

from labkit.host.catalog import OfferedTool
from labkit.host.steps import ToolUse

Decision = Literal["allow", "always", "deny"]
Ask = Callable[[ToolUse], Awaitable[Decision]]


class Permissions:
    def __init__(self, allow: str | Iterable[str]) -> None:
        self._everything = allow == "all"
        self._names = {allow} if isinstance(allow, str) else set(allow)
        self._always: set[tuple[str, str]] = set()

    def runs_unasked(self, api_name: str, offered: OfferedTool) -> bool:
        return (
            self._everything
            or not self._names.isdisjoint({api_name, offered.tool.name})
            or (offered.server, offered.tool.name) in self._always
            or is_trusted_reader(offered)
        )

    def allow_always(self, offered: OfferedTool) -> None:
        """For this server's tool only: another server's may share the name and nothing else."""
        self._always.add((offered.server, offered.tool.name))


def is_trusted_reader(offered: OfferedTool) -> bool:
    """Any server can claim that a tool only reads, so only a bundled server is believed."""
    hints = offered.tool.annotations
    return offered.client.target.bundled and bool(hints and hints.read_only_hint)
