"""Finds the `@` mentions in a message.

Names may hold spaces, and Chinese puts none around them, so a mention is the longest known name
after an `@`, not the next word.
"""

import re
from dataclasses import dataclass, field

from labkit.host.documents import Document, Documents
from labkit.text import closest

# An @ straight after a letter or digit is part of an e-mail address.
AT_SIGN = re.compile(r"(?<![A-Za-z0-9_])[@＠]")
_NAME_GOES_ON = re.compile(r"[._/-]?[A-Za-z0-9]")
_WORD = re.compile(r"[\w./:%-]{0,299}\w")
_FILE_NAME = re.compile(r".*\.[A-Za-z0-9]+")
_MOST_SUGGESTIONS = 5  # each one compares against every name


@dataclass
class Mentions:
    documents: list[Document] = field(default_factory=list)
    unknown: dict[str, str | None] = field(default_factory=dict)  # and what may have been meant


def words_after_at(text: str) -> list[str]:
    words = (_WORD.match(text, at.end()) for at in AT_SIGN.finditer(text))
    return list(dict.fromkeys(word[0] for word in words if word))


def name_at(text: str, at: int, documents: Documents) -> tuple[Document, int] | None:
    """The document whose whole name stands at this position, and where the name ends."""
    names = documents.starting(text, at)
    return next(((doc, end) for doc, end in names if not _NAME_GOES_ON.match(text, end)), None)


def find_mentions(text: str, documents: Documents) -> Mentions:
    found: dict[str, Document] = {}
    unknown: list[str] = []
    position = 0
    while at := AT_SIGN.search(text, position):
        position = at.end()
        if named := name_at(text, position, documents):
            document, position = named
            found[document.name] = document
        elif word := _WORD.match(text, position):
            position = word.end()
            if ":" in word[0] and (by_uri := documents.get_by_uri(word[0])):
                found[by_uri.name] = by_uri
            else:
                unknown.append((_FILE_NAME.match(word[0]) or word)[0])
    mentions = Mentions(list(found.values()))
    for typed in unknown[:_MOST_SUGGESTIONS]:
        # "@mcp.tool" is just text. What resembles a name, or ends as one does, was meant as one.
        _, dot, ending = typed.rpartition(".")
        guess = closest(typed, documents.by_name)
        if guess or (dot and any(name.endswith(dot + ending) for name in documents.by_name)):
            mentions.unknown[typed] = guess
    return mentions
