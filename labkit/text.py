"""Small text helpers that every layer needs."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

import chardet

# Everything that a terminal would obey instead of print, and the marks that reorder text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_saved(path: Path) -> str:
    """Read a file that a person saved, in whichever encoding their editor chose."""
    guess = chardet.detect(path.read_bytes(), encoding_era=chardet.EncodingEra.MODERN_WEB)
    return path.read_text(encoding=guess["encoding"] or "utf-8", errors="replace")


def cut(text: str, limit: int) -> str:
    """Shorten `text`, and say so."""
    if len(text) <= limit:
        return text
    return f"{text[:limit]}\n[cut: {limit:,} of {len(text):,} characters]"


def printable(text: str) -> str:
    """Spell out control characters, so that untrusted text cannot drive a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a misspelling of."""
    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.75)
    return by_folded[matches[0]] if matches else None


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
