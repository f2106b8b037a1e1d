from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

mcp = MCPServer("Tasks")
tasks: list[str] = []


@mcp.tool()
def manage_tasks(action: str, title: str = "") -> str:
    """Manage tasks."""
    if action == "add":
        tasks.append(title)
    elif action == "delete":
        if title not in tasks:
            raise ToolError(f"There is no task {title!r}.")
        tasks.remove(title)
    return "\n".join(tasks)


if __name__ == "__main__":
    mcp.run()
