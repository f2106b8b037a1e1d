"""A form for a JSON Schema, with raw JSON as the way round it."""

import contextlib
from typing import Any

import ipywidgets as w
from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry

from labkit.text import cut
from labkit.widgets.fields import BadInput, parse_json
from labkit.widgets.markup import as_json, note
from labkit.widgets.nested_fields import Maker
from labkit.widgets.schemas import Schema
from labkit.widgets.view import set_visible


class Form:
    def __init__(self, schema: Schema, completes: bool = False) -> None:
        self._schema = schema
        top = {"properties": {}, **schema, "description": ""}
        self.root = Maker(schema, completes).field("arguments", top, True, 0)
        self.use_raw = w.Checkbox(description="Raw JSON, sent unchecked", indent=False)
        self.raw = w.Textarea(description="arguments", rows=4, _dom_classes=["lk-code"])
        self._raw_error = w.HTML()
        self._raw_box = w.VBox([self.raw, self._raw_error], _dom_classes=["lk-field"])
        set_visible(self._raw_box, False)
        self.use_raw.observe(self._switch, "value")
        self.widget = w.VBox([self.root.widget, self._raw_box])

    def read(self) -> dict[str, Any] | None:
        """The arguments, or None after showing each problem beside its field."""
        if self.use_raw.value:
            return self._read_raw()
        for field in self.root.walk():
            field.show_error("")
        try:
            arguments: dict[str, Any] = self.root.read()
        except BadInput:
            return None
        problems = self._problems(arguments)
        for path, problem in problems:
            field = self.root
            for step in path:
                field = field.children().get(step, field)
            field.show_error(cut(problem, 300))
        return None if problems else arguments

    def take_over(self, old: "Form") -> None:
        """Keep what was typed into the form of an earlier version of the same tool."""
        self.root.take_over(old.root)
        self.use_raw.value, self.raw.value = old.use_raw.value, old.raw.value

    def _problems(self, arguments: dict[str, Any]) -> list[tuple[list[str | int], str]]:
        try:
            kind = validator_for(self._schema, default=Draft202012Validator)
            errors = kind(self._schema, registry=Registry()).iter_errors(arguments)
            return [(list(error.absolute_path), error.message) for error in errors]
        except Exception:  # a schema that cannot be applied leaves the judging to the server
            return []

    def _read_raw(self) -> dict[str, Any] | None:
        self._raw_error.value = ""
        try:
            if isinstance(arguments := parse_json(self.raw.value), dict):
                return arguments
            raise ValueError('The arguments must be a JSON object, such as {"name": "value"}.')
        except ValueError as error:
            self._raw_error.value = note(str(error), is_error=True)
            return None

    def _switch(self, change: dict[str, Any]) -> None:
        set_visible(self._raw_box, change["new"])
        set_visible(self.root.widget, not change["new"])
        if change["new"]:
            self.raw.value = self.raw.value or "{}"
            with contextlib.suppress(BadInput):
                self.raw.value = as_json(self.root.read())
