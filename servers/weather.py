"""A server on the SDK's low-level API, with sample weather for five cities."""

import argparse
import logging

import anyio
import uvicorn
from mcp import MCPError, stdio_server, types
from mcp.server import Server

log = logging.getLogger("weather")

SAMPLES = {
    "New York": "7 C, clear",
    "London": "9 C, light rain",
    "Tokyo": "12 C, cloudy",
    "Sydney": "26 C, sunny",
    "Paris": "8 C, fog",
}

GET_WEATHER = types.Tool(
    name="get_weather",
    description=f"Get sample weather, not a real forecast, for one of: {', '.join(SAMPLES)}.",
    input_schema={
        "type": "object",
        "properties": {"city": {"type": "string", "description": "The city's name."}},
        "required": ["city"],
    },
    annotations=types.ToolAnnotations(read_only_hint=True),
)


def reply(text: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)


async def list_tools(ctx: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[GET_WEATHER])


async def call_tool(ctx: object, params: types.CallToolRequestParams) -> types.CallToolResult:
    log.info("%s called with %r", params.name, params.arguments)
    if params.name != GET_WEATHER.name:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}.")
    # At this level the schema is only a promise. Nothing has checked the arguments against it.
    arguments = params.arguments or {}
    if "city" not in arguments:
        return reply('The argument "city" is missing. Send {"city": "Tokyo"}, say.', is_error=True)
    if not isinstance(city := arguments["city"], str):
        return reply(f'"city" must be a string, such as "Tokyo", not {city!r}.', is_error=True)
    for name, weather in SAMPLES.items():
        if name.casefold() == " ".join(city.split()).casefold():
            return reply(f"{name}: {weather} (sample data)")
    return reply(f"There is no weather for {city!r}. Try {', '.join(SAMPLES)}.", is_error=True)


server = Server("Weather", on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_stdio() -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--http", type=int, metavar="PORT", help="serve HTTP; 0 picks a free port")
    parser.add_argument("--log", metavar="FILE", help="log to this file as well as to stderr")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(name)s: %(message)s")
    if options.log:
        log.addHandler(logging.FileHandler(options.log, encoding="utf-8"))
    if options.http is None:
        anyio.run(serve_stdio)
    else:
        uvicorn.run(server.streamable_http_app(), host="127.0.0.1", port=options.http)


if __name__ == "__main__":
    main()
