from mcp.server import MCPServer

mcp = MCPServer("Shopping")
items: list[str] = []


def shopping_list() -> list[str]:
    """The list, which the app always shows in its sidebar."""
    return items


def add_item(name: str) -> str:
    """Add an item, when the conversation shows that one is needed."""
    items.append(name)
    return f"Added {name}."


def is_listed(name: str) -> bool:
    """Look an item up, when that would help to answer a question."""
    return name in items


def plan_meals(days: str) -> str:
    """Start a meal plan, from the app's menu."""
    return f"Plan dinners for {days} days, and add what is missing to my list."


if __name__ == "__main__":
    mcp.run()
