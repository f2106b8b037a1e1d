"""What the learner has earned.

Each achievement is a small file of its own that is written once. So kernels that write at the
same time cannot overwrite each other, and a damaged file costs only itself.
"""

import json
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from labkit import paths
from labkit.course.catalogue import QUIZ_NOTEBOOK, lessons

VERSION = 1
FOLDER = Path(paths.STATE, "progress")
listeners: list[Callable[[], None]] = []


@dataclass
class Progress:
    passed: set[str] = field(default_factory=set)
    first_try: dict[str, bool] = field(default_factory=dict)  # by question
    answered_right: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)

    def next_step(self, question_count: int) -> tuple[str, str] | None:
        """The notebook to open next, and what to do there."""
        steps = [
            (lesson.is_extra, lesson.notebook, f"{lesson.title}: {exercise.title}")
            for lesson in lessons()
            for exercise in lesson.exercises
            if exercise.id not in self.passed
        ]
        if len(self.first_try) < question_count:
            steps.append((False, QUIZ_NOTEBOOK, "The quiz"))
        return min(steps, key=lambda step: step[0])[1:] if steps else None


def load(workspace: Path) -> Progress:
    progress = Progress()
    answers = []
    for file in sorted((workspace / FOLDER).glob("*.json")):
        try:
            record = json.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError, RecursionError):
            record = None
        match record:
            case {"version": 1, "exercise": str(exercise)}:
                progress.passed.add(exercise)
            case {"version": 1, "question": str(name), "right": bool(right), "time": int(when)}:
                answers.append((when, name, right))
            case {"version": int(version)} if version > VERSION:
                progress.problems.append(f"{FOLDER / file.name} needs a newer labkit. It is kept.")
            case _:
                progress.problems.append(f"{FOLDER / file.name} is damaged. It is kept, unused.")
    for _, question, right in sorted(answers):
        progress.first_try.setdefault(question, right)
        if right:
            progress.answered_right.add(question)
    return progress


def record_pass(workspace: Path, exercise_id: str) -> None:
    if exercise_id not in load(workspace).passed:
        _write(workspace, exercise_id, {"exercise": exercise_id})


def record_answer(workspace: Path, question: str, right: bool) -> None:
    known = load(workspace)
    if question not in known.first_try or (right and question not in known.answered_right):
        _write(workspace, f"quiz-{question}", {"question": question, "right": right})


def _write(workspace: Path, name: str, record: dict[str, object]) -> None:
    (workspace / FOLDER).mkdir(parents=True, exist_ok=True)
    draft = workspace / FOLDER / f"{name}-{uuid.uuid4().hex[:12]}.tmp"
    content = {"version": VERSION, **record, "time": time.time_ns()}
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(draft.with_suffix(".json"))  # a reader never sees half a file
    for listener in listeners:
        listener()
