"""Keeps exercise checks free of charge. It stands apart so that they need no `anthropic`."""

from contextvars import ContextVar

# While this is set, `model()` gives the practice model, and any other model refuses requests.
practice_only: ContextVar[bool] = ContextVar("practice_only", default=False)
