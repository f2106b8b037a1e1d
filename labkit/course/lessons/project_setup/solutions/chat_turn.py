async def chat_turn(model, messages, text):
    messages.append({"role": "user", "content": text})
    reply = await model.client.messages.create(model=model.name, max_tokens=1000, messages=messages)
    messages.append(reply.to_param())  # the model remembers nothing, not even its own words
    return "\n".join(block.text for block in reply.content if block.type == "text")
