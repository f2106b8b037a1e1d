"""The course map: what is done, and the next step."""

from typing import Any

from labkit import paths
from labkit.course import progress as store
from labkit.course import quiz
from labkit.course.catalogue import QUIZ_NOTEBOOK, Lesson, exercises, lessons
from labkit.widgets.feed import Feed
from labkit.widgets.markup import escape, muted, note, notebook_link
from labkit.widgets.view import View


class CourseMap(View):
    def __init__(self) -> None:
        self._workspace = paths.workspace()

    @property
    def passed(self) -> set[str]:
        """The ids of the exercises that have passed."""
        return store.load(self._workspace).passed & exercises().keys()

    def __repr__(self) -> str:
        earned = store.load(self._workspace)
        lines = [f"{len(self.passed)} of {len(exercises())} exercises passed.", *earned.problems]
        step = earned.next_step(len(quiz.questions()))
        return "\n".join(lines + ([f"Next: {step[1]} ({step[0]})"] if step else []))

    def _build(self) -> list[Any]:
        feed = Feed("lk-map", lambda verb, key: None)
        store.listeners.append(lambda: feed.put("map", self._html))
        feed.put("map", self._html)
        return [feed]

    def _html(self) -> str:
        earned = store.load(self._workspace)
        step = earned.next_step(len(quiz.questions()))
        ahead = f"Next: {notebook_link(*step)}" if step else "You have finished everything."
        rows = [_row(lesson, earned.passed) for lesson in lessons()]
        quiz_link = notebook_link(QUIZ_NOTEBOOK, "The quiz")
        score = f"<div>{quiz_link}</div><div>{muted(quiz.score(earned))}</div>"
        rows.insert(sum(not lesson.is_extra for lesson in lessons()), score)
        heading = (
            f"<p><b>{len(self.passed)} of {len(exercises())} exercises passed.</b> {ahead}</p>"
        )
        problems = "".join(map(note, earned.problems))
        return f'{problems}{heading}<div class="lk-grid">{"".join(rows)}</div>'


def _row(lesson: Lesson, passed: set[str]) -> str:
    prefix = "Extra:" if lesson.is_extra else f"{int(lesson.notebook[:2])}."
    marks = (
        f'<span class="lk-done">✓ {escape(each.title)}</span>'
        if each.id in passed
        else muted(f"○ {each.title}")
        for each in lesson.exercises
    )
    title = notebook_link(lesson.notebook, f"{prefix} {lesson.title}")
    return f"<div>{title}</div><div>{''.join(marks)}</div>"


def progress() -> CourseMap:
    """The course map, with what you have passed and what comes next."""
    return CourseMap()
