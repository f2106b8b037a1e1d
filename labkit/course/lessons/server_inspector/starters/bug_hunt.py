from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("BuggyMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


@mcp.tool()
def read_doc_contents(doc_id: str) -> str:
    """Read a document and return its text."""
    if doc_id not in docs:
        raise LookupError(f"There is no document {doc_id!r}. The ids are: {', '.join(docs)}")
    return docs[doc_id]


@mcp.tool()
def edit_document(doc_id: str, old_str: str, new_str: str) -> str:
    """Edit a document by replacing one exact piece of its text."""
    text = read_doc_contents(doc_id)
    if not old_str or text.count(old_str) != 1:
        raise ToolError("old_str must occur exactly once.")
    text = text.replace(old_str, new_str)
    return f"Edited {doc_id}."


def count_words(doc_id: str) -> int:
    """Count the words in a document."""
    return len(read_doc_contents(doc_id).split())


if __name__ == "__main__":
    mcp.run()
