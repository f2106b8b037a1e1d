"""Pieces of HTML. All text from users, servers and models goes through `escape` or `markdown`."""

import html
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from labkit import paths
from labkit.text import cut, printable

STATIC = Path(__file__).parent / "static"
MAX_SHOWN = 6_000  # characters of one text on a card
# Keeps JupyterLab from reading the text between two dollar signs as mathematics.
ROOT_CLASSES = "lk tex2jax_ignore mathjax_ignore"


class _WebLinksOnly(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


# No raw HTML, and no images: showing one would send a request.
_MARKDOWN = _WebLinksOnly("js-default", {"breaks": True}).disable("image")


def escape(text: object) -> str:
    return html.escape(printable(str(text)), quote=False)


def markdown(text: str) -> str:
    rendered: str = _MARKDOWN.render(printable(text))
    return rendered.replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href=')


def prose(text: str) -> str:
    """Plain text that keeps its lines, with `code` marked."""
    marked = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))
    return f'<div class="lk-prose">{marked}</div>'


def pre(text: str, limit: int = MAX_SHOWN) -> str:
    return f"<pre>{escape(cut(text, limit))}</pre>"


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, default=repr)


def shortened(value: object, limit: int) -> object:
    """JSON data with its long strings and lists cut, so that its shape stays in view."""
    match value:
        case str() if len(value) > limit:
            return f"{value[:limit]}... [cut from {len(value):,} characters]"
        case list():
            more = [f"[cut from {len(value):,} items]"] if len(value) > limit else []
            return [shortened(item, limit) for item in value[:limit]] + more
        case dict():
            return {key: shortened(item, limit) for key, item in value.items()}
    return value


def muted(text: object) -> str:
    return f'<span class="lk-muted">{escape(text)}</span>'


def badge(primitive: str) -> str:
    return f'<span class="lk-badge lk-{primitive}">{primitive}</span>'


def note(text: str, is_error: bool = False) -> str:
    return f'<div class="lk-note{" lk-error" * is_error}">{prose(cut(text, MAX_SHOWN))}</div>'


def fold(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"


def lazy_fold(summary: str, action: str) -> str:
    """In a `Feed`: a fold whose body is asked for when it is opened."""
    return f'<details data-load="{action}"><summary>{summary}</summary><div></div></details>'


def button(label: str, action: str, primary: bool = False) -> str:
    """In a `Feed`: a button that reports `action`."""
    style = "lk-button lk-primary" if primary else "lk-button"
    return f'<button class="{style}" data-action="{action}">{label}</button>'


def notebook_link(notebook: str, label: str) -> str:
    """A link to a notebook of the workspace, relative to the notebook that is running."""
    relative = Path(os.path.relpath(paths.workspace() / notebook)).as_posix()
    return f'<a href="{html.escape(relative)}" data-notebook>{escape(label)}</a>'


def within(parts: Iterable[str], room: int) -> str:
    """As many parts as fit into `room` bytes."""
    shown: list[str] = []
    for part in parts:
        room -= len(part.encode("utf-8"))
        if room < 0:
            return "".join(shown) + note("There is more than fits here. The result has all of it.")
        shown.append(part)
    return "".join(shown)


def standalone(body: str) -> str:
    """For a cell's output, which must carry its own style."""
    return f'<div class="{ROOT_CLASSES}"><style>{_card_style()}</style>{body}</div>'


@cache
def _card_style() -> str:
    style = (STATIC / "cards.css").read_text(encoding="utf-8")
    return " ".join(re.sub(r"/\*.*?\*/", "", style).split())
