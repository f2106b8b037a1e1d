from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel

mcp = MCPServer("Careful")

docs = {
    "plan.md": "First, drain the basin. Second, replace the anchor bolts.",
    "report.pdf": "The 20m condenser tower is sound. The fan bearing runs hot.",
    "spec.txt": "The tower must cool 900 cubic metres of water an hour.",
}


class Confirmation(BaseModel):
    sure: bool


def confirm(doc_id: str) -> Elicit[Confirmation]:
    return Elicit(f"Delete {doc_id}?", Confirmation)


# The answer is not in the tool's schema, so the model cannot give it on the user's behalf.
@mcp.tool()
def delete_document(doc_id: str, answer: Annotated[Confirmation, Resolve(confirm)]) -> str:
    """Delete a document."""
    if not answer.sure:  # a decline never gets this far, but a "no" in the form does
        return f"Kept {doc_id}."
    docs.pop(doc_id, None)
    return f"Deleted {doc_id}."


@mcp.tool()
def list_documents() -> list[str]:
    """List the ids of the documents."""
    return list(docs)


if __name__ == "__main__":
    mcp.run()
