"""Words for the practice model. It can quote what it was given; it cannot compose."""

import operator
import re
from fractions import Fraction

from labkit.host.practice import language
from labkit.text import cut

_SUMMARY = re.compile(r"summar|摘要|總結|总结", re.IGNORECASE)
_SUM = re.compile(
    r"(?i)(?:what(?: is|'s)|calculate)?\s*(-?\d{1,30}(?:\.\d+)?)\s*([-+*/])\s*(\d{1,30}(?:\.\d+)?)"
    r"\s*(?:=|等於多少|等于多少|是多少)?\s*[?？.]?"
)
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in cut(text.strip() or "(nothing)", 1_500).splitlines())


def from_source(request: str, source: str, text: str) -> str:
    """The part of `text` that answers the request best, or all of it."""
    if _SUMMARY.search(request):
        opening = " ".join(language.sentences(text)[:2])
        return f"I cannot summarize, but {source} begins:\n\n{quote(opening)}"
    best = best_sentences(request, [text], ignoring=source)
    return f"From {source}:\n\n{quote(' '.join(best) or text)}"


def best_sentences(request: str, texts: list[str], ignoring: str = "") -> list[str]:
    """The statements that share the most key words with the request."""
    wanted = (
        language.meanings(language.bare(request)) - language.VAGUE - language.meanings(ignoring)
    )
    statements = [s for text in texts for s in language.sentences(text) if s[-1] not in "?？"]
    scores = {sentence: len(wanted & language.meanings(sentence)) for sentence in statements}
    top = max(scores.values(), default=0)
    return [sentence for sentence, score in scores.items() if score == top > 0][-3:]


def as_markdown(name: str, text: str) -> str:
    title = re.sub(r"[-_]", " ", name.rpartition("/")[2].rsplit(".", 1)[0]).capitalize()
    return "\n".join([f"# {title}", "", *(f"- {each}" for each in language.sentences(text))])


def arithmetic(request: str) -> str | None:
    if not (found := _SUM.fullmatch(request)):
        return None
    left, sign, right = found.groups()
    if sign == "/" and not Fraction(right):
        return "Nothing can be divided by zero."
    value = _OPERATORS[sign](Fraction(left), Fraction(right))
    return f"{left} {sign} {right} = {value if value.denominator == 1 else float(value)}"
