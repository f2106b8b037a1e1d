from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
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
        # Only a ToolError's text reaches the model. With the real ids, it can try again.
        raise ToolError(f"There is no document {doc_id!r}. The ids are: {', '.join(docs)}")
    return docs[doc_id]


if __name__ == "__main__":
    mcp.run()
