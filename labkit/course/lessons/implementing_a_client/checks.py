import contextlib
import sys
from typing import Any

from mcp import types

from labkit.connection.listing import all_tools
from labkit.course.recording import recording_model
from labkit.course.trial import FIXTURES, Trial, brief, expect, text_of, word
from labkit.host.convert import tool_definition
from labkit.host.practice.situation import read_situation
from labkit.host.steps import Json


async def mcp_client(trial: Trial, client_class: Any) -> None:
    """Your client starts a server, follows every page, calls a tool and cleans up."""
    names, farewell = [word(), word(), word()], trial.folder() / "ended"
    arguments = [str(FIXTURES / "paged_tools.py"), str(farewell), *names]
    trial.tried = "Opened your client with `async with`."
    async with client_class(sys.executable, arguments) as client:
        trial.tried = "Called `list_tools` on a server that has three tools, one on each page."
        tools = await trial.call(client.list_tools)
        expect(isinstance(tools, list), f"It returned {brief(tools)}. Return a list of the tools.")
        got = [getattr(tool, "name", None) for tool in tools]
        expect(None not in got, f"The list holds {brief(tools)}, which are not tools.")
        expect(got != names[:1], "It found only the first. Which `next_cursor` means the end?")
        expect(got == names, f"It found {got}, not {names}.")
        value = word()
        trial.tried = f"Called `call_tool` for `{names[0]}`."
        result = await trial.call(client.call_tool, names[0], {"value": value})
        is_result = isinstance(result, types.CallToolResult)
        expect(is_result, f"It returned {brief(result)}. Return the SDK's result as it is.")
        echoed = text_of(result)
        expect(names[0] in echoed and value in echoed, f"The server received {brief(echoed)}.")
    trial.tried = "Left the `async with` block."
    expect(farewell.exists(), "The server is still running. What should `__aexit__` do?")


async def convert_tools(trial: Trial, convert: Any) -> None:
    """The model accepts these tools, including one that has no description."""
    tools = [
        types.Tool(name=word(), description=about, input_schema={"type": "object", "title": word()})
        for about in (word(), None)
    ]
    trial.tried = "Converted two tools, one with no description, and offered them to the model."
    converted = await trial.call(convert, list(tools))
    is_list = isinstance(converted, list) and all(isinstance(each, dict) for each in converted)
    expect(is_list and len(converted) == 2, f"Expected a list of two dicts: {brief(converted)}")
    model, _ = recording_model()
    await model.client.messages.create(
        model=model.name,
        max_tokens=99,
        tools=converted,
        messages=[{"role": "user", "content": "Hi"}],
    )
    for tool, got in zip(tools, converted, strict=True):
        expect(got["name"] == tool.name, f"The name `{tool.name}` became `{got['name']}`.")
        expect(got["input_schema"] == tool.input_schema, "The schema must go over unchanged.")
    is_described = str(tools[0].description) in converted[0].get("description", "")
    expect(is_described, "The description was lost, and the model chooses by it.")


async def tool_loop(trial: Trial, run_loop: Any) -> None:
    """Your loop handles no call, parallel calls, a failure and several rounds. It is a host."""
    client, docs = await trial.start_documents()
    tools = [tool_definition(tool, tool.name) for tool in await all_tools(client)]
    first, second, _ = docs

    async def ask(question: str, needs: str) -> tuple[str, list[Json]]:
        model, requests = recording_model()
        messages: list[Json] = [{"role": "user", "content": question}]
        trial.tried = f"Asked `{question}`, which needs {needs}."
        answer = await trial.call(run_loop, model, client, tools, messages)
        expect(requests, "No request reached the model. Use the `model` that you are given.")
        expect(all(r.get("tools") for r in requests), "A request went without `tools=tools`.")
        expect(isinstance(answer, str), f"It returned {brief(answer)}. Return the final text.")
        return answer, requests

    answer, _ = await ask("What is 20+22?", "no tool")
    expect("42" in answer, f"It returned {brief(answer)}, not the model's answer.")

    answer, requests = await ask(f"What is in {first}?", "one tool call")
    expect(len(requests) > 1, "The model asked for a tool, but was never sent the result.")
    expect(docs[first] in answer, f"It returned {brief(answer)}. Did the tool's text get through?")

    _, requests = await ask(f"Compare {second} and {word()}.md", "two calls at once; one fails")
    failed = [outcome.failed for outcome in read_situation(requests[-1]).outcomes]
    expect(sorted(failed) == [False, True], "The model was not told which failed. Set `is_error`.")

    await ask(f"Rewrite {first} as Markdown.", "a read, and then an edit")
    text = text_of(await client.call_tool("read_doc_contents", {"doc_id": first}))
    expect(text != docs[first], "The edit never ran. Go on until the model stops asking for tools.")

    model, requests = recording_model(never_satisfied=True)
    trial.tried = "Ran your loop with a model that never stops asking for tools."
    question = {"role": "user", "content": f"What is in {second}?"}
    with contextlib.suppress(Exception):  # raising an error is a fair way to give up
        await trial.call(run_loop, model, client, tools, [question])
    expect(len(requests) <= 12, "It went on past ten rounds, and each one would cost money.")
