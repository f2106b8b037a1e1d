from mcp.server import MCPServer

mcp = MCPServer("MyOwnPrompt")


@mcp.prompt()
def explain(doc_id: str, audience: str) -> str:
    """Explain a document to a particular audience."""
    # The user supplies two words. The rest is what you learned by trying it out.
    return (
        f'Read the document "{doc_id}" and explain it to {audience}. '
        "Use at most five sentences, and keep every number exactly as it is."
    )


if __name__ == "__main__":
    mcp.run()
