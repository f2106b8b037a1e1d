from pathlib import Path

from labkit.connection.listing import all_tools
from labkit.course.lessons.document_checks import (
    READ,
    check_editing,
    check_reading,
    find_documents,
    written_documents,
)
from labkit.course.trial import Trial, brief, expect, expect_success, word


async def read_doc_contents(trial: Trial, file: Path) -> None:
    """A model can find this tool, call it, and understand it when it fails."""
    client = await trial.start(file)
    await check_reading(trial, client, file)
    tool = await trial.tool(client, READ, ["doc_id"])
    expect(tool.description, "It works, but has no description for the model. Add a docstring.")
    doc_id = tool.input_schema["properties"]["doc_id"]
    expect(doc_id.get("description"), "It works, but `doc_id` has no description. Use `Field`.")


async def edit_document(trial: Trial, file: Path) -> None:
    """It makes exactly the edit that was asked for, or says why not and changes nothing."""
    client = await trial.start(file)
    await check_editing(trial, client, await find_documents(trial, client, file))


async def search_documents(trial: Trial, file: Path) -> None:
    """Your tool searches, and its schema tells the model that `limit` is optional."""
    client = await trial.start(file)
    trial.tried = "Listed your server's tools."
    tools = [t for t in await all_tools(client) if "query" in t.input_schema.get("properties", {})]
    expect(tools, "None of them takes `query`. Is `@mcp.tool()` above your function?")
    tool = await trial.tool(client, tools[0].name, ["query", "limit"])
    expect(tool.description, "It has no description for the model. Add a docstring.")
    required = tool.input_schema.get("required", [])
    expect("limit" not in required, "Its schema requires `limit`. What makes a parameter optional?")
    docs = written_documents(file)
    expect(docs, "Keep the documents in a dict in this file, so that the check can see them.")
    searches = [(text.split()[-1].swapcase(), 99) for text in docs.values() if text.split()]
    for query, limit in [*searches, ("e", 99), ("e", 1), (word(), 99)]:
        trial.tried = f"Called `{tool.name}` with `query={query!r}` and `limit={limit}`."
        text = expect_success(await client.call_tool(tool.name, {"query": query, "limit": limit}))
        matches = [doc_id for doc_id in docs if query.lower() in docs[doc_id].lower()]
        got = [d for d in docs if d in text and not any(d in o != d and o in text for o in docs)]
        expect(len(got) <= limit, f"It returned {len(got)} ids, which is more than the limit.")
        expect(
            set(got) <= set(matches) and len(got) == min(limit, len(matches)),
            f"It returned {brief(text)}. Ignoring letter case, the matches are {brief(matches)}.",
        )
