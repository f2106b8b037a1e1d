import random
from pathlib import Path

from mcp import MCPError

from labkit.connection.listing import all_tools
from labkit.course.lessons.schema_checks import expect_schema
from labkit.course.trial import (
    Trial,
    Wrong,
    brief,
    expect,
    expect_explained_error,
    expect_result,
    expect_success,
    failure_of,
    outcome_of,
    word,
)
from labkit.host.steps import Json


async def low_level_list(trial: Trial, file: Path) -> None:
    """Your schema says exactly which calls are good."""
    client = await trial.start(file)
    trial.tried = "Listed your server's tools."
    tools = {tool.name: tool for tool in expect_result(await outcome_of(all_tools(client)))}
    expect("convert" in tools, f"There is no `convert`; the list is {list(tools)}.")
    expect(tools["convert"].description, "`convert` has no description for the model.")
    degrees = random.randint(1, 99) + 0.5
    expect_schema(
        trial,
        tools["convert"].input_schema,
        accepts=[{"degrees": degrees, "to": "C"}, {"degrees": -3, "to": "F"}],
        rejects=[
            ({"degrees": word(), "to": "C"}, "What is the type of `degrees`?"),
            ({"degrees": degrees, "to": "K"}, "Which keyword lists the allowed values?"),
            ({"degrees": degrees}, "What does `required` list?"),
            ({"to": "C"}, "What does `required` list?"),
        ],
    )


async def low_level_call(trial: Trial, file: Path) -> None:
    """Every bad call gets an error that a model can act on."""
    client = await trial.start(file)
    fives = random.randint(1, 19)
    good: list[tuple[Json, int]] = [
        ({"degrees": fives * 5, "to": "F"}, fives * 9 + 32),
        ({"degrees": fives * 9 + 32.0, "to": "C"}, fives * 5),
        ({"degrees": 0, "to": "F"}, 32),
    ]
    for arguments, expected in good:
        trial.tried = f"Called `convert` with `{arguments}`."
        result = expect_result(await outcome_of(client.call_tool("convert", arguments)))
        text = expect_success(result)
        expect(str(expected) in text, f"It returned {brief(text)}, not {expected}.")
    for bad in ({"to": "F"}, {"degrees": word(), "to": "F"}, {"degrees": 1, "to": "K"}, None):
        trial.tried = f"Called `convert` with `{bad}`."
        outcome = await outcome_of(client.call_tool("convert", bad))
        if isinstance(outcome, MCPError):
            raise Wrong(f"Return a tool error. This is a protocol error: {failure_of(outcome)}")
        expect_explained_error(outcome, "convert", "A model would take that for the answer.")
