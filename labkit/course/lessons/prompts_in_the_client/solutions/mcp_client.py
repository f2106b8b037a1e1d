import base64
import json
import sys
from urllib.parse import quote

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import BlobResourceContents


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


def to_claude_tools(tools):
    return [
        {
            "name": tool.name,
            "description": tool.description or "",  # MCP allows None, and the API does not
            "input_schema": tool.input_schema,
        }
        for tool in tools
    ]


async def run_loop(model, client, tools, messages):
    for _ in range(10):  # every round costs money, so there is a limit
        reply = await model.client.messages.create(
            model=model.name, max_tokens=2000, tools=tools, messages=messages
        )
        messages.append(reply.to_param())
        if reply.stop_reason != "tool_use":
            return "\n".join(block.text for block in reply.content if block.type == "text")
        results = []
        for block in reply.content:
            if block.type == "tool_use":
                result = await client.call_tool(block.name, block.input)
                text = "\n".join(item.text for item in result.content if item.type == "text")
                results.append(
                    {
                        "type": "tool_result",
                        "tool_use_id": block.id,
                        "content": text,
                        "is_error": result.is_error,  # a failure is news for the model too
                    }
                )
        messages.append({"role": "user", "content": results})  # all of them, in one message
    return "Stopped after 10 rounds."


async def read_resource(client, uri):
    result = await client.read_resource(uri)
    values = []
    for item in result.contents:  # usually one, but a server may send several
        if isinstance(item, BlobResourceContents):
            values.append(base64.b64decode(item.blob))
        elif item.mime_type == "application/json":  # plain text can look like JSON too
            values.append(json.loads(item.text))
        else:
            values.append(item.text)
    return values


def find_mentions(text, doc_ids):
    found = []
    # Longest first, so that @plan.md.bak is used up before plan.md is looked for.
    for doc_id in sorted(doc_ids, key=len, reverse=True):
        if f"@{doc_id}" in text:
            found.append(doc_id)
            text = text.replace(f"@{doc_id}", " ")
    return found


async def attach(client, question, doc_ids):
    parts = []
    for doc_id in doc_ids:
        # Unencoded, a / in the id would not match the template.
        result = await client.read_resource("docs://documents/" + quote(doc_id, safe=""))
        parts.append(f'<document id="{doc_id}">\n{result.contents[0].text}\n</document>')
    return "\n".join([*parts, question])


async def expand_command(client, text):
    name, _, value = text[1:].partition(" ")  # only the first space: the value may hold more
    prompts = {prompt.name: prompt for prompt in (await client.list_prompts()).prompts}
    if name not in prompts:
        raise ValueError(f"There is no command /{name}. Try one of: {', '.join(prompts)}")
    # The server says what its argument is called, so this works for any server.
    arguments = {argument.name: value.strip() for argument in (prompts[name].arguments or [])[:1]}
    result = await client.get_prompt(name, arguments)
    return [{"role": message.role, "content": message.content.text} for message in result.messages]
