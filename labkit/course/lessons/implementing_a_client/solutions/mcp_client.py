import sys

from mcp import Client, StdioServerParameters, stdio_client


class MCPClient:
    def __init__(self, command, args):
        server = StdioServerParameters(command=command, args=args)
        transport = stdio_client(server, errlog=sys.__stderr__)
        self.sdk = Client(transport, read_timeout_seconds=30)

    async def __aenter__(self):
        await self.sdk.__aenter__()  # starts the server
        return self

    async def __aexit__(self, *error):
        # Passing the error on would only get it back wrapped in an ExceptionGroup.
        await self.sdk.__aexit__(None, None, None)  # stops the server

    async def list_tools(self):
        tools, cursor = [], None
        while True:
            page = await self.sdk.list_tools(cursor=cursor)
            tools += page.tools
            cursor = page.next_cursor
            if cursor is None:  # an empty string is still a cursor
                return tools

    async def call_tool(self, name, arguments):
        return await self.sdk.call_tool(name, arguments)
