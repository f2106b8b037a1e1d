"""From a request on the wire back to the SDK call that makes it."""

from typing import Any

from mcp import Client

from labkit.connection.messages import WireMessage

# The client's method for each request, and the parameters that it takes under the same names.
_CALLS = {
    "tools/call": ("call_tool", ["name", "arguments"]),
    "tools/list": ("list_tools", ["cursor"]),
    "resources/read": ("read_resource", ["uri"]),
    "resources/list": ("list_resources", ["cursor"]),
    "resources/templates/list": ("list_resource_templates", ["cursor"]),
    "prompts/get": ("get_prompt", ["name", "arguments"]),
    "prompts/list": ("list_prompts", ["cursor"]),
    "completion/complete": ("complete", ["ref", "argument"]),
}


def as_python(message: WireMessage) -> str | None:
    if (message.sender, message.kind) != ("client", "request") or message.method not in _CALLS:
        return None
    method, arguments = _call_for(message)
    return f"await client.{method}({', '.join(f'{k}={v!r}' for k, v in arguments.items())})"


async def replay(client: Client, message: WireMessage) -> object:
    method, arguments = _call_for(message)
    return await getattr(client, method)(**arguments)


def _call_for(message: WireMessage) -> tuple[str, dict[str, Any]]:
    method, names = _CALLS[message.method]
    params = message.json.get("params", {})
    arguments = {name: params[name] for name in names if name in params}
    if context := params.get("context", {}).get("arguments"):
        arguments["context_arguments"] = context
    return method, arguments
