"""Streams one reply from the model, and decides what of it may enter the history."""

from collections.abc import Callable

from anthropic.types import Message

from labkit.host import faults
from labkit.host.models import Model
from labkit.host.steps import Json, Reply

EARLY_ENDS = {
    None: faults.CUT_STREAM,
    "max_tokens": "The reply reached its length limit, so ask for the rest or for less.",
    "refusal": "The model declined to answer, so try other words.",
    "model_context_window_exceeded": "The conversation no longer fits, so start a new chat.",
}


class ModelFault(Exception):
    """A request to the model failed. The text is one plain sentence."""


async def stream_reply(model: Model, reply: Reply, changed: Callable[[], None]) -> Message:
    try:
        async with model.client.messages.stream(**reply.request) as stream:
            started = False
            async for event in stream:
                started = True
                if event.type == "content_block_start" and event.content_block.type == "text":
                    reply.text += "\n\n" if reply.text else ""
                elif event.type == "text":
                    reply.text += event.text
                    changed()
            message = await stream.get_final_message() if started else None
    except Exception as error:  # each provider's credential library has errors of its own
        raise ModelFault(faults.describe(error, model)) from None
    finally:
        reply.finished = True
    if message is None:
        raise ModelFault(faults.NO_STREAM)
    reply.stop_reason = message.stop_reason
    reply.content = _content_to_keep(message)
    return message


def _content_to_keep(message: Message) -> list[Json]:
    """Blocks go back unchanged, thinking included, unless the API would reject them."""
    if message.stop_reason in (None, "refusal"):
        return []
    blocks = [
        block.model_dump(mode="json", exclude_unset=True, exclude={"parsed_output"}, warnings=False)
        for block in message.content
        if block.type != "text" or block.text.strip()
    ]
    if message.stop_reason not in ("tool_use", "pause_turn"):
        # A tool call here is unfinished, and would have no result.
        blocks = [block for block in blocks if block["type"] != "tool_use"]
        while blocks and blocks[-1]["type"] != "text":
            blocks.pop()
    return blocks
