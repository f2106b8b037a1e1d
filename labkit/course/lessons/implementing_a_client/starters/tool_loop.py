async def run_loop(model, client, tools, messages):
    raise NotImplementedError
