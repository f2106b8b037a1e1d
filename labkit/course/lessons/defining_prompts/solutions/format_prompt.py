from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS

mcp = MCPServer("MyPrompts")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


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
