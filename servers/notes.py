"""A notes server with all three primitives, each under the control of a different party."""

from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import ResourceSecurity
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from mcp.types import INVALID_PARAMS, Completion, CompletionArgument, ToolAnnotations
from pydantic import Field

mcp = MCPServer("Notes")
notes: dict[str, str] = {}

STYLES = {"brief": "in one sentence", "bullets": "as a bulleted list", "detailed": "in full"}
READ_ONLY = ToolAnnotations(read_only_hint=True)
Key = Annotated[str, Field(description="The note's short name.", min_length=1, max_length=200)]


@mcp.tool()
def add_note(key: Key, text: Annotated[str, Field(description="What the note says.")]) -> str:
    """Save a new note under a key."""
    if key == "all":
        # It could never be read: notes://all matches before notes://{key} does.
        raise ToolError("The key 'all' is taken by the resource notes://all. Choose another.")
    if key in notes:
        raise ToolError(f"There is already a note {key!r}. Delete it first, or choose another key.")
    notes[key] = text
    return f"Saved {key}."


@mcp.tool()
def delete_note(key: Key) -> str:
    """Delete one note."""
    if key not in notes:
        raise ToolError(f"There is no note {key!r}. The keys are: {list(notes)}")
    del notes[key]
    return f"Deleted {key}."


@mcp.tool(annotations=READ_ONLY)
def list_notes() -> dict[str, str]:
    """List every note, with its key and text."""
    return notes


@mcp.tool(annotations=READ_ONLY)
def now(tz: Annotated[str, Field(description="A time zone, such as Asia/Taipei.")]) -> str:
    """Tell the current time in a time zone."""
    zones = {name.casefold(): name for name in available_timezones()}
    if tz.casefold() not in zones:
        raise ToolError(f"There is no time zone {tz!r}. Use a name such as UTC or Asia/Taipei.")
    return datetime.now(ZoneInfo(zones[tz.casefold()])).isoformat(timespec="seconds")


@mcp.resource("notes://all", mime_type="application/json")
def all_notes() -> dict[str, str]:
    """Every note."""
    return notes


# A key is never used as a path, so the SDK's guard against ".." and "/" would only lose notes.
@mcp.resource("notes://{key}", security=ResourceSecurity(exempt_params={"key"}))
def one_note(key: str) -> str:
    """The text of one note."""
    if key not in notes:
        raise ResourceNotFoundError(f"There is no note {key!r}.")
    return notes[key]


@mcp.prompt()
def summarize_notes(
    style: Annotated[str, Field(description="brief, bullets or detailed")] = "brief",
) -> str:
    """Summarize all of the notes."""
    if style not in STYLES:
        raise MCPError(INVALID_PARAMS, f"There is no style {style!r}. Use {', '.join(STYLES)}.")
    return f"List all of my notes, and summarize them {STYLES[style]}."


@mcp.completion()  # type: ignore[no-untyped-call, untyped-decorator]
async def complete(ref: object, argument: CompletionArgument, context: object) -> Completion:
    choices = STYLES if argument.name == "style" else notes
    return Completion(values=[each for each in choices if each.startswith(argument.value)])


if __name__ == "__main__":
    mcp.run()
