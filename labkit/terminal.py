"""The chat in a terminal: a second view of the same host."""

import asyncio
import contextlib
import io
import json
import signal
import sys
from collections.abc import AsyncGenerator, Iterable, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import completion_is_selected
from prompt_toolkit.key_binding import KeyBindings

from labkit.connection.client import Connection
from labkit.connection.config import targets_of
from labkit.connection.targets import TargetLike
from labkit.host.approval import Ask, Decision
from labkit.host.conversation import Conversation
from labkit.host.documents import fold
from labkit.host.models import model
from labkit.host.steps import Reply, Said, Step, ToolUse, Turn, as_text
from labkit.text import printable

_ANSWERS: dict[str, Decision] = {"y": "allow", "a": "always", "n": "deny"}


def run_chat(targets: Sequence[TargetLike], allow: str | Iterable[str]) -> int:
    return asyncio.run(_chat(targets, allow))


async def _chat(targets: Sequence[TargetLike], allow: str | Iterable[str]) -> int:
    chosen = model()
    async with contextlib.AsyncExitStack() as stack:
        servers = [server for target in targets for server in targets_of(target)]
        clients = [await stack.enter_async_context(Connection(server)) for server in servers]
        conversation = Conversation(clients, chosen, allow, "To let it run, add --allow {tool}.")
        conversation.listeners.append(Printer().show)
        print(printable(conversation.summary))
        if sys.stdin.isatty():
            await _converse(conversation)
            print(printable(conversation.summary))
            return 0
        return await _answer_piped_lines(conversation)


async def _answer_piped_lines(conversation: Conversation) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    failed = False
    for line in filter(None, map(str.strip, sys.stdin)):
        print(printable(f"> {line}"))
        failed |= bool((await conversation.run(conversation.new_turn(line))).error)
    return int(failed)


async def _converse(conversation: Conversation) -> None:
    print("Type @ for a document or / for a prompt. Ctrl+C stops a reply, and Ctrl+D leaves.")
    keys = KeyBindings()

    @keys.add("enter", filter=completion_is_selected)
    def take_the_choice(event: object) -> None:
        get_app().current_buffer.complete_state = None

    session = PromptSession[str]("> ", completer=HostCompleter(conversation), key_bindings=keys)
    draft = ""
    while True:
        try:
            text = await session.prompt_async(default=draft, handle_sigint=False)
        except KeyboardInterrupt:
            text = ""
        except EOFError:
            return
        turn = conversation.new_turn(text)
        if text.strip():
            await _run_until_ctrl_c(conversation, turn, _ask)
        draft = "" if turn.kept else text


async def _run_until_ctrl_c(conversation: Conversation, turn: Turn, ask: Ask) -> None:
    task = asyncio.create_task(conversation.run(turn, ask))
    loop = asyncio.get_running_loop()
    usual = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await asyncio.wait([task])
    finally:
        signal.signal(signal.SIGINT, usual)
    if not task.cancelled():
        task.result()


async def _ask(step: ToolUse) -> Decision:
    question = PromptSession[str]("Run it? y = allow, a = always allow, n = deny: ")
    while True:
        try:
            answer = fold(await question.prompt_async(handle_sigint=False)).strip()
        except (KeyboardInterrupt, EOFError):
            raise asyncio.CancelledError from None
        if answer in ("y", "a", "n", "yes", "always", "no"):
            return _ANSWERS[answer[0]]


class HostCompleter(Completer):
    def __init__(self, conversation: Conversation) -> None:
        self._completer = conversation.completer

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        return ()  # required by the base class, but a prompt only ever calls the async form

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        choices = await self._completer.complete(document.text_before_cursor)
        for item in choices.items:
            label, detail = printable(item.label), printable(item.detail)
            yield Completion(item.insert, -len(choices.replaces), label, detail)


class Printer:
    """Prints each step once, and a reply as it grows."""

    def __init__(self) -> None:
        self._step: Step | None = None
        self._printed = 0
        self._calls_shown: set[ToolUse] = set()

    def show(self, turn: Turn, step: Step) -> None:
        if step is not self._step:
            self._step, self._printed = step, 0
        match step:
            case Said():
                self._calls_shown.clear()
            case Reply():
                end = "\n" if step.finished and step.text else ""
                print(printable(step.text[self._printed :]), end=end, flush=True)
                self._printed = len(step.text)
            case ToolUse():
                if step not in self._calls_shown:
                    self._calls_shown.add(step)
                    arguments = json.dumps(step.arguments, ensure_ascii=False)
                    print(printable(f"[tool {step.name} on {step.server}] {arguments}"))
                if step.state not in ("waiting", "running"):
                    print(printable(as_text(step)))
            case _:
                print(printable(as_text(step)))
