import json
import random
import subprocess
import sys
import threading
import time
from typing import IO, Any, cast

from mcp.client.stdio import get_default_environment

from labkit.course.trial import MADE_UP_DOCUMENTS, Trial, Wrong, brief, expect, word

PATIENCE = 8.0


def _start(trial: Trial) -> subprocess.Popen[str]:
    """A server with plain pipes. It is killed after a while, which ends any wait for a line."""
    process = subprocess.Popen(
        [sys.executable, MADE_UP_DOCUMENTS, "{}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=get_default_environment(),
        encoding="utf-8",
    )
    trial.cleanup.enter_context(process)
    trial.cleanup.callback(process.kill)
    timer = threading.Timer(PATIENCE, process.kill)
    timer.start()
    trial.cleanup.callback(timer.cancel)
    return process


async def raw_request(trial: Trial, request: Any) -> None:
    """Those few lines are the heart of every MCP client."""
    deadline, process = time.monotonic() + PATIENCE, _start(trial)
    meta: dict[str, Any] = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    for more, case in [({}, "at once"), ({"progressToken": 1}, "after a notification")]:
        phrase, request_id = word(), random.randint(2, 9999)
        params = {"name": "chatter", "arguments": {"phrase": phrase}, "_meta": meta | more}
        message = {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}
        trial.tried = f"Sent request {request_id} to a server that replies {case}."
        try:
            reply = await trial.call(request, process, message)
        finally:
            in_time = time.monotonic() < deadline
            expect(
                in_time, "No reply came. Does the message end with a newline, and is it flushed?"
            )
        expect(isinstance(reply, dict), f"It returned {brief(reply)}. Return the parsed reply.")
        is_reply = reply.get("id") == request_id and phrase in str(reply.get("result"))
        expect(is_reply, f"It returned {brief(reply)}, which is not the reply to that id.")


async def raw_handshake(trial: Trial, handshake: Any) -> None:
    """A real server accepted your handshake."""
    name = word()
    trial.tried = f"Asked for the handshake of a client called `{name}`."
    messages = await trial.call(handshake, name)
    is_pair = isinstance(messages, list | tuple) and [type(m) for m in messages] == [dict, dict]
    expect(is_pair, f"It returned {brief(messages)}. Return a list of two dicts.")
    first, second = messages
    expect(all(m.get("jsonrpc") == "2.0" for m in messages), 'Both need `"jsonrpc": "2.0"`.')
    expect(first.get("method") == "initialize" and "id" in first, "First request `initialize`.")
    expect(second.get("method") == "notifications/initialized", "The second has the wrong method.")
    expect("id" not in second, "The second has an `id`, which makes it a request.")
    expect(name in str(first), "The client's name is not in it.")
    trial.tried = "Sent your `initialize` to a real server."
    process = _start(trial)
    print(json.dumps(first), file=process.stdin, flush=True)
    reply = cast(IO[str], process.stdout).readline()
    if "result" not in json.loads(reply or "{}"):
        raise Wrong(f"It answered {brief(reply)}. Look at the three keys in `params`.")
