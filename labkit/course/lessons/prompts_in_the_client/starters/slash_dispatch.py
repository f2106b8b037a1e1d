async def expand_command(client, text):
    raise NotImplementedError
