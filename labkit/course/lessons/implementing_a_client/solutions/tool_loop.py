async def run_loop(model, client, tools, messages):
    for _ in range(10):  # every round costs money, so there is a limit
        reply = await model.client.messages.create(
            model=model.name, max_tokens=2000, tools=tools, messages=messages
        )
        messages.append(reply.to_param())
        if reply.stop_reason != "tool_use":
            return "\n".join(block.text for block in reply.content if block.type == "text")
        results = []
        for block in reply.content:
            if block.type == "tool_use":
                result = await client.call_tool(block.name, block.input)
                text = "\n".join(item.text for item in result.content if item.type == "text")
                results.append(
                    {
                        "type": "tool_result",
                        "tool_use_id": block.id,
                        "content": text,
                        "is_error": result.is_error,  # a failure is news for the model too
                    }
                )
        messages.append({"role": "user", "content": results})  # all of them, in one message
    return "Stopped after 10 rounds."
