"""Reduces the many ways of writing a JSON Schema to the few that a form can draw."""

import contextlib
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]
_MOST_STEPS = 10  # references can go round in a circle


def simplified(raw: object, root: Schema) -> Schema:
    """Follow local references, mark "or null" as `nullable`, and make every choice an `enum`."""
    schema: Schema = dict(raw) if isinstance(raw, dict) else {}
    for _ in range(_MOST_STEPS):
        if "$ref" in schema:
            schema = _referred(schema.pop("$ref"), root) | schema
        elif inner := _only_branch(schema):
            schema = inner | schema
        else:
            break
    if isinstance(kinds := schema.get("type"), list):
        real = [kind for kind in kinds if kind != "null"]
        schema |= {"type": real[0] if len(real) == 1 else None, "nullable": real != kinds}
    if schema.get("type") == "boolean":
        schema.setdefault("enum", [True, False])
    if "const" in schema:
        schema["enum"] = [schema["const"]]
    return schema


def _referred(reference: object, root: Schema) -> Schema:
    """An empty registry has nothing to fetch with, so a network reference resolves to nothing."""
    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(root))
    with contextlib.suppress(Unresolvable, ValueError, TypeError, AttributeError):
        found = resolver.lookup(str(reference)).contents
        return dict(found) if isinstance(found, dict) else {}
    return {}


def _only_branch(schema: Schema) -> Schema | None:
    """Take a union out of `schema`, if it comes down to one thing or a list of constants."""
    for keyword in ("anyOf", "oneOf", "allOf"):
        branches = schema.get(keyword)
        if not isinstance(branches, list) or not all(isinstance(b, dict) for b in branches):
            continue
        real = [branch for branch in branches if branch.get("type") != "null"]
        nullable = {"nullable": True} if real != branches else {}
        if real and all("const" in branch for branch in real):
            del schema[keyword]
            titles = [branch.get("title", branch["const"]) for branch in real]
            return {"enum": [branch["const"] for branch in real], "enumNames": titles} | nullable
        if len(real) == 1:
            del schema[keyword]
            return dict(real[0]) | nullable
    return None
