from mcp.server import MCPServer

mcp = MCPServer("MyOwnPrompt")


# Write your prompt here.


if __name__ == "__main__":
    mcp.run()
