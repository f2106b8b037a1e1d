"""Runs a learner's code on a thread of its own, so that a hang or an exit gets a verdict.

A subprocess would be firmer, but a function from a notebook cannot be sent to one.
"""

import asyncio
import concurrent.futures
import contextlib
import contextvars
import ctypes
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, NoReturn


class Hung(Exception):
    def __init__(self, frames: list[traceback.FrameSummary]) -> None:
        self.frames = frames


class _Abandoned(BaseException):
    """Raised inside code that will not stop. `except Exception` does not catch it."""


async def run_isolated(
    job: Callable[[], Coroutine[Any, Any, None]], seconds: float
) -> BaseException | None:
    """Run `job`, and return what it raised: `Hung` if it took too long."""
    ended: concurrent.futures.Future[BaseException | None] = concurrent.futures.Future()
    ended.set_running_or_notify_cancel()
    tasks: list[asyncio.Task[Any] | None] = []

    async def guarded() -> BaseException | None:
        tasks.append(asyncio.current_task())
        try:
            await job()
        except BaseException as error:  # SystemExit too
            return error
        return None

    def on_thread() -> None:
        try:
            # Not asyncio.run, which nest-asyncio replaces.
            with asyncio.Runner() as runner:
                ended.set_result(runner.run(guarded()))
        except BaseException as error:
            if not ended.done():
                ended.set_result(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[on_thread], daemon=True)
    waiting = asyncio.wrap_future(ended)
    with _exit_only_raises():
        thread.start()
        try:
            for _ in range(round(seconds * 10)):  # in short waits, so that Stop is noticed
                await asyncio.wait([waiting], timeout=0.1)
                if waiting.done():
                    return waiting.result()
            return Hung(_where_stuck(thread, tasks[0]))
        finally:
            if not waiting.done():
                await _stop(thread, tasks[0] if tasks else None, waiting)


def _where_stuck(
    thread: threading.Thread, task: asyncio.Task[Any] | None
) -> list[traceback.FrameSummary]:
    """The coroutines that are waiting, then whatever the thread is running."""
    waiting = []
    coroutine: Any = task and task.get_coro()
    while frame := getattr(coroutine, "cr_frame", None):
        waiting.append((frame, frame.f_lineno))
        coroutine = coroutine.cr_await
    running = traceback.extract_stack(sys._current_frames().get(thread.ident or 0))
    return [*traceback.StackSummary.extract(iter(waiting)), *running]


async def _stop(
    thread: threading.Thread, task: asyncio.Task[Any] | None, ended: asyncio.Future[Any]
) -> None:
    if task:
        with contextlib.suppress(RuntimeError):  # its loop has just closed
            task.get_loop().call_soon_threadsafe(task.cancel)
    await asyncio.wait([ended], timeout=0.5)
    if not ended.done():
        # A loop that never awaits cannot be cancelled. This is CPython's way to break into it.
        ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
        await asyncio.wait([ended], timeout=0.5)


@contextlib.contextmanager
def _exit_only_raises() -> Iterator[None]:
    """In a notebook, `exit()` would shut the kernel down."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        yield
        return

    def raise_exit() -> NoReturn:
        raise SystemExit

    usual, shell.ask_exit = shell.ask_exit, raise_exit
    try:
        yield
    finally:
        shell.ask_exit = usual
