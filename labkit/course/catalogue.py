"""The lessons and their exercises, read from each lesson's `lesson.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from labkit.connection.errors import ExplainedError
from labkit.text import closest

QUIZ_NOTEBOOK = "11_quiz.ipynb"
_LESSONS = Path(__file__).parent / "lessons"


class CourseError(ExplainedError):
    """Something was asked of the course that it does not have or cannot do."""


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    work: Literal["value", "function", "file"]  # what the learner passes to `check`
    hints: list[str]
    folder: Path
    files: list[str]  # the same names in starters/ and in solutions/

    def starter(self, file: str) -> str:
        return (self.folder / "starters" / file).read_text(encoding="utf-8")

    def solution(self, file: str) -> str:
        return (self.folder / "solutions" / file).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Lesson:
    notebook: str
    title: str
    exercises: list[Exercise]

    @property
    def is_extra(self) -> bool:
        return self.notebook.startswith("extras/")


@cache
def lessons() -> list[Lesson]:
    """The ten lessons in order, then the extras."""
    found = []
    for file in _LESSONS.glob("*/lesson.toml"):
        table = tomllib.loads(file.read_text(encoding="utf-8"))
        exercises = [
            Exercise(name, folder=file.parent, **{"files": [f"{python_name(name)}.py"], **fields})
            for name, fields in table["exercises"].items()
        ]
        found.append((table["order"], Lesson(table["notebook"], table["title"], exercises)))
    return [lesson for _, lesson in sorted(found, key=lambda pair: pair[0])]


def notebooks() -> list[str]:
    return sorted([QUIZ_NOTEBOOK, *(lesson.notebook for lesson in lessons())])


def exercises() -> dict[str, Exercise]:
    return {exercise.id: exercise for lesson in lessons() for exercise in lesson.exercises}


def find_exercise(exercise_id: str) -> Exercise:
    if isinstance(exercise_id, str) and exercise_id in exercises():
        return exercises()[exercise_id]
    guess = closest(str(exercise_id), exercises())
    advice = f'Did you mean "{guess}"?' if guess else f"The ids are: {', '.join(exercises())}."
    raise CourseError(f"There is no exercise {exercise_id!r}. {advice}")


def python_name(exercise_id: str) -> str:
    return exercise_id.replace("-", "_")
