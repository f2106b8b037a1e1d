from typing import Any

from anthropic.types import Message

from labkit.course.recording import recording_model
from labkit.course.trial import Trial, brief, expect, word
from labkit.host.steps import Json


def _reply(*content: Json) -> Message:
    fields = {"id": "msg", "type": "message", "role": "assistant", "model": "practice"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Message.model_validate(fields | {"content": content, "usage": usage})


async def reply_text(trial: Trial, get_text: Any) -> None:
    """Your function finds the text wherever it is in the reply."""
    first, second, thought = word(), word(), word()
    one, two = ({"type": "text", "text": text} for text in (first, second))
    thinking = {"type": "thinking", "thinking": thought, "signature": word()}
    call = {"type": "tool_use", "id": word(), "name": word(), "input": {}}
    for blocks, expected, case in [
        ([one], [first], "one text block"),
        ([thinking, one], [first], "a thinking block, then a text block"),
        ([one, call, two], [first, second], "two text blocks with a tool call between them"),
    ]:
        trial.tried = f"Gave your function a reply with {case}."
        got = await trial.call(get_text, _reply(*blocks))  # type: ignore[misc]
        expect(isinstance(got, str), f"It returned {brief(got)}, which is not a str.")
        is_right = "".join(got.split()) == "".join(expected)
        expect(is_right, f"It returned {brief(got)}, but the text blocks say {brief(expected)}.")


async def chat_turn(trial: Trial, take_turn: Any) -> None:
    """The second request carried the whole first turn, so the model could answer."""
    model, requests = recording_model()
    messages: list[Json] = []
    name = word()
    trial.tried = f"Took one turn, saying `My pump is called {name}.`"
    await trial.call(take_turn, model, messages, f"My pump is called {name}.")
    expect(requests, "No request reached the model. Did you `await` it, on the given `model`?")
    expect(messages, "The list that you were given is still empty. Append to that very list.")
    expect(len(messages) > 1, "The history has your message, but not the model's reply.")
    trial.tried = "Took a second turn with the same list, asking what the pump is called."
    answer = await trial.call(take_turn, model, messages, "What is my pump called?")
    roles = [message["role"] for message in requests[-1]["messages"]]
    expect(
        roles == ["user", "assistant", "user"],
        f"The roles that you sent are {roles}. The model needs the whole history, once.",
    )
    is_answer = isinstance(answer, str) and name in answer
    expect(is_answer, f"You returned {brief(answer)}. Return the reply's text, as a str.")
