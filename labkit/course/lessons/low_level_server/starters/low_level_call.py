import anyio
from mcp import stdio_server, types
from mcp.server import Server


def reply(text, is_error=False):
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)


async def list_tools(ctx, params):
    tool = types.Tool(name="convert", input_schema={"type": "object"})
    return types.ListToolsResult(tools=[tool])


async def call_tool(ctx, params):
    degrees, to = params.arguments["degrees"], params.arguments["to"]
    converted = degrees * 9 / 5 + 32 if to == "F" else (degrees - 32) * 5 / 9
    return reply(f"{converted:g} {to}")


async def main():
    server = Server("Thermometer", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


anyio.run(main)
