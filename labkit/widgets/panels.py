"""The Inspector's panel for one tool, resource, template or prompt: a form, Run, and a card."""

import asyncio
import concurrent.futures
from functools import partial
from typing import Any

import ipywidgets as w
from mcp import types
from mcp.shared.uri_template import InvalidUriTemplate, UriTemplate

from labkit.connection.client import Connection
from labkit.connection.listing import completions
from labkit.text import cut
from labkit.widgets.cards import card
from labkit.widgets.fields import TextField
from labkit.widgets.forms import Form
from labkit.widgets.markup import MAX_SHOWN, badge, escape, muted, note, prose
from labkit.widgets.questions import QuestionBox
from labkit.widgets.schemas import Schema
from labkit.widgets.view import action_button, row, set_visible, spawn

Item = types.Tool | types.Resource | types.ResourceTemplate | types.Prompt
# A call here can be cancelled by hand, and may be waiting for the user to fill in a form.
_TIMEOUT_FACTOR = 10


def name_of(item: Item) -> str:
    if isinstance(item, types.Resource):
        return item.uri
    return item.uri_template if isinstance(item, types.ResourceTemplate) else item.name


class Panel:
    def __init__(self, client: Connection, primitive: str, item: Item) -> None:
        self.item = item
        self._client = client
        self._running: concurrent.futures.Future[object] | None = None
        self.form = Form(_schema_of(item), completes=not isinstance(item, types.Tool))
        self.questions = QuestionBox(client.name)
        self.result = w.HTML()
        self.status = w.HTML()
        self._run = action_button("Run", self._start, primary=True)
        self._cancel = action_button(
            "Cancel the call", lambda: self._running and self._running.cancel()
        )
        set_visible(self._cancel, False)
        set_visible(self.form.use_raw, not isinstance(item, types.Resource))
        title = f"{badge(primitive)} <code>{escape(name_of(item))}</code>"
        about = (
            prose(cut(item.description.strip(), MAX_SHOWN))
            if item.description
            else muted(" No description.")
        )
        controls = row(self._run, self._cancel, self.form.use_raw, self.status)
        parts = [w.HTML(title + about), self.form.widget, controls, self.questions.box, self.result]
        self.widget = w.VBox(parts)
        if isinstance(item, types.Prompt | types.ResourceTemplate):
            for name, field in self.form.root.children().items():
                if isinstance(field, TextField):
                    field.input.observe(partial(self._on_typing, item, str(name), field), "value")
                    self._on_typing(item, str(name), field)

    def _start(self) -> None:
        if not self._running or self._running.done():
            self._running = spawn(self._client.loop, self.run())

    async def run(self) -> object:
        """What the Run button does. Returns the result or the error; None if the form is wrong."""
        if (arguments := self.form.read()) is None:
            return None
        self.result.value, self.status.value = "", muted("Running")
        set_visible(self._cancel, True)
        outcome: object
        try:
            with self._client.questions.answered_by(self.questions):
                outcome = await self._request(arguments)
        except asyncio.CancelledError:
            self.result.value = note("Cancelled. The server was told to stop.")
            raise
        except Exception as error:  # every failure becomes a card
            outcome = error
        finally:
            self.status.value = ""
            set_visible(self._cancel, False)
        self.result.value = card(outcome)
        return outcome

    async def _request(self, arguments: dict[str, Any]) -> object:
        match self.item:
            case types.Tool(name=name):
                timeout = self._client.timeout * _TIMEOUT_FACTOR
                return await self._client.call_tool(name, arguments, timeout, self._show_progress)
            case types.Prompt(name=name):
                return await self._client.get_prompt(name, arguments)
            case types.Resource(uri=uri):
                return await self._client.read_resource(uri)
            case types.ResourceTemplate(uri_template=template):
                return await self._client.read_resource(
                    UriTemplate.parse(template).expand(arguments)
                )

    async def _show_progress(self, done: float, total: float | None, message: str | None) -> None:
        bar = f'<progress value="{done}" max="{total}"></progress> ' if total else ""
        amount = f"{done:g} of {total:g}" if total else f"{done:g}"
        if self.status.value:  # a late report must not outlive its call
            self.status.value = bar + muted(f"{amount} {cut(message or '', 200)}")

    def _on_typing(
        self, item: types.Prompt | types.ResourceTemplate, name: str, field: TextField, *_: object
    ) -> None:
        async def suggest() -> None:
            ref: types.PromptReference | types.ResourceTemplateReference
            if isinstance(item, types.Prompt):
                ref = types.PromptReference(name=item.name)
            else:
                ref = types.ResourceTemplateReference(uri=item.uri_template)
            others = self.form.root.children().items()
            given = {str(n): f.read() for n, f in others if f is not field and not f.is_blank()}
            typed = field.input.value
            found = await completions(self._client, ref, name, typed, given)
            if field.input.value == typed:
                field.input.options = found.values

        spawn(self._client.loop, suggest())


def _schema_of(item: Item) -> Schema:
    """Templates and prompts have no schema, but their arguments are all strings."""
    arguments: list[types.PromptArgument] = []
    if isinstance(item, types.Tool):
        return item.input_schema
    if isinstance(item, types.Prompt):
        arguments = item.arguments or []
    if isinstance(item, types.ResourceTemplate):
        try:
            template = UriTemplate.parse(item.uri_template)
        except InvalidUriTemplate:
            return {}  # Run shows what is wrong with it
        arguments = [
            types.PromptArgument(name=name, required=name not in template.query_variable_names)
            for name in template.variable_names
        ]
    return {
        "properties": {a.name: {"type": "string", "description": a.description} for a in arguments},
        "required": [argument.name for argument in arguments if argument.required],
    }
