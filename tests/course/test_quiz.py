from collections import Counter

import pytest

import labkit
from labkit.course.catalogue import CourseError, lessons
from labkit.course.quiz import questions


def letter_of(question, right=True):
    return next(letter for letter, o in question.options.items() if o.is_right == right)


def test_it_covers_every_lesson():
    scenarios = questions()[6:]
    assert len(scenarios) >= 18
    assert {q.lesson.notebook for q in scenarios} == {each.notebook for each in lessons()[:10]}
    assert all(option.why for q in questions() for option in q.options.values())


def test_neither_position_nor_length_gives_the_answer_away():
    def length_rank(question):
        by_length = sorted(question.options.values(), key=lambda option: len(option.text))
        return [option.is_right for option in by_length].index(True)

    for feature in (letter_of, length_rank):
        counts = Counter(map(feature, questions()))
        assert len(counts) == 4
        assert max(counts.values()) <= len(questions()) / 3, counts


def test_only_the_first_try_counts_and_it_is_saved():
    quiz, first, second = labkit.Quiz(), *questions()[:2]
    wrong = quiz.answer(1, letter_of(first, right=False))
    assert not wrong.correct
    assert first.lesson.notebook in repr(wrong)
    assert quiz.score.missed == [1]
    assert quiz.answer(1, letter_of(first).lower()).correct
    assert quiz.answer(2, chr(ord(letter_of(second)) + 0xFEE0)).correct  # full-width
    score = labkit.Quiz().score
    assert (score.first_try, score.answered, score.missed) == (1, 2, [])
    for number, letter in [(0, "A"), (1, "E")]:
        with pytest.raises(CourseError):
            quiz.answer(number, letter)
