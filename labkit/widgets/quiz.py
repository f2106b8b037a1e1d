"""The quiz widget. The page is sent an explanation only after its option is chosen."""

from typing import Any

from labkit import paths
from labkit.course import progress, quiz
from labkit.widgets.feed import Feed
from labkit.widgets.markup import button, fold, muted, note, notebook_link, pre, prose
from labkit.widgets.view import View


class Quiz(View):
    """The quiz. From code: `question(1)`, `answer(1, "B")` and `score`."""

    def __init__(self) -> None:
        self._workspace = paths.workspace()
        self._feed: Feed | None = None
        self._to_ask: list[quiz.Question] = []
        self._marked: quiz.Marked | None = None

    def question(self, number: int) -> quiz.Question:
        return quiz.find_question(number)

    def answer(self, number: int, letter: str) -> quiz.Marked:
        """Mark an answer. The first one given to each question counts towards the score."""
        marked = quiz.mark(self._workspace, number, letter)
        if self._to_ask and self._to_ask[0] is marked.question:
            self._marked = marked
        elif marked.question in self._to_ask:
            self._to_ask.remove(marked.question)
        self._draw()
        return marked

    @property
    def score(self) -> quiz.Score:
        return quiz.score(progress.load(self._workspace))

    def __repr__(self) -> str:
        return f"[A quiz of {len(quiz.questions())} questions. Run this cell to take it.]"

    def _build(self) -> list[Any]:
        answered = progress.load(self._workspace).first_try
        self._to_ask = [question for question in quiz.questions() if question.id not in answered]
        self._feed = Feed("lk-quiz", self._on_action)
        self._draw()
        return [self._feed]

    def _on_action(self, verb: str, letter: str) -> None:
        if verb == "choose" and self._to_ask and not self._marked:
            self.answer(self._to_ask[0].number, letter)
        elif verb == "next" and self._marked:
            self._to_ask, self._marked = self._to_ask[1:], None
        elif verb == "retry":
            self._to_ask = [quiz.find_question(number) for number in self.score.missed]
        elif verb == "again":
            self._to_ask = list(quiz.questions())
        self._draw()

    def _draw(self) -> None:
        if self._feed:
            self._feed.put("page", self._page)

    def _page(self) -> str:
        earned = progress.load(self._workspace)
        score = quiz.score(earned)
        problems = "".join(map(note, earned.problems))
        if not self._to_ask:
            retry = button(f"Retry the {len(score.missed)} that you missed", "retry:", True)
            again = button("Go through all of them again", "again:")
            buttons = f'<div class="lk-row">{retry if score.missed else ""}{again}</div>'
            return f'{problems}<p tabindex="-1" data-focus><b>{score}</b></p>{buttons}'
        question = self._to_ask[0]
        heading = f"<b>Question {question.number} of {score.total}</b> {muted(score)}"
        text = prose(question.text) + (pre(question.code) if question.code else "")
        focus = "" if self._marked else ' tabindex="-1" data-focus'
        options = "".join(self._option(letter, o) for letter, o in question.options.items())
        feedback = _feedback(self._marked) if self._marked else ""
        return f"{problems}<div{focus}>{heading}{text}</div>{options}{feedback}"

    def _option(self, letter: str, option: quiz.Option) -> str:
        state = " disabled" if self._marked else ""
        if self._marked and self._marked.letter == letter:
            state += ' aria-pressed="true"'
        label = f"<b>{letter}</b>{prose(option.text)}"
        return f'<button class="lk-option" data-action="choose:{letter}"{state}>{label}</button>'


def _feedback(marked: quiz.Marked) -> str:
    question = marked.question
    if marked.correct:
        wrong = {letter: o for letter, o in question.options.items() if not o.is_right}
        reasons = "".join(prose(f"{letter}: {option.why}") for letter, option in wrong.items())
        style, title, more = "passed", "✓ Right", fold("Why not the others", reasons)
    else:
        lesson = notebook_link(question.lesson.notebook, question.lesson.title)
        style, title, more = "failed", "✗ Not right", f"<div>Read again: {lesson}</div>"
    return (
        f'<div class="lk-card lk-{style}" tabindex="-1" data-focus><b>{title}</b>'
        f"{prose(marked.explanation)}{more}</div>"
        f'<div class="lk-row">{button("Next", "next:", True)}</div>'
    )
