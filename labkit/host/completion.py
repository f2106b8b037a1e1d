"""What to offer while the user types, for the notebook and the terminal alike."""

import time
from dataclasses import dataclass, field

from mcp import types

from labkit.connection.listing import completions
from labkit.host.catalog import Catalog, OfferedPrompt
from labkit.host.commands import COMMAND, CommandError, Value, find_command, read_values
from labkit.host.documents import MAX_NAME, fold
from labkit.host.mentions import AT_SIGN

MAX_CHOICES = 12
_FRESH_SECONDS = 3


@dataclass
class Choice:
    insert: str
    label: str
    detail: str = ""


@dataclass
class Choices:
    replaces: str = ""  # the end of the typed text, which a choice takes the place of
    items: list[Choice] = field(default_factory=list)


class Completer:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._last_used = float("-inf")

    def expire(self) -> None:
        self._last_used = float("-inf")

    async def complete(self, typed: str) -> Choices:
        """The choices for `typed`, which is the text before the cursor."""
        command = COMMAND.match(typed)
        at_signs = list(AT_SIGN.finditer(typed, max(0, len(typed) - MAX_NAME)))
        if not command and not at_signs:
            return Choices()
        # List again after a pause, never between two keystrokes.
        if time.monotonic() - self._last_used > _FRESH_SECONDS:
            await self._catalog.load_prompts_and_documents(warn=lambda problem: None)
        self._last_used = time.monotonic()
        if not command:
            choices = await self._documents(typed[at_signs[-1].end() :])
        elif command.end(1) == len(typed):
            choices = self._commands(command[1])
        else:
            choices = await self._arguments(command[1], typed[command.end() :])
        # With nothing left to choose, Enter should send.
        is_complete = [item.insert.strip() for item in choices.items] == [choices.replaces]
        return Choices() if is_complete else choices

    async def _documents(self, typed: str) -> Choices:
        documents = self._catalog.documents
        if typed and not any(map(str.isspace, typed)):
            await documents.ask_about(typed)
        if documents.get(typed.rstrip()) and typed[-1].isspace():
            return Choices()
        items = [
            Choice(f"{found.name} ", found.name, self._catalog.server_of(found.client))
            for found in documents.search(typed, MAX_CHOICES)
        ]
        return Choices(typed, items)

    def _commands(self, typed: str) -> Choices:
        prompts = self._catalog.prompts
        names = [name for name in prompts if fold(typed) in fold(name)]
        names.sort(key=lambda name: not fold(name).startswith(fold(typed)))
        items = [Choice(f"{name} ", f"/{name}", _summary(prompts[name])) for name in names]
        return Choices(typed, items[:MAX_CHOICES])

    async def _arguments(self, command: str, typed: str) -> Choices:
        try:
            offered = self._catalog.prompts[find_command(command, self._catalog.prompts)]
        except CommandError:
            return Choices()
        names = [argument.name for argument in offered.prompt.arguments or []]
        values = read_values(typed, names, self._catalog.documents)
        given = {value.name: value.text for value in values}
        if (not typed or typed[-1].isspace()) and (left := [n for n in names if n not in given]):
            values.append(Value(left[0], "", len(typed)))
        if not values or not values[-1].name:
            return Choices()
        name, so_far = values[-1].name, typed[values[-1].start :]
        if so_far.startswith(("@", "＠")):
            return await self._documents(so_far[1:])
        given.pop(name, None)
        ref = types.PromptReference(name=offered.prompt.name)
        found = (await completions(offered.client, ref, name, so_far, given)).values
        if not found:  # a server without completions: offer what a template of that name takes
            documents = self._catalog.documents.search(so_far, MAX_CHOICES)
            found = [d.value for d in documents if d.template and name in d.template.variable_names]
        is_last = len(given) == len(names) - 1
        items = [Choice(_as_typed(value, is_last), value, name) for value in found[:MAX_CHOICES]]
        return Choices(so_far, items)


def _as_typed(value: str, is_last: bool) -> str:
    return f'"{value}" ' if " " in value and not is_last else f"{value} "


def _summary(offered: OfferedPrompt) -> str:
    return (offered.prompt.description or "").strip().partition("\n")[0][:100]
