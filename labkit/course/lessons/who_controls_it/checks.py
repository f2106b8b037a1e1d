from pathlib import Path

from labkit.connection.listing import all_prompts, all_resources, all_templates, all_tools
from labkit.course.trial import (
    Trial,
    brief,
    expect,
    expect_explained_error,
    expect_success,
    text_of,
    word,
)

_PICKS = {
    "shopping_list": ("resource", "Who decides to draw the sidebar?"),
    "add_item": ("tool", "Who notices that an item is needed?"),
    "is_listed": ("tool", "It only reads, but who decides that it would help?"),
    "plan_meals": ("prompt", "Who picks from a menu?"),
}


async def pick_primitive(trial: Trial, file: Path) -> None:
    """Each function is now under the control of the party that sets it off."""
    client = await trial.start(file)
    trial.tried = "Listed all that your server offers."
    resources = await all_resources(client)
    offered = {
        "tool": [each.name for each in await all_tools(client)],
        "prompt": [each.name for each in await all_prompts(client)],
        "resource": [each.name for each in await all_templates(client)]
        + ["shopping_list" if each.uri == "shop://list" else each.name for each in resources],
    }
    for name, (right, question) in _PICKS.items():
        kinds = [kind for kind, names in offered.items() if name in names]
        expect(
            kinds == [right],
            f"`{name}` is a {' and a '.join(kinds) or 'plain function'}. {question}",
        )
    expect("shop://list" in [each.uri for each in resources], "Its URI must be `shop://list`.")
    trial.tried = f"Added `{(item := word())}`, then read `shop://list`."
    expect_success(await client.call_tool("add_item", {"name": item}))
    expect(item in text_of(await client.read_resource("shop://list")), "It is not on the list.")


async def narrow_tools(trial: Trial, file: Path) -> None:
    """Three narrow tools: each has an exact schema, and each can be approved by itself."""
    client = await trial.start(file)
    changers = [await trial.tool(client, name, ["title"]) for name in ("add_task", "delete_task")]
    lister = await trial.tool(client, "list_tasks", [])
    names = [tool.name for tool in await all_tools(client)]
    expect("manage_tasks" not in names, "`manage_tasks` is still there for the model to pick.")
    for tool in (*changers, lister):
        claims = bool(tool.annotations and tool.annotations.read_only_hint)
        marked = f"is {'' if claims else 'not '}marked as read-only"
        expect(claims == (tool is lister), f"`{tool.name}` {marked}. Does it change anything?")
    kept, gone = word(), word()
    trial.tried = f"Added `{kept}` and `{gone}`, deleted `{gone}`, and listed the tasks."
    for name, title in [("add_task", kept), ("add_task", gone), ("delete_task", gone)]:
        expect_success(await client.call_tool(name, {"title": title}))
    listed = expect_success(await client.call_tool("list_tasks", {}))
    expect(kept in listed and gone not in listed, f"The list is {brief(listed)}.")
    trial.tried = "Deleted a task that does not exist."
    result = await client.call_tool("delete_task", {"title": gone})
    expect_explained_error(result, "delete_task", "A model would believe that it was deleted.")
