"""What a check works with: servers, made-up inputs, and a way to say what went wrong."""

import inspect
import json
import random
import reprlib
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TypeVar

from mcp import MCPError, types

from labkit.connection.calls import call_of
from labkit.connection.client import Connection
from labkit.connection.listing import all_tools
from labkit.connection.stdio import StdioLink
from labkit.connection.targets import TargetLike, resolve

T = TypeVar("T")
FIXTURES = Path(__file__).parent / "fixtures"
MADE_UP_DOCUMENTS = FIXTURES / "made_up_documents.py"
_SERVER_TIMEOUT = 8.0
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 160


class Wrong(Exception):
    """The work ran, and did the wrong thing."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Wrong(otherwise)


def brief(value: object) -> str:
    return f"`{_BRIEF.repr(value)}`"


def text_of(result: types.CallToolResult | types.ReadResourceResult) -> str:
    items = result.content if isinstance(result, types.CallToolResult) else result.contents
    return "\n".join(getattr(item, "text", "") for item in items)


def word() -> str:
    """A new made-up word each time, so that no answer can be hard-coded."""
    return "".join(random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4))


class Trial:
    def __init__(self) -> None:
        self.tried = ""  # the first sentence of any feedback
        self.cleanup = AsyncExitStack()
        self._servers: list[Connection] = []

    async def start(self, target: TargetLike, **options: Any) -> Connection:
        """A fresh server process, apart from any that the notebook has open."""
        client = Connection(resolve(target), timeout=_SERVER_TIMEOUT, **options)
        self._servers.append(client)
        return await self.cleanup.enter_async_context(client)

    async def start_documents(
        self, *flags: str, **options: Any
    ) -> tuple[Connection, dict[str, str]]:
        """The document server, holding documents that the learner has never seen."""
        names = [f"{word()}.md", f"{word()}.txt", f"{word()}/{word()}.pdf"]
        docs = {name: f"The {word()} needs {word()}. It is {word()}." for name in names}
        return await self.start([MADE_UP_DOCUMENTS, json.dumps(docs), *flags], **options), docs

    def folder(self, inside: str | None = None) -> Path:
        temporary = tempfile.TemporaryDirectory(dir=inside, ignore_cleanup_errors=True)
        return Path(self.cleanup.enter_context(temporary)).resolve()

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call the learner's function, be it `def` or `async def`."""
        result = function(*arguments)
        if inspect.isawaitable(result):
            result = await result
        if inspect.iscoroutine(result):
            result.close()
            raise Wrong(
                "It returned a coroutine, which is a call not yet made. Is `await` missing?"
            )
        return result

    async def tool(self, client: Connection, name: str, parameters: list[str]) -> types.Tool:
        """The tool that the task names, which must take these parameters."""
        self.tried = "Listed your server's tools."
        tools = {tool.name: tool for tool in await all_tools(client)}
        expect(
            name in tools,
            f"There is no `{name}`; the list is {brief(list(tools))}. "
            "Does the function have that name, and `@mcp.tool()` above it?",
        )
        taken = list(tools[name].input_schema.get("properties", {}))
        expect(
            set(parameters) <= set(taken), f"`{name}` takes {taken}, but must take {parameters}."
        )
        return tools[name]

    def kill_servers(self) -> None:
        """For when the learner's code is stuck, and the check could not close them."""
        for client in self._servers:
            if isinstance(link := getattr(client, "link", None), StdioLink):
                link.process.kill()


def failure_of(outcome: object) -> str:
    """What a failed call said, with anything that the server's stderr adds."""
    said = text_of(outcome) if isinstance(outcome, types.CallToolResult) else str(outcome)
    call = call_of(outcome)
    return "\n".join([f"{brief(said)}.", *(call.notes if call else [])])


def expect_success(result: types.CallToolResult) -> str:
    expect(not result.is_error, f"It should have worked, but failed with {failure_of(result)}")
    return text_of(result)


async def outcome_of(request: Awaitable[T]) -> T | MCPError:
    try:
        return await request
    except MCPError as error:
        return error


def expect_result(outcome: T | MCPError) -> T:
    if isinstance(outcome, MCPError):
        raise Wrong(f"It should have worked, but failed with {failure_of(outcome)}")
    return outcome


def expect_refusal(outcome: object, if_success: str) -> None:
    """A resource or a prompt must fail, and with its own words."""
    if not isinstance(outcome, MCPError):
        raise Wrong(f"It did not fail. {if_success}")
    call = call_of(outcome)
    expect(not (call and call.notes), f"The reason is lost. The error is {failure_of(outcome)}")


def expect_explained_error(result: types.CallToolResult, tool: str, if_success: str) -> str:
    """The call must fail, and in words that reach the model."""
    text = text_of(result)
    expect(result.is_error, f"Your tool reported success, with {brief(text)}. {if_success}")
    expect(
        text.strip(" :") != f"Error executing tool {tool}",
        f"The model would learn nothing from the error, which is {failure_of(result)}",
    )
    return text
