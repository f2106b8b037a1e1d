async def chat_turn(model, messages, text):
    raise NotImplementedError
