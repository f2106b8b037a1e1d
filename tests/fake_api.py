"""A Messages API on loopback, which replies from a script and rejects malformed requests."""

import base64
import json
import struct
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from labkit.host.practice.validation import Rejected, validate


def text(words):
    return {"type": "text", "text": words}


def use(tool, call_id="call", **arguments):
    return {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}


def events(blocks, stop):
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    yield {"type": "message_start", "message": message | {"content": []}}
    for index, block in enumerate(blocks):
        start, deltas = block, []
        if block["type"] == "text":
            start = text("")
            deltas = [{"type": "text_delta", "text": block["text"]}]
        elif block["type"] == "tool_use":
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        elif block["type"] == "thinking":
            start = block | {"thinking": "", "signature": ""}
            deltas = [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block["signature"]},
            ]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    if stop not in ("cut", "hold"):
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
        yield {"type": "message_stop"}


def bedrock_frame(event):
    """Bedrock streams in AWS's binary event format: lengths, headers, payload and checksums."""
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in [(b":message-type", b"event"), (b":event-type", b"chunk")]
    )
    lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


class FakeApi(ThreadingHTTPServer):
    """Each entry of `script` is an HTTP status, or (blocks, stop reason). Then it says "Fine"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.rejections = [], [], []
        self.is_paused = False
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_close(self):
        self.released.set()
        self.shutdown()
        super().server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        api.requests.append({"path": self.path, "headers": self.headers, "body": body})
        step = api.script.pop(0) if api.script else ([text("Fine")], "end_turn")
        try:
            # Only a paused turn may end with the assistant's own message.
            resumed = [{"role": "user", "content": "(go on)"}] * api.is_paused
            validate({"model": "in the path"} | body | {"messages": body["messages"] + resumed})
        except Rejected as reason:
            api.rejections.append(str(reason))
            step = 400
        api.is_paused = not isinstance(step, int) and step[1] == "pause_turn"
        self.send_response(step if isinstance(step, int) else 200)
        self.send_header("x-should-retry", "false")
        self.end_headers()
        if isinstance(step, int):
            error = {"type": "error", "message": f"No, {self.headers['x-api-key']}"}
            self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
            return
        for event in events(*step):
            server_sent = f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
            self.wfile.write(bedrock_frame(event) if "/model/" in self.path else server_sent)
        if step[1] == "hold":
            api.released.wait(30)

    def log_message(self, *arguments):
        pass
