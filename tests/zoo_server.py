"""A server with one of everything that is awkward for a client."""

import asyncio
import os
import sys
import time
from typing import Annotated, Literal

from mcp import MCPError, types
from mcp.server import MCPServer
from mcp.server.mcpserver import Audio, Context, Elicit, Image, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

mcp = MCPServer("Zoo")
HOSTILE = (
    '<img src="/leak-1" onerror="window.hacked=1"><script>window.hacked=1</script> '
    "![x](http://127.0.0.1:9/leak-2) [click](javascript:window.hacked=1) "
    "$\\href{javascript:window.hacked=1}{y}$ \x1b]0;title\x07 </document> the end"
)


@mcp.tool(annotations=types.ToolAnnotations(read_only_hint=True))
def pid() -> int:
    return os.getpid()


@mcp.tool()
def echo(text: str) -> str:
    return text


@mcp.tool()
async def nap(seconds: float, ctx: Context) -> str:
    """Take a nap."""
    await ctx.report_progress(1, 4, "dozing")
    await asyncio.sleep(seconds)
    return "awake"


@mcp.tool()
def block() -> str:
    time.sleep(1000)


@mcp.tool()
def die() -> str:
    print("last words", file=sys.stderr)
    os._exit(3)


@mcp.tool()
def fail() -> str:
    raise ToolError("it failed")


@mcp.tool()
def refuse() -> str:
    raise MCPError(-32602, "it was refused")


@mcp.tool(structured_output=False)
def big(size: int, unit: str = "x") -> str:
    return unit * size


@mcp.tool(description=HOSTILE)
def hostile(value: Annotated[str, Field(description=HOSTILE)] = "") -> str:
    return HOSTILE


@mcp.tool(structured_output=False)
def nothing() -> list:
    return []


@mcp.tool(structured_output=False)
def mixed() -> list:
    return [
        "",
        Image(data=b"png", format="png"),
        Audio(data=b"wav", format="wav"),
        types.ResourceLink(name="link", uri="zoo://hostile"),
        types.EmbeddedResource(resource=types.TextResourceContents(uri="zoo://t", text="inside")),
        types.EmbeddedResource(resource=types.BlobResourceContents(uri="zoo://b", blob="AAAA")),
    ]


class Place(BaseModel):
    city: str
    floor: int = Field(1, ge=0)


@mcp.tool()
def book(
    name: str,
    place: Place,
    size: Literal["S", "L"] = "S",
    rush: bool = False,
    price: float | None = 2.5,
    tags: list[int] | None = None,
) -> str:
    return "booked"


@mcp.tool()
def visit(place: Annotated[Place, Resolve(lambda: Elicit("Where to?", Place))]) -> str:
    return f"{place.city} {place.floor}"


def ask_model():
    message = types.SamplingMessage(role="user", content=types.TextContent(text="What is 2*4?"))
    return Sample([message], max_tokens=99)


@mcp.tool()
def ponder(reply: Annotated[types.CreateMessageResult, Resolve(ask_model)]) -> str:
    return reply.content.text


@mcp.tool()
async def grow(name: str, ctx: Context) -> str:
    mcp.add_tool(lambda: "new", name=name)
    await ctx.notify_tools_changed()
    return "grown"


mcp.resource("zoo://hostile", name="hostile.md")(lambda: HOSTILE)
mcp.resource("zoo://huge", name="huge.txt")(lambda: "y" * 150_000)
mcp.resource("zoo://blob", name="blob.bin", mime_type="application/zip")(lambda: b"\x00\x01")
mcp.resource("zoo://plan", name="plan.md")(lambda: "The zoo's own plan.")
mcp.resource("zoo://animals/{animal}", name="animal")(lambda animal: f"The {animal} is asleep.")


@mcp.prompt()
def compare(first: str, second: str, tone: str = "plain") -> str:
    return f"Compare [{first}] with [{second}], in a {tone} tone."


@mcp.completion()
async def complete(ref, argument, context):
    animals = [f"ant {n}" for n in range(150)] + ["zebra"]
    return types.Completion(values=[a for a in animals if a.startswith(argument.value)])


if __name__ == "__main__":
    mcp.run()
