from pathlib import Path

from labkit.connection.listing import all_prompts
from labkit.course.lessons.document_checks import check_format, prompt_text, written_documents
from labkit.course.trial import Trial, expect, outcome_of, word


async def format_prompt(trial: Trial, file: Path) -> None:
    """Your prompt names the document, the format and the tool, and it refuses a wrong id."""
    client = await trial.start(file)
    ids = list(written_documents(file))
    expect(ids, "Keep the documents in a dict in this file, so that the check can see them.")
    await check_format(trial, client, ids)


async def own_prompt(trial: Trial, file: Path) -> None:
    """A host can list your prompt, and both arguments reach the model."""
    client = await trial.start(file)
    trial.tried = "Listed your server's prompts."
    prompts = await all_prompts(client)
    expect(prompts, "There are none. Is `@mcp.prompt()` above your function?")
    prompt = max(prompts, key=lambda each: len(each.arguments or []))
    values = {argument.name: word() for argument in prompt.arguments or []}
    has_both = "doc_id" in values and len(values) > 1
    expect(has_both, f"`{prompt.name}` takes {list(values)}. It needs `doc_id` and one more.")
    expect(prompt.description, f"`{prompt.name}` has no description for the menu. Add a docstring.")
    values["doc_id"] = next(iter(written_documents(file)), f"{word()}.md")
    trial.tried = f"Got the prompt `{prompt.name}` with `{values}`."
    text = prompt_text(await outcome_of(client.get_prompt(prompt.name, values)))
    for name, value in values.items():
        expect(value.lower() in text.lower(), f"The value of `{name}` is not in its text.")
