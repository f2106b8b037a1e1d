"""Parses a `/command` and its arguments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mcp import types

from labkit.host.documents import Documents, fold
from labkit.host.mentions import name_at
from labkit.text import closest

# A second slash makes it a path, and so an ordinary message.
COMMAND = re.compile(r"\s*[/／]([^\s/]*)(?:\s+|\Z)")
_NAMED = re.compile(r"(?<!\S)([\w-]+)[=＝]")
_QUOTED = re.compile(r"""(?:"([^"]*)"|'([^']*)'|“([^”]*)”|「([^」]*)」)(?=\s|\Z)""")
_WORD = re.compile(r"\S*")
_SPACE = re.compile(r"\s*")


class CommandError(Exception):
    """The command cannot be sent as it was typed."""


@dataclass
class Value:
    name: str
    text: str
    start: int


def find_command(typed: str, names: Iterable[str]) -> str:
    names = list(names)
    matches = [name for name in names if fold(name) == fold(typed)]
    if matches:
        return typed if typed in matches else matches[0]
    if guess := closest(typed, names):
        raise CommandError(f"There is no command /{typed}. Did you mean /{guess}?")
    known = ", ".join(f"/{name}" for name in names[:20]) or "none: no server offers a prompt"
    raise CommandError(f"There is no command /{typed}. The commands are {known}.")


def parse_arguments(text: str, prompt: types.Prompt, documents: Documents) -> dict[str, str]:
    """The prompt's arguments, from what follows the command's name."""
    declared = prompt.arguments or []
    values = read_values(text, [argument.name for argument in declared], documents)
    given = {value.name: value.text for value in values if value.text}
    usage = " ".join([f"/{prompt.name}", *(f"<{argument.name}>" for argument in declared)])
    if "" in given:
        raise CommandError(f"Too much after the command: {given['']!r}. Use: {usage}")
    if missing := [each.name for each in declared if each.required and each.name not in given]:
        raise CommandError(f"/{prompt.name} needs {' and '.join(missing)}. Use: {usage}")
    return given


def read_values(text: str, names: list[str], documents: Documents) -> list[Value]:
    """Values come as name=value, or in order. One that no argument is left for has no name."""
    labels = [found for found in _NAMED.finditer(text) if found[1] in names]
    unnamed = [name for name in names if name not in {label[1] for label in labels}]
    values = []
    position = _skip_space(text, 0)
    while position < len(text):
        if (label := _NAMED.match(text, position)) and label[1] in names:
            name, position = label[1], label.end()
        else:
            name = unnamed.pop(0) if unnamed else ""
        # The last value takes all that is left, so that it needs no quotes.
        stop = next((label.start() for label in labels if label.start() > position), len(text))
        value, end = _read_value(text, position, None if unnamed else stop, documents)
        values.append(Value(name, value, position))
        position = _skip_space(text, end)
    return values


def _read_value(text: str, at: int, stop: int | None, documents: Documents) -> tuple[str, int]:
    if quoted := _QUOTED.match(text, at):
        return quoted[quoted.lastindex or 0], quoted.end()
    has_at_sign = text.startswith(("@", "＠"), at)
    if named := name_at(text, at + has_at_sign, documents):
        document, end = named
        is_whole = not text[end : stop or end + 1].strip()
        if is_whole and (document.template or has_at_sign):
            return document.value, end
    end = stop or _end_of(_WORD, text, at)
    return text[at:end].strip(), end


def _skip_space(text: str, at: int) -> int:
    return _end_of(_SPACE, text, at)


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
