"""Answers a server's sampling request with the host's model."""

from mcp import types

from labkit.host.conversation import MAX_TOKENS
from labkit.host.models import Model
from labkit.host.replies import ModelFault, stream_reply
from labkit.host.steps import Json, Reply


def request_for(params: types.CreateMessageRequestParams, model: Model) -> Json:
    messages = [
        {"role": message.role, "content": "\n".join(map(_text_of, message.content_as_list))}
        for message in params.messages
    ]
    request = {"model": model.name, "max_tokens": min(params.max_tokens, MAX_TOKENS)}
    system = {"system": params.system_prompt} if params.system_prompt else {}
    return request | system | {"messages": messages}


async def answer(request: Json, model: Model) -> types.CreateMessageResult | types.ErrorData:
    reply = Reply(model.label, request)
    try:
        await stream_reply(model, reply, changed=lambda: None)
    except ModelFault as fault:
        return types.ErrorData(code=types.INTERNAL_ERROR, message=str(fault))
    text = types.TextContent(text=reply.text)
    return types.CreateMessageResult(role="assistant", content=text, model=model.label)


def _text_of(block: types.SamplingMessageContentBlock) -> str:
    return block.text if isinstance(block, types.TextContent) else f"[left out: {block.type}]"
