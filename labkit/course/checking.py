"""`check`: runs an exercise's check on the learner's work, and gives a verdict."""

import ast
import importlib
import inspect
import os
import traceback
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from labkit import paths
from labkit.connection.errors import ExplainedError, root_cause
from labkit.connection.tracebacks import is_library
from labkit.course import progress
from labkit.course.catalogue import Exercise, find_exercise, python_name
from labkit.course.isolation import Hung, run_isolated
from labkit.course.trial import Trial, Wrong
from labkit.host.free import practice_only
from labkit.text import cut, printable

TIME_LIMIT = 20.0
Status = Literal["passed", "failed", "crashed", "not attempted"]
_AWAIT_ADVICE = ". Is an `await` missing? To use the result at once, write `(await call()).field`."
_LABKIT = str(Path(paths.__file__).parent)


@dataclass(frozen=True, repr=False)
class Verdict:
    exercise: str
    status: Status
    message: str

    def __repr__(self) -> str:
        return printable(f"{self.exercise}: {self.status}. {self.message}")


async def check(exercise_id: str, work: object) -> Verdict:
    """Check an exercise. `work` is a value, a function or the path of a file, as the task says."""
    exercise = find_exercise(exercise_id)
    status, message = _at_a_glance(exercise, work) or await _try_out(exercise, work)
    if status == "not attempted":
        message += f' If you are stuck, `labkit.hint("{exercise.id}")` gives a hint.'
    if status == "passed":
        try:
            progress.record_pass(paths.workspace(), exercise.id)
        except OSError as error:
            message += f" Your progress could not be saved: {error}"
    return Verdict(exercise.id, status, message)


def _at_a_glance(exercise: Exercise, work: object) -> tuple[Status, str] | None:
    """A verdict that needs nothing to be run."""
    if work is ...:
        return "not attempted", "Put your answer in place of `...`, run that cell, then this one."
    if exercise.work == "function" and not callable(work):
        return "failed", "Pass the function or class itself to `check`, with no parentheses."
    if exercise.work == "file":
        if not isinstance(work, str | os.PathLike):
            return "failed", "Pass the name of your file to `check`, as a string."
        if not (file := Path(work)).is_file():
            return "failed", f"There is no file {file.resolve()}. Run the cell that saves it."
        starter = exercise.starter(exercise.files[-1])
        if _code_of(file.read_bytes()) == _code_of(starter.encode("utf-8")):
            return "not attempted", f"{file.name} is still the starter. Edit its cell and run it."
    return None


def _code_of(source: bytes) -> str | None:
    """The same for two files that differ only in comments and layout."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


async def _try_out(exercise: Exercise, work: object) -> tuple[Status, str]:
    checks = importlib.import_module(f"labkit.course.lessons.{exercise.folder.name}.checks")
    run_check = getattr(checks, python_name(exercise.id))
    trial = Trial()

    async def job() -> None:
        practice_only.set(True)
        async with trial.cleanup:
            await run_check(trial, Path(str(work)) if exercise.work == "file" else work)

    try:
        error = await run_isolated(job, TIME_LIMIT)
    finally:
        trial.kill_servers()
    if error is None:
        return "passed", run_check.__doc__
    status, what_happened = _judge(root_cause(error))
    tried = "" if status == "not attempted" else trial.tried
    return status, cut(f"{tried} {what_happened}".strip(), 3_000)


def _judge(error: BaseException) -> tuple[Status, str]:
    frames = traceback.extract_tb(error.__traceback__)
    match error:
        case Wrong():
            return "failed", str(error)
        case NotImplementedError():
            usual = "Write your code in place of `raise NotImplementedError`, and run that cell."
            return "not attempted", str(error) or usual
        case Hung():
            return "crashed", f"It was still running after {TIME_LIMIT:g} s.{_where(error.frames)}"
        case SystemExit():
            return "crashed", f"Your code tried to exit the program.{_where(frames)}"
        case ExplainedError():
            return "crashed", f"{error}{_where(frames)}"
    match getattr(error, "body", None):
        case {"error": {"type": "invalid_request_error", "message": str(reason)}}:
            return "failed", f"The model rejected the request that your code sent: {reason}"
    if inspect.iscoroutine(unawaited := getattr(error, "obj", None)):
        unawaited.close()  # or Python would warn about it under some later cell
    advice = _AWAIT_ADVICE if "coroutine" in str(error) else ""
    return "crashed", f"It raised {type(error).__name__}: {error}{advice}{_where(frames)}"


def _where(frames: list[traceback.FrameSummary]) -> str:
    theirs = [f for f in frames if not is_library(f.filename) and _LABKIT not in f.filename]
    if not theirs:
        return ""
    frame = theirs[-1]
    return f"\nLook at line {frame.lineno}, in {frame.name}:\n    {frame.line}"
