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
    # The client shows these as they are, so the filtering is the server's job.
    return Completion(values=[doc_id for doc_id in docs if doc_id.startswith(argument.value)])


if __name__ == "__main__":
    mcp.run()
