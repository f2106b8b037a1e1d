from mcp.types import ElicitResult


async def use_defaults(context, params):
    raise NotImplementedError
