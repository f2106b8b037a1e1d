"""Turns the evidence about a failed server into a few lines that name the cause."""

import re
import textwrap
from dataclasses import dataclass

from mcp import MCPError

from labkit.connection.tracebacks import find_crash
from labkit.text import cut

STDOUT_RULE = (
    "Stdout belongs to the protocol: only JSON-RPC messages may go there. "
    "Log to stderr, with print(..., file=sys.stderr) or logging."
)
HTTP_SERVER_LOG = "Uvicorn running on"

# A pattern to look for in the evidence, and the mend. The first that matches is shown.
RULES = [
    (r"wrote this to stdout", STDOUT_RULE),
    (
        r"'mcp' is not a package|partially initialized module 'mcp'|[\\/]mcp\.py['\")]",
        "A file named mcp.py hides the mcp package. Rename it, for example to my_server.py.",
    ),
    (
        r"mcp\.server\.fastmcp|import name 'FastMCP'",
        "This is mcp 1.x code. Write `from mcp.server import MCPServer`, "
        "and MCPServer(...) in place of FastMCP(...).",
    ),
    (
        r"'Server' object has no attribute '((?:list|call|read|get)_\w+)'",
        r"This is mcp 1.x code: the low-level decorators are gone. "
        r"Pass the handler in: Server(name, on_\1=handler). It takes (ctx, params).",
    ),
    (
        r"import name 'McpError'",
        "This is mcp 1.x code. The class is now MCPError: `from mcp import MCPError`.",
    ),
    (
        r"attempted relative import",
        "A relative import works only in a package that is run with -m. "
        'Connect to [sys.executable, "-m", "package.module"], or drop the leading dot.',
    ),
    (
        r"No module named '(\w+)",
        r"Check the spelling of \1, or install it in the environment that runs this notebook.",
    ),
    (
        r"Non-UTF-8 code|'utf-8' codec can't decode.*\(|null bytes|\(unicode error\) 'utf-8'",
        "Python cannot read the file. Save it as UTF-8.",
    ),
    (
        HTTP_SERVER_LOG,
        "It is serving HTTP, not stdio. Call mcp.run() with no transport, "
        "or start the file yourself and connect to its URL.",
    ),
    (
        r"ended without serving",
        "Is mcp.run() missing? A server file must end by calling it.",
    ),
    (
        r"never answered on stdio",
        "Look for input(), an endless loop or slow work before mcp.run(). Stdin belongs to the "
        "protocol. If the server is only slow to start, pass a larger timeout= to connect.",
    ),
    (
        r"did not answer",
        "The request was cancelled. If it only needs longer, pass a larger timeout= to connect. "
        "If later calls time out too, the server is blocked: `await client.restart()`.",
    ),
    (
        r"while it was connected",
        "The call was not sent again. `await client.restart()` starts a fresh server.",
    ),
    (r"HTTP 40[13]", "It wants credentials. Pass them to connect as headers={...}."),
    (r"HTTP 40[45]", "Check the URL's path. Most servers answer at /mcp."),
    (r"could not be reached", "Is the server running, and on that port?"),
]

_PASS_A_REASON_ON = {
    "tools/call": "raise ToolError (from mcp.server.mcpserver.exceptions)",
    "low-level tools/call": "return a CallToolResult with is_error=True",
    "resources/read": "raise ResourceNotFoundError (from mcp.server.mcpserver.exceptions)",
    "prompts/get": "raise MCPError(-32602, text) (from mcp)",
}


@dataclass
class Evidence:
    what_happened: str
    stderr: str = ""


def explain(evidence: Evidence) -> str:
    """What happened, what the server said, and the mend if a rule fits."""
    crash = find_crash(evidence.stderr)
    # A traceback that later output has followed was survived, so it is not the cause.
    if crash and crash.error.split(":")[0] not in "".join(evidence.stderr.splitlines()[-12:]):
        crash = None
    said = str(crash) if crash else "\n".join(evidence.stderr.strip().splitlines()[-8:])
    parts = [evidence.what_happened]
    if said:
        heading = "" if crash else "Its last lines on stderr:\n"
        parts.append(heading + textwrap.indent(cut(said, 1500), "  "))
    for pattern, mend in RULES:
        if found := re.search(pattern, f"{evidence.what_happened}\n{said}"):
            parts.append(found.expand(mend))
            break
    return "\n".join(parts)


def advice_for(error: MCPError) -> list[str]:
    """The mend for a refusal whose own words do not give one."""
    if "no back-channel" not in error.error.message:
        return []
    return [
        "This is how mcp 1.x code asks the client, and it needs the older protocol. Connect with "
        'protocol="legacy", or use a Resolve parameter, which works in both.'
    ]


def hidden_exception(method: str, stderr: str, has_result: bool) -> str | None:
    """The SDK keeps an unexpected exception from the client. It is on stderr, though."""
    crash = find_crash(stderr) if "Traceback" in stderr else None
    if crash is None or method not in _PASS_A_REASON_ON:
        return None
    reader = "The model" if method == "tools/call" else "The client"
    if method == "tools/call" and not has_result:  # MCPServer would have made a result of it
        method = "low-level tools/call"
    return (
        f"{reader} gets only the text above. The server's stderr has the hidden exception:\n"
        f"{textwrap.indent(cut(str(crash), 1500), '  ')}\n"
        f"To pass a reason on, {_PASS_A_REASON_ON[method]}."
    )
