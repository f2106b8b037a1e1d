"""What the connected servers offer, under names that tell them apart."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from mcp import MCPError, types

from labkit.connection.client import Connection
from labkit.connection.errors import ServerError
from labkit.connection.listing import all_prompts, all_tools
from labkit.host.documents import Documents

Warn = Callable[[str], None]
_LISTING_ERRORS = (ServerError, MCPError, ValueError)


@dataclass
class OfferedTool:
    server: str
    client: Connection
    tool: types.Tool


@dataclass
class OfferedPrompt:
    server: str
    client: Connection
    prompt: types.Prompt


class Catalog:
    def __init__(self, clients: Sequence[Connection]) -> None:
        self.servers: dict[str, Connection] = {}
        for client in dict.fromkeys(clients):
            self.servers[_unused(re.sub(r"\s+", "-", client.name), self.servers)] = client
        self.tools: dict[str, OfferedTool] = {}
        self.prompts: dict[str, OfferedPrompt] = {}
        self.documents = Documents()

    def server_of(self, client: Connection) -> str:
        return next(name for name, known in self.servers.items() if known is client)

    async def load_tools(self, warn: Warn) -> None:
        offered = []
        for server, client in self.servers.items():
            try:
                offered += [OfferedTool(server, client, tool) for tool in await all_tools(client)]
            except _LISTING_ERRORS as error:
                warn(f"Could not list the tools of {server}. {error}")
                # Keeping its old tools keeps the conversation. A call of one will say what's wrong.
                offered += [tool for tool in self.tools.values() if tool.client is client]
        uses = Counter(each.tool.name for each in offered)
        self.tools = {}
        for each in offered:
            name = each.tool.name
            name = f"{each.server}__{name}" if uses[name] > 1 else name
            valid = re.sub(r"[^a-zA-Z0-9_-]", "_", name)[:120] or "tool"
            self.tools[_unused(valid, self.tools)] = each

    async def load_prompts_and_documents(self, warn: Warn) -> None:
        prompts: dict[str, OfferedPrompt] = {}
        documents = Documents()
        for server, client in self.servers.items():
            try:
                for prompt in await all_prompts(client):
                    name = re.sub(r"[\s/]+", "-", prompt.name)
                    name = f"{server}:{name}" if name in prompts else name
                    prompts[name] = OfferedPrompt(server, client, prompt)
                await documents.load(server, client)
            except _LISTING_ERRORS as error:
                warn(f"Could not list the prompts and resources of {server}. {error}")
        self.prompts, self.documents = prompts, documents


def _unused(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
