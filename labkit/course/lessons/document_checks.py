"""Checks of a learner's document server, which several lessons share.

The learner may have changed the documents, so these find out what the server holds first.
"""

import ast
import contextlib
import json
import re
from pathlib import Path
from urllib.parse import quote

from mcp import MCPError, types

from labkit.connection.client import Connection
from labkit.connection.listing import all_prompts, all_resources, all_templates
from labkit.course.trial import (
    Trial,
    Wrong,
    brief,
    expect,
    expect_explained_error,
    expect_refusal,
    expect_result,
    expect_success,
    outcome_of,
    text_of,
    word,
)

INDEX = "docs://documents"
READ, EDIT = "read_doc_contents", "edit_document"
_MOST_CANDIDATES = 60


def written_documents(file: Path) -> dict[str, str]:
    """The largest dict of strings that is written out in the file, if there is one."""
    found: list[dict[str, str]] = [{}]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Dict):
            with contextlib.suppress(ValueError, TypeError):
                value = ast.literal_eval(node)
                if all(isinstance(text, str) for text in [*value, *value.values()]):
                    found.append(value)
    return max(found, key=lambda docs: sum(map(len, docs.values())))


async def find_documents(trial: Trial, client: Connection, file: Path) -> dict[str, str]:
    """Try every string that might be an id: those in the file, and those that an error lists."""
    await trial.tool(client, READ, ["doc_id"])
    written, unknown = written_documents(file), f"{word()}.md"
    refusal = text_of(await client.call_tool(READ, {"doc_id": unknown}))
    nodes = ast.walk(ast.parse(file.read_bytes()))
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    listed = [part.strip(" .'\"") for part in re.split(r"[,:\[\]()，、：\n]", refusal)]
    docs: dict[str, str] = {}
    for candidates in (list(written), listed + refusal.split(), strings):
        for doc_id in list(dict.fromkeys(candidates))[:_MOST_CANDIDATES]:
            result = await client.call_tool(READ, {"doc_id": doc_id})
            if not result.is_error and text_of(result) != refusal.replace(unknown, doc_id):
                docs[doc_id] = text_of(result)
        if docs:
            return docs
    for doc_id in written:
        trial.tried = f"Called `{READ}` for `{doc_id}`."
        text = expect_success(await client.call_tool(READ, {"doc_id": doc_id}))
        raise Wrong(f"It returned {brief(text)}, as it does for any id. Does it look in `docs`?")
    raise Wrong("Found no document to read. The error for an unknown id should list the real ids.")


async def check_reading(trial: Trial, client: Connection, file: Path) -> dict[str, str]:
    docs, written = await find_documents(trial, client, file), written_documents(file)
    for doc_id in written if written.keys() & docs.keys() else ():
        trial.tried = f"Called `{READ}` for `{doc_id}`."
        text = expect_success(await client.call_tool(READ, {"doc_id": doc_id}))
        expect(written[doc_id].strip() in text, f"It returned {brief(text)}, not that document.")
    unknown = f"{word()}.md"
    trial.tried = f"Called `{READ}` for `{unknown}`, which does not exist."
    result = await client.call_tool(READ, {"doc_id": unknown})
    expect_explained_error(result, READ, "A model would take that for the document's text.")
    return docs


async def check_editing(trial: Trial, client: Connection, docs: dict[str, str]) -> None:
    await trial.tool(client, EDIT, ["doc_id", "old_str", "new_str"])
    doc_id = max(docs, key=lambda name: len(docs[name]))

    async def edit(old: str, new: str, target: str = doc_id) -> types.CallToolResult:
        return await client.call_tool(EDIT, {"doc_id": target, "old_str": old, "new_str": new})

    async def read() -> str:
        return expect_success(await client.call_tool(READ, {"doc_id": doc_id}))

    twin, text = word(), docs[doc_id]
    parts = [part for part in reversed(text.split()) if text.find(part) == text.rfind(part)]
    old, new = (parts or [text])[0], f"{twin} {word()} {twin}"
    trial.tried = f"Called `{EDIT}` to replace {brief(old)} in `{doc_id}`, then read it back."
    confirmation = expect_success(await edit(old, new))
    expected, after = text.replace(old, new), await read()
    expect(after != text, "The text has not changed. Is the new text stored in `docs`?")
    expect(after == expected, f"It reads {brief(after)}, but should read {brief(expected)}.")
    expect(confirmation.strip(), "It worked, but the result is empty. Return a confirmation.")

    believed = "A model would believe that the edit happened. What should it be told?"
    for old, description, if_success in [
        (word(), f"that is not in `{doc_id}`", believed),
        (twin, f"that is in `{doc_id}` twice", "Which of the two did the model mean?"),
        ("", "that is empty", "An empty string matches between every two characters."),
    ]:
        trial.tried = f"Called `{EDIT}` with an `old_str` {description}."
        expect_explained_error(await edit(old, word()), EDIT, if_success)
        expect(await read() == expected, "It reported an error, but changed the text anyway.")
    trial.tried = f"Called `{EDIT}` for a document that does not exist."
    expect_explained_error(await edit(twin, word(), f"{word()}.md"), EDIT, believed)


