"""The steps of a turn. A view is told when one is added, and again each time it changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from labkit.connection.messages import WireMessage

Json = dict[str, Any]


@dataclass(eq=False)
class Said:
    """What the user typed."""

    text: str


@dataclass(eq=False)
class Fetch:
    """A prompt that the user chose, or a resource that the application attached."""

    primitive: Literal["prompt", "resource"]
    server: str
    name: str
    outcome: object  # the SDK's result, or the error


@dataclass(eq=False)
class Reply:
    """One request to the model. `text` grows while the reply streams."""

    model: str
    request: Json
    text: str = ""
    content: list[Json] = field(default_factory=list)
    stop_reason: str | None = None
    finished: bool = False


@dataclass(eq=False)
class ToolUse:
    """A tool call that the model chose."""

    server: str
    name: str
    arguments: Json
    state: Literal["waiting", "running", "done", "failed", "denied", "stopped"] = "running"
    outcome: object = None
    diff: str = ""


@dataclass(eq=False)
class Notice:
    text: str
    is_error: bool = False


Step = Said | Fetch | Reply | ToolUse | Notice


@dataclass(eq=False)
class Turn:
    """One message from the user, and all that came of it."""

    typed: str
    listener: Callable[["Turn", Step], None] = field(repr=False)
    steps: list[Step] = field(default_factory=list)
    listings: list[tuple[str, WireMessage]] = field(default_factory=list)  # tools/list, by server
    kept: bool = False  # whether it is in the history; if not, a view gives the draft back

    def show(self, step: Step) -> None:
        if step not in self.steps:
            self.steps.append(step)
        self.listener(self, step)

    @property
    def replies(self) -> list[Reply]:
        """One for each request to the model."""
        return [step for step in self.steps if isinstance(step, Reply)]

    @property
    def tool_calls(self) -> list[ToolUse]:
        return [step for step in self.steps if isinstance(step, ToolUse)]

    @property
    def text(self) -> str:
        """The model's last words."""
        return next((reply.text for reply in reversed(self.replies) if reply.text), "")

    @property
    def error(self) -> str | None:
        """Why the turn ended early, if it did."""
        errors = (step.text for step in self.steps if isinstance(step, Notice) and step.is_error)
        return next(errors, None)

    def __repr__(self) -> str:
        return "\n".join(filter(None, map(as_text, self.steps)))


CHOSEN_BY = {"prompt": "the user", "resource": "the application", "tool": "the model"}


def as_text(step: Step) -> str:
    """A step in plain text, for terminals and for notebooks read without their HTML."""
    match step:
        case Said():
            return f"You: {step.text}"
        case Fetch():
            return f"[{step.primitive} {step.name}, chosen by {CHOSEN_BY[step.primitive]}]"
        case ToolUse():
            return f"[tool {step.name}, chosen by the model: {step.state}]\n{step.diff}".strip()
        case Reply():
            return step.text
        case Notice():
            return f"{'Error' if step.is_error else 'Note'}: {step.text}"
