from mcp.server import MCPServer

mcp = MCPServer("Shopping")
items: list[str] = []


@mcp.resource("shop://list", mime_type="application/json")  # the application decides
def shopping_list() -> list[str]:
    """The list, which the app always shows in its sidebar."""
    return items


@mcp.tool()  # the model decides
def add_item(name: str) -> str:
    """Add an item, when the conversation shows that one is needed."""
    items.append(name)
    return f"Added {name}."


@mcp.tool()  # it only reads, but the model still decides
def is_listed(name: str) -> bool:
    """Look an item up, when that would help to answer a question."""
    return name in items


@mcp.prompt()  # the user decides
def plan_meals(days: str) -> str:
    """Start a meal plan, from the app's menu."""
    return f"Plan dinners for {days} days, and add what is missing to my list."


if __name__ == "__main__":
    mcp.run()
