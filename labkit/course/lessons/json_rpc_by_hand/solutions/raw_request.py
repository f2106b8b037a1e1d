import json


def request(process, message):
    process.stdin.write(json.dumps(message) + "\n")  # the line end is what ends a message
    process.stdin.flush()
    for line in process.stdout:
        reply = json.loads(line)
        if reply.get("id") == message["id"] and "method" not in reply:
            return reply
    raise EOFError("The server closed its stdout.")
