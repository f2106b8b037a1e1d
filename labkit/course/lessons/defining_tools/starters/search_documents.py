from typing import Annotated

from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("DocumentMCP")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


# Write your search tool here.


if __name__ == "__main__":
    mcp.run()
