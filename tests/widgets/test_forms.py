import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.widgets.fields import JsonField
from labkit.widgets.forms import Form
from labkit.widgets.nested_fields import MAX_FIELDS


@pytest.fixture
async def form(zoo):
    return Form(next(t for t in (await zoo.list_tools()).tools if t.name == "book").input_schema)


def errors(form):
    return {field.label: field._error.value for field in form.root.walk() if field._error.value}


async def test_untouched_optional_fields_are_not_sent(form):
    form.root.write({"name": "Mei", "place": {"city": "臺北"}})
    assert form.read() == {"name": "Mei", "place": {"city": "臺北"}}


async def test_every_kind_of_field(form):
    values = {"name": "", "place": {"city": "x", "floor": 0}, "size": "L", "rush": False}
    values |= {"price": None, "tags": [1, 2]}
    form.root.write(values)
    assert form.read() == values
    assert not any(isinstance(field, JsonField) for field in form.root.walk())


async def test_errors_stand_beside_their_field(form):
    floor = form.root.fields["place"].fields["floor"]
    for typed, expected in [("three", "Type a number"), ("nan", "Type a"), ("-1", "minimum")]:
        floor.input.value = typed
        assert form.read() is None
        assert list(errors(form)) == ["floor (optional)"]
        assert expected in errors(form)["floor (optional)"]
    floor.input.value = " １２ "
    assert form.read()["place"]["floor"] == 12


async def test_a_new_version_of_a_form_keeps_everything_even_beside_a_slip(form):
    values = {"name": "a", "place": {"city": "x", "floor": 1}, "size": "L", "rush": False}
    values |= {"price": None, "tags": [1, 2]}
    form.root.write(values)
    form.root.fields["place"].fields["floor"].input.value = "1a"
    (new := Form(form._schema)).take_over(form)
    floor = new.root.fields["place"].fields["floor"]
    assert floor.input.value == "1a"
    floor.input.value = "1"
    assert new.read() == values


async def test_raw_json_is_sent_unchecked(form):
    form.use_raw.value = True
    form.raw.value = '{"name": 7}'
    assert form.read() == {"name": 7}
    form.raw.value = "{“name”：7}"
    assert form.read() is None


def test_recursive_and_remote_references_become_json_boxes():
    node = {"type": "object", "properties": {"next": {"$ref": "#"}}}
    node["properties"]["far"] = {"$ref": "http://127.0.0.1:9/schema.json"}
    form = Form(node)
    assert len(list(form.root.walk())) < 20
    form.root.write({"far": [1]})
    assert form.read() == {"far": [1]}


def test_an_object_with_too_many_fields_becomes_one_json_box():
    wide = {"type": "object", "properties": {str(n): {} for n in range(MAX_FIELDS + 1)}}
    form = Form({"type": "object", "properties": {"wide": wide}})
    form.root.children()["wide"].input.value = '{"7": true}'
    assert form.read() == {"wide": {"7": True}}


KEYWORDS = ["type", "properties", "items", "anyOf", "enum", "$ref", "required", "const", "a"]
LEAVES = st.sampled_from(["string", "object", "array", "null", "#", "#/a", True, None, 3])
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYWORDS), inner),
    max_leaves=8,
)


@given(SCHEMAS)
def test_any_schema_gives_a_form_that_can_be_left_blank(schema):
    assert Form({"type": "object", "properties": {"x": schema}}).read() == {}
