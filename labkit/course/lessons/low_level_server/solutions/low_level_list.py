import anyio
from mcp import stdio_server, types
from mcp.server import Server


async def list_tools(ctx, params):
    schema = {
        "type": "object",
        "properties": {
            "degrees": {"type": "number", "description": "The temperature to convert."},
            # An enum tells the model the choices before it has to guess.
            "to": {"enum": ["C", "F"], "description": "The scale to convert to."},
        },
        "required": ["degrees", "to"],
    }
    tool = types.Tool(name="convert", description="Convert a temperature.", input_schema=schema)
    return types.ListToolsResult(tools=[tool])


async def main():
    server = Server("Thermometer", on_list_tools=list_tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


anyio.run(main)
