"""Errors that explain themselves."""

from labkit.text import printable


class ExplainedError(Exception):
    """An error whose message is the whole story, so that a traceback would only bury it."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of the traceback."""
        return [printable(f"{type(self).__name__}: {self}")]


class ServerError(ExplainedError):
    """A server failed to start, died or never answered. The text names the cause."""


def root_cause(error: BaseException) -> BaseException:
    """The first real error inside nested `ExceptionGroup`s."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
