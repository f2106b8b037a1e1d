"""Routes a server's questions (elicitation and sampling) to whichever view made the call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from mcp import types


class Answerer(Protocol):
    async def elicit(self, params: types.ElicitRequestParams) -> types.ElicitResult: ...

    async def sample(
        self, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData: ...


class Questions:
    """With no view to ask, the call fails and says why: a cell must never wait for a click."""

    def __init__(self) -> None:
        self._answerers: list[Answerer] = []

    @contextmanager
    def answered_by(self, answerer: Answerer) -> Iterator[None]:
        self._answerers.append(answerer)
        try:
            yield
        finally:
            self._answerers.remove(answerer)

    async def elicit(
        self, context: object, params: types.ElicitRequestParams
    ) -> types.ElicitResult | types.ErrorData:
        if not self._answerers:
            return _nobody("asked the user a question", "elicitation_callback")
        return await self._answerers[-1].elicit(params)

    async def sample(
        self, context: object, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData:
        if not self._answerers:
            return _nobody("asked to use the model", "sampling_callback")
        return await self._answerers[-1].sample(params)


def _nobody(what: str, callback: str) -> types.ErrorData:
    return types.ErrorData(
        code=types.INVALID_REQUEST,
        message=f"The server {what}, and nothing here can answer. "
        f"Make the call from labkit.Inspector, or pass {callback}= to labkit.connect.",
    )
