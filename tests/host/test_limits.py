import pytest
from mcp import types

from labkit.host.convert import MAX_IMAGE, Converter
from labkit.host.diffs import diff


@pytest.mark.parametrize(("size", "kind"), [(MAX_IMAGE, "image"), (MAX_IMAGE + 4, "text")])
def test_an_image_over_the_limit_is_left_out_visibly(size, kind):
    warnings = []
    image = types.ImageContent(data="A" * size, mime_type="image/png")
    result = Converter("photo", warnings.append).tool_result(
        "id", types.CallToolResult(content=[image])
    )
    assert [block["type"] for block in result["content"]] == [kind]
    assert any("cannot be sent" in warning for warning in warnings) == (kind == "text")


def test_a_diff_is_limited_by_the_lines_that_changed_not_by_the_document():
    before = "\n".join(f"line {number}" for number in range(50_000))
    small = diff("a.md", before, before.replace("line 30000", "new"))
    assert small == "a.md, from line 30001:\n-line 30000\n+new"
    assert "too many to compare" in diff("a.md", before, before.upper())
