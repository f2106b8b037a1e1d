import sys

from mcp.server import MCPServer

mcp = MCPServer("Noisy")
print("Starting up", file=sys.stderr)  # stderr is for people, and stdout is for the protocol


@mcp.tool()
def shout(text: str) -> str:
    """Repeat some text in capitals."""
    return text.upper()


if __name__ == "__main__":
    mcp.run()
