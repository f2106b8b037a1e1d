def call_message(request_id, tool, arguments):
    return {
        "jsonrpc": "2.0",
        "id": request_id,  # without an id it would be a notification, and get no reply
        "method": "tools/call",  # the same for every tool
        "params": {"name": tool, "arguments": arguments},
    }
