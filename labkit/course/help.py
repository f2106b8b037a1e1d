"""Hints, one at a time, and solutions."""

from collections import Counter
from dataclasses import dataclass

from labkit.course.catalogue import find_exercise

_hints_shown: Counter[str] = Counter()


@dataclass(repr=False)
class Help:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def hint(exercise_id: str) -> Help:
    """The next hint for an exercise, below those that you have already seen."""
    hints = find_exercise(exercise_id).hints
    _hints_shown[exercise_id] += 1
    shown = hints[: _hints_shown[exercise_id]]
    parts = [f"**Hint {number} of {len(hints)}.** {text}" for number, text in enumerate(shown, 1)]
    if shown == hints:
        parts.append(f'`labkit.solution("{exercise_id}")` shows an answer.')
    return Help("\n\n".join(parts))


def solution(exercise_id: str) -> Help:
    """The reference answer. Its comments give the reasons."""
    exercise = find_exercise(exercise_id)
    parts = []
    for file in exercise.files:
        heading = f"**{file}**\n\n" if len(exercise.files) > 1 else ""
        parts.append(f"{heading}```python\n{exercise.solution(file)}```")
    return Help("\n\n".join(parts))
