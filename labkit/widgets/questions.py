"""Puts a server's questions to the user: elicitation as a form, sampling as Allow or Deny."""

import asyncio
from typing import Any

import ipywidgets as w
from mcp import types

from labkit.widgets.forms import Form
from labkit.widgets.markup import as_json, escape, note, pre
from labkit.widgets.view import action_button, row


class QuestionBox:
    def __init__(self, server: str) -> None:
        self.box = w.VBox(_dom_classes=["lk-question"])
        self.form: Form | None = None
        self._server = escape(server)
        self._one_at_a_time = asyncio.Lock()

    async def elicit(self, params: types.ElicitRequestParams) -> types.ElicitResult:
        heading = f"<b>The server {self._server} asks:</b>{pre(params.message)}"
        async with self._one_at_a_time:
            if isinstance(params, types.ElicitRequestFormParams):
                self.form = Form(params.requested_schema)
            else:
                self.form = None
                heading += f"If you trust it, open this address yourself:{pre(params.url)}"
            shown = [w.HTML(heading), *([self.form.widget] if self.form else [])]
            while (choice := await self._choose(shown, "Accept", "Decline", "Cancel")) == "Accept":
                content = self.form.read() if self.form else None
                if content is not None or self.form is None:
                    return types.ElicitResult(action="accept", content=content)
            return types.ElicitResult(action="decline" if choice == "Decline" else "cancel")

    async def sample(
        self, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData:
        from labkit.host import models, sampling  # `anthropic` is slow to import, and rarely needed

        model = models.model()
        request = sampling.request_for(params, model)
        heading = f"<b>The server {self._server} wants to ask {escape(model.label)}:</b>"
        shown = [w.HTML(heading + pre(as_json(request), 100_000) + note("It will see the reply."))]
        async with self._one_at_a_time:
            if await self._choose(shown, "Allow", "Deny") == "Deny":
                return types.ErrorData(code=-1, message="The user denied the sampling request.")
        return await sampling.answer(request, model)

    async def _choose(self, shown: list[Any], *labels: str) -> str:
        loop = asyncio.get_running_loop()
        clicks: asyncio.Queue[str] = asyncio.Queue()

        def button(label: str) -> Any:
            def click() -> None:
                loop.call_soon_threadsafe(clicks.put_nowait, label)

            return action_button(label, click, primary=label == labels[0])

        self.box.children = [*shown, row(*map(button, labels))]
        try:
            return await clicks.get()
        finally:
            self.box.children = []
