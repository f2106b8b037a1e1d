def to_claude_tools(tools):
    return [
        {
            "name": tool.name,
            "description": tool.description or "",  # MCP allows None, and the API does not
            "input_schema": tool.input_schema,
        }
        for tool in tools
    ]
