"""The fields that hold other fields, and the choice of a field for each part of a schema."""

from typing import Any

import ipywidgets as w

from labkit.widgets.fields import ChoiceField, Field, JsonField, NumberField, TextField
from labkit.widgets.markup import muted
from labkit.widgets.schemas import Schema, simplified
from labkit.widgets.view import action_button, row, set_visible

MAX_DEPTH = 5  # anything nested deeper is typed as JSON
MAX_FIELDS = 300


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

    def take_over(self, old: Field) -> None:
        if isinstance(old, ArrayField):
            self._resize(len(old._items))
        super().take_over(old)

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
