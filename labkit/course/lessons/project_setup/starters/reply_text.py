def reply_text(reply):
    raise NotImplementedError
