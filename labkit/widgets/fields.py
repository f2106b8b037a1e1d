"""One input for each kind of JSON Schema value."""

import json
import math
import unicodedata
from collections.abc import Iterator
from typing import Any

import ipywidgets as w

from labkit.widgets.markup import muted, note
from labkit.widgets.schemas import Schema, simplified
from labkit.widgets.view import action_button, row, set_visible

MAX_DEPTH = 5  # anything nested deeper is typed as JSON
MAX_FIELDS = 300


class BadInput(Exception):
    """What was typed is not a value. The field shows why."""


class Field:
    """A field that is blank and optional is not sent."""

    def __init__(self, label: str, schema: Schema, required: bool) -> None:
        # ipywidgets would typeset these two characters as mathematics.
        self.label = label.replace("$", "＄").replace("\\", "＼") + (
            "" if required else " (optional)"
        )
        self.schema = schema
        self.required = required
        self.null = w.Checkbox(description=f"Send null for {self.label}", indent=False)
        self._error = w.HTML()

    def lay_out(self, *inputs: Any) -> None:
        about = self.schema.get("description")
        parts = [*inputs, *([self.null] if self.schema.get("nullable") else [])]
        parts += [w.HTML(muted(about))] if about else []
        self.widget = w.VBox([*parts, self._error], _dom_classes=["lk-field"])

    @property
    def placeholder(self) -> str:
        if "default" in self.schema:
            return f"default: {json.dumps(self.schema['default'], ensure_ascii=False)}"
        return ""

    def show_error(self, text: str) -> None:
        self._error.value = note(text, is_error=True) if text else ""

    def is_blank(self) -> bool:
        return not self.null.value and self._is_empty()

    def read(self) -> Any:
        try:
            return None if self.null.value else self._read()
        except ValueError as error:
            self.show_error(str(error))
            raise BadInput from None

    def write(self, value: Any) -> None:
        self.null.value = value is None and bool(self.schema.get("nullable"))
        if not self.null.value:
            self._write(value)

    def children(self) -> dict[str | int, "Field"]:
        return {}

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.children().values():
            yield from child.walk()

    def _is_empty(self) -> bool:
        raise NotImplementedError

    def _read(self) -> Any:
        raise NotImplementedError

    def _write(self, value: Any) -> None:
        raise NotImplementedError


class TextField(Field):
    def __init__(self, label: str, schema: Schema, required: bool, completes: bool = False) -> None:
        super().__init__(label, schema, required)
        self.input = w.Combobox() if completes else w.Textarea(rows=1)
        self.input.description, self.input.placeholder = self.label, self.placeholder
        self.lay_out(self.input)

    def _is_empty(self) -> bool:
        return not self.input.value

    def _read(self) -> Any:
        return self.input.value

    def _write(self, value: Any) -> None:
        self.input.value = value if isinstance(value, str) else json.dumps(value)


class NumberField(TextField):
    @property
    def placeholder(self) -> str:
        return super().placeholder or str(self.schema["type"])

    def _read(self) -> Any:
        # A Chinese keyboard types full-width digits, and its own full stop.
        typed = unicodedata.normalize("NFKC", self.input.value).replace("。", ".")
        for kind in (int, float):
            try:
                if math.isfinite(number := kind(typed)):
                    return number
            except (ValueError, OverflowError):
                continue
        raise ValueError("Type a number, such as 3 or 2.5.")


class JsonField(TextField):
    @property
    def placeholder(self) -> str:
        return super().placeholder or "JSON"

    def _read(self) -> Any:
        return parse_json(self.input.value)

    def _write(self, value: Any) -> None:
        self.input.value = json.dumps(value, ensure_ascii=False)


class ChoiceField(Field):
    def __init__(self, label: str, schema: Schema, required: bool) -> None:
        super().__init__(label, schema, required)
        self._values = schema["enum"]
        titles = schema.get("enumNames") or self._values
        labels = [title if isinstance(title, str) else json.dumps(title) for title in titles]
        blank = f"({self.placeholder or ('choose' if required else 'not sent')})"
        options = [(blank, -1), *zip(labels, range(len(self._values)), strict=False)]
        self.input = w.Dropdown(description=self.label, options=options)
        self.lay_out(self.input)

    def _is_empty(self) -> bool:
        return bool(self.input.value < 0)

    def _read(self) -> Any:
        if self._is_empty():
            raise ValueError("Choose one.")
        return self._values[self.input.value]

    def _write(self, value: Any) -> None:
        self.input.value = self._values.index(value) if value in self._values else -1


