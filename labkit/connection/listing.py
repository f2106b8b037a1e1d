"""Whole lists from a server, however many pages they take."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import Client, MCPError, types
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost

from labkit.connection.errors import ServerError

MAX_PAGES = 1_000
MAX_ITEMS = 100_000


async def all_tools(client: Client) -> list[types.Tool]:
    return await _every_page(client.server_capabilities.tools, client.list_tools, "tools")


async def all_prompts(client: Client) -> list[types.Prompt]:
    return await _every_page(client.server_capabilities.prompts, client.list_prompts, "prompts")


async def all_resources(client: Client) -> list[types.Resource]:
    offered = client.server_capabilities.resources
    return await _every_page(offered, client.list_resources, "resources")


async def all_templates(client: Client) -> list[types.ResourceTemplate]:
    offered = client.server_capabilities.resources
    return await _every_page(offered, client.list_resource_templates, "resource_templates")


async def _every_page(
    capability: object, fetch: Callable[..., Awaitable[types.PaginatedResult]], field: str
) -> list[Any]:
    if capability is None:
        return []
    items: list[Any] = []
    cursor = None
    for _ in range(MAX_PAGES):
        try:
            page = await fetch(cursor=cursor)
        except MCPError as error:
            if error.code == types.METHOD_NOT_FOUND:
                return items
            raise
        items += getattr(page, field)
        if len(items) > MAX_ITEMS:
            break
        if (cursor := page.next_cursor) is None:  # an empty string is still a cursor
            return items
    raise ServerError(
        f"Stopped listing {field.replace('_', ' ')} at the limit of {MAX_PAGES:,} pages or "
        f"{MAX_ITEMS:,} items. The last page must have next_cursor=None."
    )


async def completions(
    client: Client,
    ref: types.PromptReference | types.ResourceTemplateReference,
    argument: str,
    typed: str,
    others: dict[str, str] | None = None,
) -> types.Completion:
    """The server's suggestions for an argument. They are a convenience, so failing gives none."""
    with contextlib.suppress(MCPError, ServerError):
        if client.server_capabilities.completions is not None:
            result = await client.complete(ref, {"name": argument, "value": typed}, others or None)
            return result.completion
    return types.Completion(values=[])


async def subscribe_to_changes(client: Client) -> None:
    """Until cancelled, have list changes sent. Servers of the older era send them unasked."""
    ended = (ListenNotSupportedError, SubscriptionLost, MCPError, ServerError, TimeoutError)
    with contextlib.suppress(*ended):
        offered = client.server_capabilities
        if not any(
            o and o.list_changed for o in (offered.tools, offered.prompts, offered.resources)
        ):
            return
        async with client.listen(
            tools_list_changed=True, prompts_list_changed=True, resources_list_changed=True
        ) as changes:
            async for _ in changes:
                await asyncio.sleep(0)  # whoever cares has seen it on the wire
