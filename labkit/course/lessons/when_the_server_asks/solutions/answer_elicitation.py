from mcp.types import ElicitResult


async def use_defaults(context, params):
    fields = params.requested_schema["properties"]
    if any("default" not in schema for schema in fields.values()):
        return ElicitResult(action="decline")  # never invent an answer for the user
    defaults = {name: schema["default"] for name, schema in fields.items()}
    return ElicitResult(action="accept", content=defaults)
