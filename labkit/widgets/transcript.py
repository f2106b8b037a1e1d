"""The steps of a chat turn as HTML, for the chat widget and for a turn that ends a cell."""

from labkit.host.practice import LABEL
from labkit.host.steps import CHOSEN_BY, Fetch, Notice, Reply, Said, Step, ToolUse, Turn
from labkit.text import cut
from labkit.widgets import markup
from labkit.widgets.cards import LIVE_ROOM, SAVED_ROOM, card
from labkit.widgets.markup import as_json, badge, button, escape, fold, lazy_fold, muted, pre

_MAX_EXACT = 2_000_000  # characters of a request, or of arguments that wait for approval


def turn_html(turn: Turn) -> str:
    return markup.within((step_html(step) for step in turn.steps), 2 * SAVED_ROOM)


def step_html(step: Step, key: str | None = None) -> str:
    """With a `key`, it is for a live `Feed`: its folds load when opened, and it has buttons."""

    def more(summary: str) -> str:
        return (
            lazy_fold(summary, f"detail:{key}") if key else fold(summary, detail_html(step, False))
        )

    match step:
        case Said():
            return f'<div class="lk-said"><b>You</b>{pre(step.text)}</div>'
        case Notice():
            return markup.note(step.text, step.is_error)
        case Reply():
            # The heading already says that this is the practice model.
            text = markup.markdown(step.text.removeprefix(LABEL))
            waiting = "" if step.finished else muted(" is answering")
            request = more("The request that the model was sent") if step.finished else ""
            return (
                f'<div class="lk-reply"><b>{escape(step.model)}</b>{waiting}{text}{request}</div>'
            )
        case Fetch():
            return _step(step.primitive, more(_title(step.primitive, step.name, step.server)))
        case ToolUse():
            title = f"{_title('tool', step.name, step.server)} · <b>{step.state}</b>"
            if step.outcome is not None:
                return _step("tool", more(title) + _diff(step.diff))
            arguments = pre(as_json(step.arguments), _MAX_EXACT if key else markup.MAX_SHOWN)
            buttons = _approval(key) if step.state == "waiting" and key else ""
            return _step("tool", f"<div>{title}</div>{arguments}{buttons}")


def detail_html(step: Step, is_live: bool = True) -> str:
    if isinstance(step, Reply):
        limit = _MAX_EXACT if is_live else markup.MAX_SHOWN
        ending = muted(f"The reply, with stop_reason {step.stop_reason}:")
        return pre(as_json(step.request), limit) + ending + pre(as_json(step.content), limit)
    if isinstance(step, Fetch | ToolUse):
        return card(step.outcome, LIVE_ROOM if is_live else SAVED_ROOM // 4)
    return ""


def _title(primitive: str, name: str, server: str) -> str:
    about = muted(f"on {cut(server, 100)}, chosen by {CHOSEN_BY[primitive]}")
    return f"{badge(primitive)} <code>{escape(cut(name, 300))}</code> {about}"


def _step(primitive: str, inside: str) -> str:
    return f'<div class="lk-step lk-{primitive}">{inside}</div>'


def _approval(key: str) -> str:
    choices = {"allow": "Allow", "always": "Always allow", "deny": "Deny"}
    buttons = (button(label, f"{name}:{key}", name == "allow") for name, label in choices.items())
    # Focus goes to the group, not to Allow, so that a stray Enter approves nothing.
    return (
        '<div class="lk-row" role="group" aria-label="Run this tool?" tabindex="-1" data-focus>'
        f"{''.join(buttons)}{muted('Tab, then Enter')}</div>"
    )


def _diff(diff: str) -> str:
    styles = {"+": "lk-added", "-": "lk-removed"}
    lines = (
        f'<div class="{styles.get(line[:1], "")}">{escape(line)}</div>'
        for line in diff.splitlines()
    )
    return f'<div class="lk-diff">{"".join(lines)}</div>' if diff else ""
