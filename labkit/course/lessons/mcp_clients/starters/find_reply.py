def find_reply(messages, request_id):
    raise NotImplementedError
