from mcp.server import MCPServer

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


# The SDK turns the list into JSON, but it does not guess the MIME type.
@mcp.resource("docs://documents", mime_type="application/json")
def list_docs() -> list[str]:
    """The ids of all documents."""
    return list(docs)


if __name__ == "__main__":
    mcp.run()
