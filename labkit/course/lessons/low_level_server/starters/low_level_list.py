import anyio
from mcp import stdio_server, types
from mcp.server import Server


async def list_tools(ctx, params):
    return types.ListToolsResult(tools=[])


async def main():
    server = Server("Thermometer", on_list_tools=list_tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


anyio.run(main)
