"""Turns what the user typed into messages for the model: a prompt's, or text with attachments."""

from collections.abc import Awaitable
from typing import Literal, TypeVar

from labkit.connection.calls import call_of
from labkit.host.catalog import Catalog
from labkit.host.commands import COMMAND, CommandError, find_command, parse_arguments
from labkit.host.convert import Converter
from labkit.host.mentions import AT_SIGN, find_mentions, words_after_at
from labkit.host.steps import Fetch, Json, Notice, Turn

MAX_TYPED = 100_000
MAX_ATTACHMENTS = 20
T = TypeVar("T")


class NotSent(Exception):
    """The message cannot go to the model. The text says why."""


class Composer:
    def __init__(self, catalog: Catalog, turn: Turn) -> None:
        self._catalog = catalog
        self._turn = turn

    async def compose(self) -> list[Json]:
        text = self._turn.typed
        if not text.strip():
            raise NotSent("The message is empty.")
        if len(text) > MAX_TYPED:
            raise NotSent(f"The message is over the limit of {MAX_TYPED:,} characters.")
        command = COMMAND.match(text)
        if command or AT_SIGN.search(text):
            await self._catalog.load_prompts_and_documents(self.warn)
        if command:
            return await self._prompt(command[1], text[command.end() :])
        attachments = await self._attachments(text)
        content = [*attachments, {"type": "text", "text": text}] if attachments else text
        return [{"role": "user", "content": content}]

    def warn(self, text: str) -> None:
        self._turn.show(Notice(text))

    async def _prompt(self, typed_name: str, rest: str) -> list[Json]:
        try:
            name = find_command(typed_name, self._catalog.prompts)
            offered = self._catalog.prompts[name]
            arguments = parse_arguments(rest, offered.prompt, self._catalog.documents)
        except CommandError as error:
            raise NotSent(str(error)) from None
        request = offered.client.get_prompt(offered.prompt.name, arguments)
        result = await self._fetch("prompt", offered.server, f"/{name}", request)
        messages = Converter(f"/{name}", self.warn).prompt(result)
        if not messages or messages[-1]["role"] != "user":
            raise NotSent(
                f"/{name} does not end with a user message, so there is nothing to answer."
            )
        return messages

    async def _attachments(self, text: str) -> list[Json]:
        documents = self._catalog.documents
        for word in words_after_at(text)[:MAX_ATTACHMENTS]:
            await documents.ask_about(word)
        mentions = find_mentions(text, documents)
        if len(mentions.documents) > MAX_ATTACHMENTS:
            raise NotSent(f"A message can mention at most {MAX_ATTACHMENTS} documents.")
        for typed, meant in mentions.unknown.items():
            guess = f" Did you mean @{meant}?" if meant else ""
            self.warn(f"There is no document @{typed}, so it went as text.{guess}")
        blocks = []
        for document in mentions.documents:
            server = self._catalog.server_of(document.client)
            request = document.client.read_resource(document.uri)
            result = await self._fetch("resource", server, document.name, request)
            converter = Converter(document.name, self.warn)
            blocks += converter.document(document.name, result.contents)
        return blocks

    async def _fetch(
        self,
        primitive: Literal["prompt", "resource"],
        server: str,
        name: str,
        request: Awaitable[T],
    ) -> T:
        try:
            result = await request
        except Exception as error:  # whatever a server does wrong, the chat goes on
            if call_of(error):
                self._turn.show(Fetch(primitive, server, name, error))
            raise NotSent(f"{name}: {error}") from None
        self._turn.show(Fetch(primitive, server, name, result))
        return result
