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

# Lesson 4: paste the tools read_doc_contents and edit_document.

# Lesson 7: paste the resource docs://documents and the template docs://documents/{doc_id}.

# Lesson 9: paste the prompt "format".

if __name__ == "__main__":
    mcp.run()
