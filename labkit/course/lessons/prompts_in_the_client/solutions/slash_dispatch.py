async def expand_command(client, text):
    name, _, value = text[1:].partition(" ")  # only the first space: the value may hold more
    prompts = {prompt.name: prompt for prompt in (await client.list_prompts()).prompts}
    if name not in prompts:
        raise ValueError(f"There is no command /{name}. Try one of: {', '.join(prompts)}")
    # The server says what its argument is called, so this works for any server.
    arguments = {argument.name: value.strip() for argument in (prompts[name].arguments or [])[:1]}
    result = await client.get_prompt(name, arguments)
    return [{"role": message.role, "content": message.content.text} for message in result.messages]
