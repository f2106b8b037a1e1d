"""The Inspector: try a server's tools, resources and prompts by hand, with no model."""

import asyncio
import concurrent.futures
from typing import Any

import ipywidgets as w

from labkit.connection import listing
from labkit.connection.client import Connection
from labkit.connection.errors import ServerError
from labkit.connection.messages import WireMessage
from labkit.connection.targets import Url
from labkit.widgets.markup import escape, muted, note
from labkit.widgets.panels import Item, Panel, name_of
from labkit.widgets.view import View, action_button, require_connection, row, set_visible, spawn
from labkit.widgets.wire_view import WireView

_HANDSHAKES = ("server/discover", "initialize")


class Section:
    """All of one primitive: a list to pick from, and the panel of what is picked."""

    def __init__(self, client: Connection, primitive: str, only: str | None) -> None:
        self._client, self._primitive, self._only = client, primitive, only
        self.items: dict[str, Item] = {}
        self._panels: dict[str, Panel] = {}
        self.picker = w.Dropdown(description=primitive.capitalize(), _dom_classes=["lk-picker"])
        self.picker.observe(lambda change: self._show(), "value")
        self._holder = w.VBox([w.HTML(muted("Loading"))])
        self.widget = w.VBox([self._holder] if only else [self.picker, self._holder])

    async def load(self) -> None:
        found: list[Item] = []
        try:
            if self._primitive == "tool":
                found += await listing.all_tools(self._client)
            elif self._primitive == "prompt":
                found += await listing.all_prompts(self._client)
            else:
                found += await listing.all_resources(self._client)
                found += await listing.all_templates(self._client)
        except Exception as error:  # one broken list leaves the others usable
            self._holder.children = [w.HTML(note(str(error), is_error=True))]
            return
        picked = self.picker.value
        self.items = {name_of(item): item for item in found}
        self.picker.options = list(self.items)
        self.picker.value = picked if picked in self.items else next(iter(self.items), None)
        self._show()

    def panel(self, name: str) -> Panel:
        """Built when first needed, and again if the server has changed the definition."""
        old = self._panels.get(name)
        if old is None or old.item != self.items[name]:
            self._panels[name] = Panel(self._client, self._primitive, self.items[name])
            if old:
                self._panels[name].form.take_over(old.form)
        return self._panels[name]

    def _show(self) -> None:
        set_visible(self.picker, bool(self.items))
        name = self._only or self.picker.value
        name = next((key for key, item in self.items.items() if name in (key, item.name)), name)
        if name in self.items:
            self._holder.children = [self.panel(name).widget]
        elif self._only:
            known = ", ".join(list(self.items)[:30]) or "none"
            problem = f"The server has no {self._primitive} {self._only!r}. It has: {known}."
            self._holder.children = [w.HTML(note(problem, is_error=True))]
        else:
            self._holder.children = [w.HTML(muted(f"The server lists no {self._primitive}s."))]


class Inspector(View):
    """Forms for a server's tools, resources and prompts, and the wire. A name shows only that."""

    def __init__(
        self,
        client: Connection,
        tool: str | None = None,
        resource: str | None = None,
        prompt: str | None = None,
    ) -> None:
        require_connection(client, "Inspector")
        self._client = client
        names = {"tool": tool, "resource": resource, "prompt": prompt}
        self._is_whole = not any(names.values())
        self.sections = {
            primitive: Section(client, primitive, name)
            for primitive, name in names.items()
            if name or self._is_whole
        }
        self._header, self._problem = w.HTML(), w.HTML()
        self._unused_tabs: Any = None
        self._is_stale = False
        self._reloading: concurrent.futures.Future[object] | None = None
        self._subscription: concurrent.futures.Future[object] | None = None

    def __repr__(self) -> str:
        return f"[An Inspector for {self._client.name}. Run this cell in JupyterLab to use it.]"

    async def refresh(self) -> None:
        """List everything again."""
        client = self._client
        try:
            about = muted(f"{client.target.label} · protocol {client.protocol_version}")
        except ServerError as error:
            self._problem.value = note(str(error), is_error=True)
            return
        self._header.value, self._problem.value = f"<b>{escape(client.name)}</b> {about}", ""
        for section in self.sections.values():
            await section.load()
        filled = [f"{name.capitalize()}s" for name, s in self.sections.items() if s.items]
        if self._unused_tabs and filled:  # start where there is something to see
            self._unused_tabs.value, self._unused_tabs = filled[0], None
        if not self._subscription or self._subscription.done():
            self._subscription = spawn(client.loop, listing.subscribe_to_changes(client))

    async def restart(self) -> None:
        """What the Restart button does."""
        try:
            await self._client.restart()
        except ServerError as error:
            self._problem.value = note(str(error), is_error=True)

    def _build(self) -> list[Any]:
        self._client.wire.listeners.append(self._on_message)
        self._mark_stale()
        label = "Reconnect" if isinstance(self._client.target, Url) else "Restart server"
        restart = action_button(label, lambda: spawn(self._client.loop, self.restart()))
        top = [row(self._header, restart).add_class("lk-header"), self._problem]
        pages = {f"{name.capitalize()}s": section.widget for name, section in self.sections.items()}
        if not self._is_whole:
            return [*top, *pages.values()]
        self.wire = WireView(self._client)
        pages["Wire"] = self.wire.widget
        tabs = self._unused_tabs = w.ToggleButtons(options=list(pages), _dom_classes=["lk-tabs"])

        def show_page(change: object = None) -> None:
            for title, page in pages.items():
                set_visible(page, title == tabs.value)

        tabs.observe(show_page, "value")
        show_page()
        return [*top, tabs, *pages.values()]

    def _on_message(self, message: WireMessage) -> None:
        restarted = message.kind == "result" and message.method in _HANDSHAKES
        if restarted or message.method.endswith("/list_changed"):
            self._mark_stale()

    def _mark_stale(self) -> None:
        self._is_stale = True
        if not self._reloading or self._reloading.done():
            self._reloading = spawn(self._client.loop, self._reload())

    async def _reload(self) -> None:
        while self._is_stale:  # a burst of changes costs one more listing, not one each
            self._is_stale = False
            await self._client.settled()
            await self.refresh()
            await asyncio.sleep(0.05)
