def call_message(request_id, tool, arguments):
    raise NotImplementedError
