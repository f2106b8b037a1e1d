"""The quiz's questions, and the marking of answers."""

import hashlib
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from labkit.course import progress
from labkit.course.catalogue import CourseError, Lesson, lessons

LETTERS = "ABCD"


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    is_right: bool = False


@dataclass(frozen=True, repr=False)
class Question:
    number: int
    id: str
    lesson: Lesson
    text: str
    code: str
    options: dict[str, Option]  # by letter

    def __repr__(self) -> str:
        options = (f"{letter}. {option.text}" for letter, option in self.options.items())
        return "\n".join(filter(None, [f"{self.number}. {self.text}", self.code, *options]))


@dataclass(frozen=True, repr=False)
class Marked:
    question: Question
    letter: str

    @property
    def correct(self) -> bool:
        return self.question.options[self.letter].is_right

    @property
    def explanation(self) -> str:
        return self.question.options[self.letter].why

    def __repr__(self) -> str:
        start = f"{self.question.number}{self.letter}"
        if self.correct:
            return f"{start} is right. {self.explanation}"
        return f"{start} is not right. {self.explanation} See {self.question.lesson.notebook}."


@cache
def questions() -> list[Question]:
    table = tomllib.loads(Path(__file__).with_name("quiz.toml").read_text(encoding="utf-8"))
    found = []
    for number, (name, fields) in enumerate(table.items(), 1):
        options = [Option(text, why) for text, why in fields["wrong"]]
        options.append(Option(fields["right"][0], fields["right"][1], is_right=True))
        # Shuffled, but the same for everyone, so that "3B" means one thing in a class.
        options.sort(key=lambda option: hashlib.sha256(option.text.encode("utf-8")).digest())
        lesson, code = lessons()[fields["lesson"] - 1], fields.get("code", "").strip()
        lettered = dict(zip(LETTERS, options, strict=True))
        found.append(Question(number, name, lesson, fields["text"], code, lettered))
    return found


def find_question(number: int) -> Question:
    if not isinstance(number, int) or not 1 <= number <= len(questions()):
        raise CourseError(f"There is no question {number!r}. They go from 1 to {len(questions())}.")
    return questions()[number - 1]


def mark(workspace: Path, number: int, letter: str) -> Marked:
    question = find_question(number)
    chosen = unicodedata.normalize("NFKC", str(letter)).strip().upper()
    if chosen not in question.options:
        raise CourseError(f"Answer with one of the letters {', '.join(LETTERS)}, not {letter!r}.")
    marked = Marked(question, chosen)
    progress.record_answer(workspace, question.id, marked.correct)
    return marked


@dataclass(frozen=True, repr=False)
class Score:
    first_try: int
    answered: int
    total: int
    missed: list[int]  # the numbers of those that are answered, but not yet rightly

    def __repr__(self) -> str:
        return (
            f"First try: {self.first_try} right of {self.answered} answered ({self.total} in all)."
        )


def score(earned: progress.Progress) -> Score:
    answered = [question for question in questions() if question.id in earned.first_try]
    return Score(
        first_try=sum(earned.first_try[question.id] for question in answered),
        answered=len(answered),
        total=len(questions()),
        missed=[q.number for q in answered if q.id not in earned.answered_right],
    )