class ArrayField(Field):
    def __init__(
        self, label: str, schema: Schema, required: bool, maker: "Maker", depth: int
    ) -> None:
        super().__init__(label, schema, required)
        self._new_item = lambda n: maker.field(f"item {n}", schema["items"], True, depth + 1)
        self._items: list[Field] = []
        self._box = w.VBox(_dom_classes=["lk-nested"])
        self._remove = action_button("Remove the last", lambda: self._resize(len(self._items) - 1))
        add = action_button("Add an item", lambda: self._resize(len(self._items) + 1))
        self._resize(0)
        self.lay_out(
            row(w.Label(self.label), add, self._remove, w.HTML(muted(self.placeholder))), self._box
        )

    def _resize(self, size: int) -> None:
        more = range(len(self._items) + 1, size + 1)
        self._items = [*self._items[: max(size, 0)], *map(self._new_item, more)]
        self._box.children = [item.widget for item in self._items]
        set_visible(self._remove, size > 0)

    def children(self) -> dict[str | int, Field]:
        return {index: item for index, item in enumerate(self._items)}

    def _is_empty(self) -> bool:
        return not self._items

    def _read(self) -> Any:
        return [item.read() for item in self._items]

    def _write(self, value: Any) -> None:
        if isinstance(value, list):
            self._resize(len(value))
            for item, each in zip(self._items, value, strict=True):
                item.write(each)


class ObjectField(Field):
    def __init__(
        self, label: str, schema: Schema, required: bool, maker: "Maker", depth: int
    ) -> None:
        super().__init__(label, schema, required)
        needed = schema.get("required")
        self.fields = {
            name: maker.field(name, inner, isinstance(needed, list) and name in needed, depth + 1)
            for name, inner in schema["properties"].items()
        }
        inputs = [field.widget for field in self.fields.values()]
        nested = [w.Label(self.label), w.VBox(inputs, _dom_classes=["lk-nested"])]
        self.lay_out(*(nested if depth else inputs))

    def children(self) -> dict[str | int, Field]:
        return {name: field for name, field in self.fields.items()}

    def _is_empty(self) -> bool:
        return all(field.is_blank() for field in self.fields.values())

    def _read(self) -> Any:
        return {name: f.read() for name, f in self.fields.items() if f.required or not f.is_blank()}

    def _write(self, value: Any) -> None:
        for name in self.fields.keys() & (value if isinstance(value, dict) else ()):
            self.fields[name].write(value[name])


class Maker:
    """Chooses the field for each part of one schema."""

    def __init__(self, root: Schema, completes: bool) -> None:
        self._root = root
        self._completes = completes
        self._made = 0

    def field(self, label: str, raw: object, required: bool, depth: int) -> Field:
        schema = simplified(raw, self._root)
        kind = schema.get("type")
        self._made += 1
        may_nest = depth < MAX_DEPTH and self._made < MAX_FIELDS
        if isinstance(schema.get("enum"), list):
            return ChoiceField(label, schema, required)
        if kind == "string":
            return TextField(label, schema, required, self._completes)
        if kind in ("integer", "number"):
            return NumberField(label, schema, required)
        if kind == "array" and may_nest and isinstance(schema.get("items"), dict):
            return ArrayField(label, schema, required, self, depth)
        fields = schema.get("properties")
        has_fields = (
            isinstance(fields, dict) and (fields or not depth) and len(fields) <= MAX_FIELDS
        )
        if has_fields and may_nest:
            return ObjectField(label, schema, required, self, depth)
        return JsonField(label, schema, required)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        advice = " JSON needs plain ASCII quotes and commas." if set(text) & set("“”，：") else ""
        raise ValueError(f"This is not JSON: {error}.{advice}") from None
