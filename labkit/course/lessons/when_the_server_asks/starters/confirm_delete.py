from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel

mcp = MCPServer("Careful")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


class Confirmation(BaseModel):
    sure: bool


@mcp.tool()
def delete_document(doc_id: str) -> str:
    """Delete a document."""
    docs.pop(doc_id, None)
    return f"Deleted {doc_id}."


@mcp.tool()
def list_documents() -> list[str]:
    """List the ids of the documents."""
    return list(docs)


if __name__ == "__main__":
    mcp.run()
