"""Every exercise: the starter, the solution, another solution, and typical mistakes."""

import ast
from textwrap import dedent

import pytest
from attempts import MISTAKES, OTHER
from helpers import write

import labkit
from labkit.course.catalogue import exercises, lessons
from labkit.course.lessons.json_rpc_by_hand import checks as by_hand

EXERCISES = pytest.mark.parametrize("exercise", exercises().values(), ids=exercises())


async def check(exercise, source, file=None):
    """Hand `source` in as a learner would: as a file, or as the last thing that a cell defines."""
    if exercise.work == "file":
        for name in exercise.files:
            write(name, exercise.solution(name))
        write(file or exercise.files[-1], source)
        return await labkit.check(exercise.id, exercise.files[-1])
    names = {}
    exec(compile(source := dedent(source), "cell", "exec"), names)
    last = ast.parse(source).body[-1]
    return await labkit.check(exercise.id, names[getattr(last, "name", 0) or last.targets[0].id])


# The starters and the solutions are run inside their notebooks: see tests/notebooks.
class TestOtherSolutions:
    @EXERCISES
    async def test_passes(self, exercise):
        verdict = await check(exercise, OTHER[exercise.id], exercise.files[0])
        assert verdict.status == "passed", verdict.message


class TestMistakes:
    @EXERCISES
    async def test_each_gets_its_own_message(self, exercise, monkeypatch):
        solution = exercise.solution(exercise.files[-1])
        assert len({expected for _, _, expected in MISTAKES[exercise.id]}) >= 2
        for old, new, expected in MISTAKES[exercise.id]:
            if isinstance(old, tuple):  # everything from one marker up to the other
                old = solution[solution.index(old[0]) : solution.index(old[1])]
            assert old in solution
            monkeypatch.setattr(by_hand, "PATIENCE", 1 if "newline" in expected else 15)
            verdict = await check(exercise, solution.replace(old, new))
            assert verdict.status in ("failed", "crashed"), (old, verdict)
            assert expected in verdict.message, (old, verdict)


def test_the_course_is_complete():
    main = [lesson for lesson in lessons() if not lesson.is_extra]
    assert (len(main), len(lessons())) == (10, 15)
    assert sum(len(lesson.exercises) for lesson in main) >= 24
    assert all(len(lesson.exercises) in (2, 3) for lesson in lessons())
    assert all(len(exercise.hints) in (2, 3) for exercise in exercises().values())
