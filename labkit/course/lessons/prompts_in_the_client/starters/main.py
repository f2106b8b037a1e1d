import asyncio
import sys
from pathlib import Path

import mcp_client
from mcp import MCPError

import labkit


async def to_messages(sdk, text):
    """The messages to add to the history for one line that the user typed."""
    raise NotImplementedError


async def main():
    model, messages = labkit.model(), []
    server = str(Path(__file__).with_name("mcp_server.py"))
    async with mcp_client.MCPClient(sys.executable, [server]) as client:
        tools = mcp_client.to_claude_tools(await client.list_tools())
        print(f"Chatting with {model}. An empty line ends the chat.\nYou: ", end="", flush=True)
        while text := sys.stdin.readline().strip():
            try:
                messages += await to_messages(client.sdk, text)
                print(await mcp_client.run_loop(model, client, tools, messages))
            except (ValueError, MCPError) as error:
                print(error)
            print("You: ", end="", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
