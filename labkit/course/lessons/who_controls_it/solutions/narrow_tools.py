from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

mcp = MCPServer("Tasks")
tasks: list[str] = []


@mcp.tool()
def add_task(title: str) -> str:
    """Add a task."""
    tasks.append(title)
    return f"Added {title}."


# Apart from the others, it can be approved apart from them.
@mcp.tool()
def delete_task(title: str) -> str:
    """Delete a task."""
    if title not in tasks:
        raise ToolError(f"There is no task {title!r}.")
    tasks.remove(title)
    return f"Deleted {title}."


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_tasks() -> str:
    """List the tasks."""
    return "\n".join(tasks)


if __name__ == "__main__":
    mcp.run()
