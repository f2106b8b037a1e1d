from typing import Annotated

from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


@mcp.tool()
def search_documents(
    query: Annotated[str, Field(description="The text to look for.")], limit: int = 2
) -> list[str]:
    """Find the ids of the documents that contain some text, in any letter case."""
    ids = [doc_id for doc_id, text in docs.items() if query.lower() in text.lower()]
    return ids[:limit]  # finding nothing is an answer, not an error


if __name__ == "__main__":
    mcp.run()
