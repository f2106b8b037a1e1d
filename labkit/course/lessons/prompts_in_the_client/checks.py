import asyncio
import subprocess
import sys
from pathlib import Path
from typing import Any

from mcp import MCPError
from mcp.client.stdio import get_default_environment

from labkit.connection.tracebacks import find_crash
from labkit.course.lessons import document_checks as server
from labkit.course.recording import recording_model
from labkit.course.trial import Trial, Wrong, brief, expect, outcome_of, word

_CONTROLLED = {
    "A": ("resource", "No model is involved when the sidebar is drawn."),
    "B": ("tool", "It only reads, but who decides that it is needed?"),
    "C": ("prompt", "Who picks it, and what does it hold?"),
    "D": ("resource", "It happens every time. Does the model or the user decide that?"),
}


async def slash_dispatch(trial: Trial, expand: Any) -> None:
    """Your dispatcher works for prompts that it has never heard of."""
    client, docs = await trial.start_documents()
    doc_id, topic = next(iter(docs)), f"{word()} {word()}"
    for text, value, roles in [
        (f"/format {doc_id}", doc_id, ["user"]),
        (f"/tutor {topic}", topic, ["user", "assistant", "user"]),
    ]:
        trial.tried = f"Expanded `{text}`, on a server that has prompts of its own."
        messages = await trial.call(expand, client, text)
        is_list = isinstance(messages, list) and all(isinstance(m, dict) for m in messages)
        expect(is_list, f"It returned {brief(messages)}. Return a list of dicts.")
        got = [message.get("role") for message in messages]
        expect(got == roles, f"Your messages have the roles {got}, and the prompt's have {roles}.")
        model, requests = recording_model()
        await model.client.messages.create(model=model.name, max_tokens=99, messages=messages)
        expect(value in str(requests), f"`{value}` did not reach the prompt: {brief(messages)}")
        expect(text not in str(requests), "The model was sent the command, not the prompt's text.")
    trial.tried = f"Expanded `/{(unknown := word())} {doc_id}`, which is not a command."
    try:
        got = await trial.call(expand, client, f"/{unknown} {doc_id}")
    except (ValueError, MCPError):
        return
    raise Wrong(f"It returned {brief(got)}. Raise `ValueError`, so that nothing is sent.")


async def who_controls(trial: Trial, primitives: Any) -> None:
    """The model controls tools, the application resources, and the user prompts."""
    expect(isinstance(primitives, dict), "Give a dict from each letter to a primitive.")
    if all(answer is ... for answer in primitives.values()):
        raise NotImplementedError("Put your answers in place of each `...`.")
    for letter, (right, question) in _CONTROLLED.items():
        answer = str(primitives.get(letter)).strip().lower().removesuffix("s")
        is_primitive = answer in ("tool", "resource", "prompt")
        expect(is_primitive, f'For {letter}, answer "tool", "resource" or "prompt".')
        expect(answer == right, f"{letter} is not a {answer}. {question}")


async def chatbot(trial: Trial, main: Path) -> None:
    """Your three files are a working MCP server, client and host. Run them in a terminal."""
    file = main.with_name("mcp_server.py")
    trial.tried = "Started mcp_server.py."
    client = await trial.start(file)
    docs = await server.check_reading(trial, client, file)
    ids = await server.check_index(trial, client, file)
    await server.check_template(trial, client, file, ids)
    await server.check_format(trial, client, ids)
    await server.check_editing(trial, client, docs)

    # The prompt's wording is the learner's own, so its refusal is the sign that it was asked.
    doc_id, unknown = ids[0], f"{word()}.md"
    refusal = str(await outcome_of(client.get_prompt("format", {"doc_id": unknown})))
    lines = [f'Read the document "{doc_id}"', f"Show @{doc_id}"]
    lines += [f"/format {unknown}", f"/format {doc_id}"]
    trial.tried = f"Ran {main.name} and typed these lines: {lines}."
    output = await asyncio.to_thread(_run, main, lines)
    expect(
        "`read_doc_contents`" in output,
        "The first line got no tool call. Is its answer printed, and was nothing attached to it?",
    )
    expect(f"From {doc_id}:" in output, "The @ mention attached nothing.")
    expect(refusal in output, "The / command never reached the server's prompt.")


def _run(main: Path, lines: list[str]) -> str:
    env = get_default_environment() | {"LABKIT_MODEL": "practice", "PYTHONUTF8": "1"}
    try:
        ended = subprocess.run(
            [sys.executable, main.resolve()],
            input="\n".join(lines) + "\n",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=env,
            timeout=16,
        )
    except subprocess.TimeoutExpired:
        raise Wrong("It did not end when its input did.") from None
    expect(
        ended.returncode == 0,
        f"It crashed:\n{find_crash(ended.stderr) or ended.stderr[-500:]}\n"
        "If that line has passed a check before, look at what `to_messages` passes and returns.",
    )
    return ended.stdout
