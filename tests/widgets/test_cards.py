import pytest
from mcp import MCPError

from labkit.widgets import outputs
from labkit.widgets.cards import card
from labkit.widgets.markup import markdown


@pytest.mark.parametrize("unit", ["x", "&", "好"])
async def test_a_saved_card_is_small_whatever_the_result(zoo, unit):
    result = await zoo.call_tool("big", {"size": 2_000_000, "unit": unit})
    bundle = outputs.for_call(result)
    assert sum(len(text.encode("utf-8")) for text in bundle.values()) < 200_000
    assert "[cut: " in bundle["text/html"]


async def test_every_kind_of_content(zoo):
    html = card(await zoo.call_tool("mixed"))
    expected = [
        "data:image/png;base64,",
        "<audio controls",
        "link to a resource",
        "inside",
        "3 bytes",
    ]
    assert [part for part in expected if part not in html] == []
    assert "(nothing)" in card(await zoo.call_tool("nothing"))


async def test_the_two_kinds_of_error_look_different(zoo):
    assert "lk-tool-error" in card(await zoo.call_tool("fail"))
    with pytest.raises(MCPError) as raised:
        await zoo.call_tool("refuse")
    assert "lk-protocol-error" in card(raised.value)


async def test_text_stays_text(zoo):
    for outcome in (await zoo.call_tool("hostile"), await zoo.list_tools()):
        bundle = outputs.for_call(outcome)
        assert "<img" not in bundle["text/html"]
        assert "<script" not in bundle["text/html"]
        assert "\x1b" not in bundle["text/plain"]
    assert "href" not in markdown("[a](javascript:x) [b](/api/shutdown) [c](data:text/html,x)")
