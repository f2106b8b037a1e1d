from typing import Any

from labkit.course.trial import Trial, brief, expect, word
from labkit.host.practice.situation import read_situation


async def read_resource(trial: Trial, read: Any) -> None:
    """Your function turns JSON, text and bytes into the right Python values."""
    client, docs = await trial.start_documents()
    doc_id, key = next(iter(docs)), word()
    parts = [f'["{key}"]', {key: 1}, b"\xff" + key.encode("ascii")]
    cases: list[tuple[str, list[Any], str]] = [
        (f"docs://documents/{doc_id}", [docs[doc_id]], "one item of plain text"),
        ("docs://documents", [list(docs)], "one item of JSON"),
        (f"parts://{key}", parts, "three items: plain text that looks like JSON, JSON, and a blob"),
    ]
    for uri, expected, case in cases:
        trial.tried = f"Read `{uri}`, which has {case}."
        got = await trial.call(read, client, uri)
        is_list = isinstance(got, list) and len(got) == len(expected)
        expect(is_list, f"It returned {brief(got)}. Return a list with one value for each item.")
        for value, wanted in zip(got, expected, strict=True):
            expect(value == wanted, f"It gave {brief(value)} where {brief(wanted)} is right.")


async def find_mentions(trial: Trial, find: Any) -> None:
    """Your function finds mentions beside punctuation and Chinese, and prefers the longest id."""
    one, two = f"{word()}.md", f"{word()}.pdf"
    for text, expected in [
        (f"@{one} and @{two}", [one, two]),
        (f"What is in @{one}?", [one]),
        (f"請看@{two}的結論", [two]),
        (f"@{one} and @{one} again", [one]),
        (f"{one} and @{word()}", []),
        (f"@{one}.bak", [f"{one}.bak"]),
        (f"@{one}.bak and @{one}", [one, f"{one}.bak"]),
    ]:
        ids = [one, f"{one}.bak", two]
        trial.tried = f"Looked in `{text}`, with the ids {ids}."
        got = await trial.call(find, text, ids)
        is_right = isinstance(got, list | set | tuple) and sorted(got) == sorted(expected)
        expect(is_right, f"It returned {brief(got)}, but the mentions are {expected}.")


async def inject_mentions(trial: Trial, attach: Any) -> None:
    """The model gets the documents with the question, so it needs no tool call."""
    client, docs = await trial.start_documents()
    first, second, with_slash = docs
    for ids in ([first], [first, second], [], [with_slash]):
        question = f"What about {word()}?"
        trial.tried = f"Asked your function to attach {ids}."
        message = await trial.call(attach, client, question, list(ids))
        expect(isinstance(message, str), f"It returned {brief(message)}, which is not a str.")
        seen = read_situation({"messages": [{"role": "user", "content": message}]})
        expect(question in seen.request, f"The question is not in {brief(message)}.")
        expect(
            sorted(seen.attached) == sorted(ids),
            f'It returned {brief(message)}. Each one needs its own `<document id="...">` tag.',
        )
        for doc_id in ids:
            text = seen.attached[doc_id].strip()
            expect(text == docs[doc_id], f"Its tag holds {brief(text)}, not the document's text.")
