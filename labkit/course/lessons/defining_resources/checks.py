from pathlib import Path

from mcp import types

from labkit.course.lessons.document_checks import check_index, check_template, written_documents
from labkit.course.trial import Trial, brief, expect, expect_result, outcome_of, word


def _ids(file: Path) -> list[str]:
    ids = list(written_documents(file))
    expect(ids, "Keep the documents in a dict in this file, so that the check can see them.")
    return ids


async def list_resource(trial: Trial, file: Path) -> None:
    """A host can now find out which documents there are, with no model involved."""
    await check_index(trial, await trial.start(file), file)


async def document_template(trial: Trial, file: Path) -> None:
    """One function now serves a URI for every document."""
    await check_template(trial, await trial.start(file), file, _ids(file))


async def complete_ids(trial: Trial, file: Path) -> None:
    """A host can now offer the ids while the user types."""
    client = await trial.start(file)
    ids, ref = _ids(file), types.ResourceTemplateReference(uri="docs://sizes/{doc_id}")
    for typed in ["", *(doc_id[:3] for doc_id in ids), ids[0][1:], word()]:
        trial.tried = f"Asked your server to complete {brief(typed)}."
        request = client.complete(ref, {"name": "doc_id", "value": typed})
        got = expect_result(await outcome_of(request)).completion.values
        expected = [doc_id for doc_id in ids if doc_id.startswith(typed)]
        expect(set(expected) <= set(got), f"It offered {got}, but should offer {expected}.")
        strays = [value for value in got if not value.lower().startswith(typed.lower())]
        expect(not strays, f"It offered {strays}, which do not start with that.")
