import asyncio
import sys
from pathlib import Path

import mcp_client
from mcp import MCPError

import labkit


async def to_messages(sdk, text):
    """The messages to add to the history for one line that the user typed."""
    if text.startswith("/"):  # the user chooses a prompt
        return await mcp_client.expand_command(sdk, text)
    [doc_ids] = await mcp_client.read_resource(sdk, "docs://documents")
    mentioned = mcp_client.find_mentions(text, doc_ids)  # the application chooses resources
    return [{"role": "user", "content": await mcp_client.attach(sdk, text, mentioned)}]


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
