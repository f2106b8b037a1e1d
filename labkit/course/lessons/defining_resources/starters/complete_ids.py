from mcp.server import MCPServer
from mcp.types import Completion

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


@mcp.resource("docs://sizes/{doc_id}")
def size_of(doc_id: str) -> int:
    """The length of one document."""
    return len(docs[doc_id])


@mcp.completion()
async def complete(ref, argument, context):
    return Completion(values=[])


if __name__ == "__main__":
    mcp.run()
