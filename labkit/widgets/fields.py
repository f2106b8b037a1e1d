"""One input for each kind of single JSON Schema value."""

import contextlib
import json
import math
import unicodedata
from collections.abc import Iterator
from typing import Any

import ipywidgets as w

from labkit.widgets.markup import muted, note
from labkit.widgets.schemas import Schema


class BadInput(Exception):
    """What was typed is not a value. The field shows why."""


class Field:
    """A field that is blank and optional is not sent."""

    def __init__(self, label: str, schema: Schema, required: bool) -> None:
        # ipywidgets would typeset these two characters as mathematics.
        label = label.replace("$", "＄").replace("\\", "＼")
        self.label = label if required else f"{label} (optional)"
        self.schema = schema
        self.required = required
        self.null = w.Checkbox(description=f"Send null for {label}", indent=False)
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

    def take_over(self, old: "Field") -> None:
        """Keep what was typed into the same field of an earlier version of the form."""
        self.null.value = old.null.value and bool(self.schema.get("nullable"))
        for name in self.children().keys() & old.children().keys():
            self.children()[name].take_over(old.children()[name])
        if isinstance(old, TextField) and isinstance(self, TextField):
            self.input.value = old.input.value  # as typed, even if it is not valid yet
        elif not self.children() and not old._is_empty():
            with contextlib.suppress(BadInput, ValueError):
                self._write(old._read())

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


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        advice = ' Text goes in "double quotes".'
        if set(text) & set("“”，："):
            advice = " JSON needs plain ASCII quotes and commas."
        raise ValueError(f"This is not JSON: {error}.{advice}") from None
