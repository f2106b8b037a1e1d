"""Each function checks one exercise. Its docstring is what the learner reads on passing."""

import random
from typing import Any

from labkit.course.lessons.schema_checks import expect_schema
from labkit.course.trial import Trial, brief, expect, word


async def write_schema(trial: Trial, tool: Any) -> None:
    """A model could call `list_issues` from this. Now imagine writing a hundred more."""
    expect(isinstance(tool, dict), f"A tool definition is a dict, not {brief(tool)}.")
    for key in ("name", "description", "input_schema"):
        expect(tool.get(key), f"The definition has no `{key}`. Compare it with `get_repo_tool`.")
    expect(tool["name"] == "list_issues", f"Its name is {brief(tool['name'])}, not `list_issues`.")
    repo, limit = f"{word()}/{word()}", random.randint(1, 9)
    expect_schema(
        trial,
        tool["input_schema"],
        accepts=[{"repo": repo, "limit": limit}, {"repo": repo}],
        rejects=[
            ({"limit": limit}, "What does `required` list?"),
            ({"repo": limit}, "What is the type of `repo`?"),
            ({"repo": repo, "limit": limit + 0.5}, "`limit` is a whole number."),
        ],
    )


async def first_call(trial: Trial, read_document: Any) -> None:
    """Your function read documents that it had never seen, from another process."""
    client, docs = await trial.start_documents()
    for doc_id, text in docs.items():
        trial.tried = f"Called your function for `{doc_id}`, on a server with other documents."
        got = await trial.call(read_document, client, doc_id)
        expect(isinstance(got, str), f"It returned {brief(got)}. Return only the text, as a str.")
        expect(got == text, f"It returned {brief(got)}, but that document says {brief(text)}.")
