"""Fills a tool's arguments from the words of a request, guided by the tool's schema."""

import contextlib
import json
import re
from typing import Any

from labkit.host.practice import language
from labkit.host.steps import Json

_NUMBER = re.compile(r"(?<![\w.])-?\d{1,30}(?:\.\d+)?", re.ASCII)
_REPLACEMENT = re.compile(
    r"(?:replace|change)\s+(.+?)\s+(?:with|to|by)\s+(.+?)(?:\s+in)?[\s.]*\Z"
    r"|[把將将](.+?)(?:改成|改為|改为|換成|换成)(.+?)[\s。]*\Z",
    re.IGNORECASE,
)
_LAST_PHRASE = re.compile(r".*(?:\b(?:in|for|of|about|to|called|named)\b|:)\s+(.+)", re.DOTALL)
_OLD, _NEW = {"old", "original", "search"}, {"new", "replacement", "edit"}


def parameters(tool: Json) -> dict[str, Json]:
    """Each parameter's schema, with a local $ref or an "or null" looked through."""
    root = tool["input_schema"]
    found = {}
    for name, schema in root.get("properties", {}).items():
        schema = schema if isinstance(schema, dict) else {}
        schema = schema | next((s for s in schema.get("anyOf", []) if isinstance(s, dict)), {})
        found[name] = root.get("$defs", {}).get(schema.get("$ref", "").split("/")[-1], {}) | schema
    return found


def replacement_parameters(tool: Json) -> tuple[str, str] | None:
    """The names of the old and the new text, if this is a tool that replaces text."""
    old = [name for name in parameters(tool) if language.meanings(name) & _OLD]
    new = [name for name in parameters(tool) if language.meanings(name) & _NEW]
    return (old[0], new[0]) if old and new else None


def takes_a_file(name: str, schema: Json) -> bool:
    words = language.meanings(name)
    described = language.meanings(str(schema.get("description", "")))
    return bool(words & {"document", "path", "filename", "id"}) or (
        "name" in words and "document" in described
    )


def fill(tool: Json, request: str, known_words: set[str]) -> list[Json]:
    """Arguments for one call, or for one a file or place. None at all if some are missing."""
    schemas = parameters(tool)
    arguments, request = _named_values(schemas, request)
    quotes, files = language.quotes(request), language.file_names(request)
    text = language.bare(request)
    if names := replacement_parameters(tool):
        found = _REPLACEMENT.search(text)
        texts = quotes or [part.strip(" 的") for part in (found.groups() if found else ()) if part]
        arguments = dict(zip(names, texts, strict=False)) | arguments
        quotes = quotes[2:]
    numbers = [json.loads(re.sub(r"^(-?)0+(?=\d)", r"\1", n)) for n in _NUMBER.findall(text)]
    required = tool["input_schema"].get("required", [])
    several: tuple[str, list[str]] | None = None
    for name, schema in schemas.items():
        kind = schema.get("type", "string")
        if name in arguments:
            continue
        if options := schema.get("enum"):
            said = [o for o in options if re.search(rf"(?i)\b{re.escape(str(o))}\b", request)]
            arguments |= {name: said[0]} if said else {}
        elif kind in ("integer", "number"):
            arguments |= {name: numbers.pop(0)} if numbers else {}
        elif name not in required or (names and name in names):
            continue
        elif kind == "boolean":
            arguments[name] = language.meanings(name) <= language.meanings(text)
        elif kind == "array":
            arguments |= {name: items} if (items := files or quotes or numbers) else {}
        elif takes_a_file(name, schema) and files and not several:
            several = name, files
        elif quotes:
            arguments[name] = quotes.pop(0)
        elif not several and not takes_a_file(name, schema):
            several = name, _phrases(text, known_words)
    calls = [{several[0]: value} | arguments for value in several[1]] if several else [arguments]
    return [call for call in calls if all(name in call for name in required)]


def _named_values(schemas: dict[str, Json], request: str) -> tuple[Json, str]:
    """The values that are given as name=value, and the request without them."""
    arguments: dict[str, Any] = {}
    for name, schema in schemas.items():
        if found := re.search(rf'\b{re.escape(name)}\s*=\s*(?:"([^"]*)"|([^\s,]+))', request):
            arguments[name] = found[found.lastindex or 0]
            if schema.get("type", "string") != "string":
                with contextlib.suppress(ValueError):
                    arguments[name] = json.loads(arguments[name])
            request = request.replace(found[0], " ")
    return arguments, request


def _phrases(text: str, known_words: set[str]) -> list[str]:
    """What follows the last "in" or "for", or else the words that the tool does not account for."""
    text = text.strip().rstrip("?.!？。")
    found = _LAST_PHRASE.match(text)
    # A name is a value even if the tool's description has it as an example.
    if found and (found[1][:1].isupper() or language.meanings(found[1]) - known_words):
        phrase = found[1].strip()
    else:
        phrase = " ".join(w for w in text.split() if language.meanings(w) - known_words)
    parts = re.split(r",\s*(?:and\s+)?|\s+and\s+", phrase)
    return parts if all(part[:1].isupper() for part in parts) else [phrase] if phrase else []
