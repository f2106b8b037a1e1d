"""The practice model as checks use it: it keeps each request, and stops a loop that never ends."""

import json

import httpx2

from labkit.host.models import Model, practice_model
from labkit.host.practice.api import handle, rejection
from labkit.host.steps import Json

_MOST_REQUESTS = 20


def recording_model(never_satisfied: bool = False) -> tuple[Model, list[Json]]:
    requests: list[Json] = []

    def record(request: httpx2.Request) -> httpx2.Response:
        requests.append(json.loads(request.content))
        if len(requests) > _MOST_REQUESTS:
            return rejection(
                f"This is request {len(requests)}, so the loop does not end. "
                "Does it add each reply to `messages`, and stop when no tool is asked for?"
            )
        if never_satisfied and (body := requests[-1]).get("messages"):
            # With the results blanked out it asks again. The length keeps its ids unique.
            first = body["messages"][:1]
            filler = [{"role": "system", "content": "."}] * (len(body["messages"]) - 1)
            request = httpx2.Request("POST", request.url, json=body | {"messages": first + filler})
        return handle(request)

    return practice_model(record), requests
