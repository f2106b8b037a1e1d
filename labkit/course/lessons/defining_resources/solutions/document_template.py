from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


@mcp.resource("docs://documents/{doc_id}", mime_type="text/plain")
def fetch_doc(doc_id: str) -> str:
    """The text of one document."""
    if doc_id not in docs:
        # Any other exception would reach the client without its text.
        raise ResourceNotFoundError(f"There is no document {doc_id!r}.")
    return docs[doc_id]


if __name__ == "__main__":
    mcp.run()
