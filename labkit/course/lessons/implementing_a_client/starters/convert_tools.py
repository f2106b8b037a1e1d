def to_claude_tools(tools):
    raise NotImplementedError
