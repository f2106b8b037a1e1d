"""Runs the tool calls of one reply. Each gets a result, whatever happens, or the API objects."""

import asyncio
from dataclasses import dataclass

from labkit.connection.errors import ServerError
from labkit.host.approval import Ask, Permissions, is_trusted_reader
from labkit.host.catalog import Catalog, OfferedTool
from labkit.host.convert import Converter, error_result
from labkit.host.diffs import diff, snapshot
from labkit.host.documents import Document
from labkit.host.steps import Json, Notice, ToolUse, Turn
from labkit.text import cut


@dataclass
class ToolRunner:
    catalog: Catalog
    permissions: Permissions
    turn: Turn
    ask: Ask | None  # None when there is nobody to ask
    how_to_allow: str

    async def run(self, requests: list[Json], history: list[Json]) -> None:
        """The results go into the history first, as failures, and are replaced one by one."""
        results = [error_result(r["id"], "The user stopped this before it ran.") for r in requests]
        history.append({"role": "user", "content": results})
        for index, request in enumerate(requests):
            offered = self.catalog.tools.get(request["name"])
            if offered is None:
                self._warn(f"The model asked for {request['name']}, which no server offers.")
                results[index] = error_result(request["id"], "There is no such tool.")
                continue
            step = ToolUse(offered.server, offered.tool.name, request["input"])
            try:
                if await self._approved(request["name"], offered, step):
                    unknown = "The user stopped this while it ran. It may have taken effect."
                    results[index] = error_result(request["id"], unknown)
                    results[index] = await self._call(request["id"], offered, step)
                else:
                    step.state = "denied"
                    results[index] = error_result(request["id"], "The user denied this tool call.")
            except asyncio.CancelledError:
                step.state = "stopped"
                raise
            finally:
                self.turn.show(step)

    async def _approved(self, api_name: str, offered: OfferedTool, step: ToolUse) -> bool:
        if self.permissions.runs_unasked(api_name, offered):
            return True
        if self.ask is None:
            advice = self.how_to_allow.format(tool=api_name)
            self._warn(f"{step.name} needs approval, so it was declined. {advice}")
            return False
        step.state = "waiting"
        self.turn.show(step)
        decision = await self.ask(step)
        if decision == "always":
            self.permissions.allow_always(offered)
        return decision != "deny"

    async def _call(self, tool_use_id: str, offered: OfferedTool, step: ToolUse) -> Json:
        step.state = "running"
        self.turn.show(step)
        document = await self._document_at_stake(offered, step)
        before = await snapshot(document) if document else None
        try:
            result = await offered.client.call_tool(step.name, step.arguments)
            block = Converter(step.name, self._warn).tool_result(tool_use_id, result)
        except Exception as error:  # the model is told, and can try something else
            step.state, step.outcome = "failed", error
            if isinstance(error, ServerError):
                self._warn(str(error))
            return error_result(tool_use_id, _for_the_model(error))
        step.state, step.outcome = "failed" if result.is_error else "done", result
        after = await snapshot(document) if document and before is not None else None
        if document and before is not None and after is not None:
            step.diff = diff(document.name, before, after)
        return block

    async def _document_at_stake(self, offered: OfferedTool, step: ToolUse) -> Document | None:
        """A resource of the same server that one of the arguments names."""
        if is_trusted_reader(offered):
            return None
        await self.catalog.load_prompts_and_documents(warn=lambda problem: None)
        values = [value for value in step.arguments.values() if isinstance(value, str)]
        documents = self.catalog.documents.by_name.values()
        return next(
            (d for d in documents if d.client is offered.client and d.value in values), None
        )

    def _warn(self, text: str) -> None:
        self.turn.show(Notice(text))


def _for_the_model(error: Exception) -> str:
    """A diagnosis quotes the server's stderr, which is for the user's eyes only."""
    text = str(error).partition("\n")[0] if isinstance(error, ServerError) else str(error)
    return cut(text.strip(), 2_000) or type(error).__name__
