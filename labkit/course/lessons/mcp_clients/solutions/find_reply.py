def find_reply(messages, request_id):
    for message in messages:
        # A notification has no id. A request has the id too, but it also has a method.
        if message.get("id") == request_id and "method" not in message:
            return message
    return None
