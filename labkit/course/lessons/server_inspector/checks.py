from functools import partial
from pathlib import Path
from typing import Any

from labkit.connection.client import Connection
from labkit.course.lessons.document_checks import check_editing, check_reading, find_documents
from labkit.course.trial import Trial, Wrong, brief, expect, expect_success, word


async def bug_hunt(trial: Trial, file: Path) -> None:
    """All three bugs are gone, and it took no model to find them."""
    client = await trial.start(file)
    docs = await find_documents(trial, client, file)
    problems = []
    for test in (
        partial(check_reading, trial, client, file),
        partial(_check_counting, trial, client, docs),
        partial(check_editing, trial, client, docs),
    ):
        try:
            await test()
        except Wrong as wrong:
            problems.append(f"{trial.tried} {wrong}")
    trial.tried = f"{3 - len(problems)} of the 3 tools work."
    expect(not problems, "".join(problems[:1]))


async def _check_counting(trial: Trial, client: Connection, docs: dict[str, str]) -> None:
    await trial.tool(client, "count_words", ["doc_id"])
    for doc_id, text in docs.items():
        trial.tried = f"Called `count_words` for `{doc_id}`."
        got = expect_success(await client.call_tool("count_words", {"doc_id": doc_id}))
        expect(str(len(text.split())) in got, f"It says {brief(got)}, not {len(text.split())}.")


async def smoke_test(trial: Trial, edit_works: Any) -> None:
    """Your test passes a good server, and catches one that only claims to edit."""
    client, docs = await trial.start_documents()
    trial.tried = "Ran your test on a good server, with documents that you have not seen."
    got = await trial.call(edit_works, client, next(iter(docs)))
    expect(got is True, f"It returned {brief(got)}, not True. Is your `old_str` in that document?")
    client, docs = await trial.start_documents("--forgetful")
    trial.tried = "Ran your test on a server that reports success but loses every edit."
    got = await trial.call(edit_works, client, next(iter(docs)))
    expect(got is False, f"It returned {brief(got)}, not False. Does it read the document back?")


async def quiet_stdout(trial: Trial, file: Path) -> None:
    """The message goes to stderr now, where it does no harm and you can still read it."""
    trial.tried = "Started your server."
    client = await trial.start(file)
    expect(client.stderr.strip(), "It starts, but its stderr is empty. Move the message there.")
    await trial.tool(client, "shout", ["text"])
    trial.tried = f"Called `shout` with {brief(text := word())}."
    got = expect_success(await client.call_tool("shout", {"text": text}))
    expect(got == text.upper(), f"It returned {brief(got)}.")