async def check_index(trial: Trial, client: Connection, file: Path) -> list[str]:
    trial.tried = "Listed your server's resources."
    uris = [resource.uri for resource in await all_resources(client)]
    expect(INDEX in uris, f"There is no `{INDEX}`; the list is {brief(uris)}.")
    trial.tried = f"Read `{INDEX}`."
    result = expect_result(await outcome_of(client.read_resource(INDEX)))
    try:
        ids = json.loads(text := text_of(result))
    except ValueError:
        raise Wrong(f"{brief(text)} is not JSON. Return a list; the SDK serialises it.") from None
    is_list = isinstance(ids, list) and ids and all(isinstance(each, str) for each in ids)
    expect(is_list, f"It should be a list of ids, but is {brief(ids)}.")
    if written := written_documents(file):
        expect(set(written) <= set(ids), f"It lists {brief(ids)}, not {brief(list(written))}.")
    mime_type = result.contents[0].mime_type
    expect(
        mime_type == "application/json",
        f"Its MIME type is `{mime_type}`, so a client would not know to parse it as JSON.",
    )
    return list(ids)


async def check_template(trial: Trial, client: Connection, file: Path, ids: list[str]) -> str:
    trial.tried = "Listed your server's resource templates."
    templates = [template.uri_template for template in await all_templates(client)]
    ours = [each for each in templates if re.fullmatch(rf"{INDEX}/\{{\+?\w+\}}", each)]
    expect(ours, f"There is no `{INDEX}/{{doc_id}}`; the list is {brief(templates)}.")
    written = written_documents(file)
    for doc_id in ids[:_MOST_CANDIDATES]:
        uri = f"{INDEX}/{quote(doc_id, safe='')}"
        trial.tried = f"Read `{uri}`."
        result = expect_result(await outcome_of(client.read_resource(uri)))
        text, mime_type = text_of(result), result.contents[0].mime_type or ""
        expect(written.get(doc_id, "").strip() in text, f"{brief(text)} is not that document.")
        expect(mime_type.startswith("text/"), f"It is text, but its MIME type is `{mime_type}`.")
    uri = f"{INDEX}/{word()}.md"
    trial.tried = f"Read `{uri}`, which does not exist."
    outcome = await outcome_of(client.read_resource(uri))
    expect_refusal(outcome, "A host would attach the reply as if it were the document.")
    return ours[0]


def prompt_text(outcome: types.GetPromptResult | MCPError) -> str:
    messages = expect_result(outcome).messages
    expect(
        messages and messages[-1].role == "user",
        "The last message must be the user's, or the model has nothing to answer.",
    )
    return "\n".join(message.content.model_dump_json() for message in messages)


async def check_format(trial: Trial, client: Connection, ids: list[str]) -> None:
    trial.tried = "Listed your server's prompts."
    prompts = {prompt.name: prompt for prompt in await all_prompts(client)}
    expect("format" in prompts, f"There is no `format`; the list is {brief(list(prompts))}.")
    taken = [argument.name for argument in prompts["format"].arguments or []]
    expect("doc_id" in taken, f"`format` takes {taken}, but must take `doc_id`.")
    for doc_id in ids[:3]:
        trial.tried = f"Got the prompt `format` for `{doc_id}`."
        text = prompt_text(await outcome_of(client.get_prompt("format", {"doc_id": doc_id})))
        expect(doc_id in text, "It does not name that document. Is it an f-string?")
        expect("markdown" in text.lower(), "It never says Markdown.")
        expect(EDIT in text, f"It never names `{EDIT}`, so the model may not save its work.")
    trial.tried = "Got the prompt `format` for a document that does not exist."
    outcome = await outcome_of(client.get_prompt("format", {"doc_id": f"{word()}.md"}))
    expect_refusal(outcome, "The user would pay for a model request to find out about a typo.")
