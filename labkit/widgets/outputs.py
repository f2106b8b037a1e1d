"""How a result, a chat turn or a verdict is shown when it ends a cell."""

from IPython.lib.pretty import RepresentationPrinter

from labkit.connection.calls import call_of
from labkit.course.checking import Verdict
from labkit.host.steps import Turn
from labkit.text import cut, printable
from labkit.widgets.cards import SAVED_ROOM, card, card_text
from labkit.widgets.markup import MAX_SHOWN, muted, prose, standalone
from labkit.widgets.transcript import turn_html

Bundle = dict[str, str]
_MARKS = {"passed": "✓", "failed": "✗", "crashed": "!", "not attempted": "○"}


def for_call(outcome: object) -> Bundle | None:
    if (call := call_of(outcome)) is None:
        return None  # not from a labkit connection, so it shows as usual
    return _bundle(card(outcome, SAVED_ROOM), card_text(outcome, call))


def print_error(error: Exception, printer: RepresentationPrinter, cycle: bool) -> None:
    call = call_of(error)
    printer.text(card_text(error, call) if call else repr(error))


def for_turn(turn: Turn) -> Bundle:
    return _bundle(turn_html(turn), printable(cut(repr(turn), MAX_SHOWN)))


def for_verdict(verdict: Verdict) -> Bundle:
    style = verdict.status.replace(" ", "-")
    heading = (
        f"<b>{_MARKS[verdict.status]} {verdict.status.capitalize()}</b> {muted(verdict.exercise)}"
    )
    html = f'<div class="lk-card lk-{style}"><div>{heading}</div>{prose(verdict.message)}</div>'
    return _bundle(html, repr(verdict))


def _bundle(html: str, text: str) -> Bundle:
    return {"text/html": standalone(html), "text/plain": text}
