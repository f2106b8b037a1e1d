from typing import Annotated

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from mcp.types import INVALID_PARAMS
from pydantic import Field

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


@mcp.tool()
def read_doc_contents(doc_id: Annotated[str, Field(description="The document's id.")]) -> str:
    """Read a document and return its text."""
    if doc_id not in docs:
        raise ToolError(f"There is no document {doc_id!r}. The ids are: {', '.join(docs)}")
    return docs[doc_id]


@mcp.tool()
def edit_document(
    doc_id: Annotated[str, Field(description="The document's id.")],
    old_str: Annotated[str, Field(description="The exact text to replace. It must occur once.")],
    new_str: Annotated[str, Field(description="The text to put in its place.")],
) -> str:
    """Edit a document by replacing one exact piece of its text."""
    text = read_doc_contents(doc_id)  # a tool is still a function, and this one checks the id
    # str.replace never complains, so every test comes before it.
    if not old_str:
        raise ToolError("old_str is empty. Give the exact text to replace.")
    if old_str not in text:
        raise ToolError(f"old_str is not in {doc_id}. Read it, and copy the text exactly.")
    if text.count(old_str) > 1:
        raise ToolError(f"old_str occurs more than once in {doc_id}. Include more text.")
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
        # Any other exception would reach the client without its text.
        raise ResourceNotFoundError(f"There is no document {doc_id!r}.")
    return docs[doc_id]


@mcp.prompt(name="format")
def format_document(doc_id: str) -> str:
    """Rewrite a document as Markdown."""
    if doc_id not in docs:
        # Failing here tells the user at once, before any model is paid for.
        raise MCPError(INVALID_PARAMS, f"There is no document {doc_id!r}.")
    # It says what to make, what to keep, and how to save it.
    return (
        f'Rewrite the document "{doc_id}" as Markdown, with a heading and a list. '
        "Keep every fact. Read it first, then save the new text with edit_document."
    )


if __name__ == "__main__":
    mcp.run()
