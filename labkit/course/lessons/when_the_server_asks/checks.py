from pathlib import Path
from typing import Any

from mcp import types

from labkit.course.trial import Trial, brief, expect, expect_success, word


async def answer_elicitation(trial: Trial, callback: Any) -> None:
    """Your callback answers what it can, and declines what only a person could answer."""
    asked: list[types.ElicitRequestParams] = []

    async def note_question(context: object, params: types.ElicitRequestParams) -> object:
        asked.append(params)
        return types.ElicitResult(action="cancel")

    client, _ = await trial.start_documents(elicitation_callback=note_question)
    full: dict[str, str | None] = {word(): word(), word(): ""}
    for defaults, action in [(full, "accept"), (full | {word(): None}, "decline")]:
        await client.call_tool("survey", {"defaults": defaults})
        trial.tried = f"Gave your callback a server's form, whose defaults are `{defaults}`."
        got = await trial.call(callback, None, asked[-1])
        expect(isinstance(got, types.ElicitResult), f"Return an `ElicitResult`, not {brief(got)}.")
        expect(got.action == action, f"Its action is `{got.action}`, but should be `{action}`.")
        expect(action != "accept" or got.content == full, f"Its content is {brief(got.content)}.")


async def confirm_delete(trial: Trial, file: Path) -> None:
    """Your tool deletes only when the user has said yes."""
    questions: list[str] = []
    answers: list[types.ElicitResult] = []

    async def answer(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        questions.append(params.message)
        return answers[-1]

    client = await trial.start(file, elicitation_callback=answer)
    await trial.tool(client, "delete_document", ["doc_id"])

    async def ids() -> list[str]:
        return expect_success(await client.call_tool("list_documents", {})).splitlines()

    doc_id = (await ids())[-1]
    for result, description, stays in [
        (types.ElicitResult(action="decline"), "declined", True),
        (types.ElicitResult(action="accept", content={"sure": False}), "said no", True),
        (types.ElicitResult(action="accept", content={"sure": True}), "said yes", False),
    ]:
        answers.append(result)
        trial.tried = f"Called `delete_document` for `{doc_id}`, as a user who {description}."
        await client.call_tool("delete_document", {"doc_id": doc_id})
        expect(questions, "The server asked nothing. Does a parameter have `Resolve(...)`?")
        expect(doc_id in questions[-1], f"{brief(questions[-1])} does not say which document.")
        expect((doc_id in await ids()) == stays, f"It was {'' if stays else 'not '}deleted.")
