"""The course's document server: two tools, two resources and two prompts over six documents."""

from collections.abc import MutableMapping
from itertools import islice
from typing import Annotated

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from mcp.types import INVALID_PARAMS, Completion, CompletionArgument, ToolAnnotations
from pydantic import Field

mcp = MCPServer("DocumentMCP")

docs: MutableMapping[str, str] = {
    "deposition.md": (
        "The site engineer testified that she inspected the condenser tower on 3 March. "
        "She found rust on four of the twelve anchor bolts. "
        "She advised against running the fan at full speed until they are replaced."
    ),
    "report.pdf": (
        "The 20m condenser tower is structurally sound. "
        "Scale covers about a third of the fill, and the fan bearing runs hot. "
        "The tower cools at 78 percent of its rated capacity."
    ),
    "financials.docx": (
        "The repair budget is 240,000 dollars. "
        "Spending so far is 95,000 dollars, of which 60,000 went on new fill. "
        "A reserve of 20,000 dollars covers the anchor bolts."
    ),
    "outlook.pdf": (
        "After the repair the tower should reach 96 percent of its rated capacity. "
        "Power use should fall by 11 percent. "
        "The savings are projected to repay the budget in four years."
    ),
    "plan.md": (
        "First, drain the basin and lock out the fan. "
        "Second, replace the anchor bolts and the fill. "
        "Third, fit a new fan bearing and run a 48-hour load test."
    ),
    "spec.txt": (
        "The tower must cool 900 cubic metres of water an hour from 37 C to 29 C. "
        "Noise must stay below 70 dB at 15 metres. "
        "All fasteners must be stainless steel."
    ),
}

DocId = Annotated[str, Field(description="The document's id, which is its file name.")]


def not_found(doc_id: str) -> str:
    """Name some real ids too, so that a model can correct itself."""
    known = ", ".join(islice(docs, 20)) + (", ..." if len(docs) > 20 else "")
    return f"There is no document {doc_id!r}. The ids are: {known}"


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def read_doc_contents(doc_id: DocId) -> str:
    """Read a document and return its text."""
    if doc_id not in docs:
        raise ToolError(not_found(doc_id))
    return docs[doc_id]


@mcp.tool()
def edit_document(
    doc_id: DocId,
    old_str: Annotated[str, Field(description="The exact text to replace. It must occur once.")],
    new_str: Annotated[str, Field(description="The new text to put in its place.")],
) -> str:
    """Edit a document by replacing one exact piece of its text."""
    text = read_doc_contents(doc_id)
    if not old_str:
        raise ToolError("old_str is empty. Give the exact text to replace.")
    if old_str not in text:
        raise ToolError(f"old_str is not in {doc_id}. Read the document and copy the text exactly.")
    if text.find(old_str) != text.rfind(old_str):
        raise ToolError(f"old_str occurs more than once in {doc_id}. Include the text around it.")
    docs[doc_id] = text.replace(old_str, new_str)
    return f"Edited {doc_id}."


@mcp.resource("docs://documents", mime_type="application/json")
def list_docs() -> list[str]:
    """The ids of all documents."""
    return list(docs)


@mcp.resource("docs://documents/{doc_id}", mime_type="text/plain")
def fetch_doc(doc_id: str) -> str:
    """The text of one document."""
    if doc_id not in docs:
        raise ResourceNotFoundError(not_found(doc_id))
    return docs[doc_id]


@mcp.prompt(name="format")
def format_document(doc_id: DocId) -> str:
    """Rewrite a document as Markdown."""
    if doc_id not in docs:
        raise MCPError(INVALID_PARAMS, not_found(doc_id))
    return (
        f'Rewrite the document "{doc_id}" as Markdown, with a heading and a list. '
        "Keep every fact. Read it first, then save the new text with edit_document."
    )


@mcp.prompt()
def summarize(doc_id: DocId) -> str:
    """Summarize a document."""
    if doc_id not in docs:
        raise MCPError(INVALID_PARAMS, not_found(doc_id))
    return f'Read the document "{doc_id}" and summarize it in at most two sentences.'


@mcp.completion()  # type: ignore[no-untyped-call, untyped-decorator]
async def complete(ref: object, argument: CompletionArgument, context: object) -> Completion | None:
    if argument.name != "doc_id":
        return None
    typed = argument.value.casefold()
    return Completion(values=[doc_id for doc_id in docs if doc_id.casefold().startswith(typed)])


if __name__ == "__main__":
    mcp.run()
