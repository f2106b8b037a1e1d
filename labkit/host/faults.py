"""One plain sentence, with the next step, for each way in which a model request fails."""

import anthropic
import httpx2

from labkit.host.models import Model
from labkit.text import cut

_BUSY = "The model's service is overloaded ({status}), so wait a moment and send it again."
_BY_STATUS = {
    401: "The model's service rejected the key (401), so check {key} and make the chat again.",
    402: "The account has no credit left (402), so add some, or set LABKIT_MODEL=practice.",
    403: "The key may not use {name} (403), so check its permissions or change LABKIT_MODEL.",
    404: "The service has no model called {name} (404), so check LABKIT_MODEL.",
    413: "The request is too large (413), so attach less or start a new chat.",
    429: "The account has reached its rate limit (429), so wait a minute and send it again.",
    503: _BUSY,
    529: _BUSY,
}
CUT_STREAM = "The reply was cut off on its way here, so send the message again."
NO_STREAM = (
    "The model's service streamed nothing, so send the message again, and if that does not help, "
    "check that its address serves the Messages API."
)


def describe(error: Exception, model: Model) -> str:
    if isinstance(error, anthropic.APITimeoutError | httpx2.TimeoutException):
        return "The model did not answer in time, so check the network and send it again."
    if isinstance(error, anthropic.APIConnectionError):
        what = (
            "that it is running at LABKIT_BASE_URL" if model.provider == "local" else "the network"
        )
        return f"The model could not be reached, so check {what} and send it again."
    if isinstance(error, httpx2.TransportError):
        return CUT_STREAM
    if isinstance(error, anthropic.APIStatusError):
        if error.status_code == 404 and model.provider == "local":
            return (
                f"The server found no {model.name} (404), so check LABKIT_MODEL, "
                "and that LABKIT_BASE_URL serves the Messages API."
            )
        if sentence := _BY_STATUS.get(error.status_code):
            key = "ANTHROPIC_API_KEY" if model.provider == "anthropic" else "your credentials"
            return sentence.format(status=error.status_code, name=model.name, key=key)
        step = "Start a new chat if it happens again" if error.status_code == 400 else "Try again"
        return f"The model's service reported an error: {_reason(error, model)} {step}."
    return f"The model request failed: {type(error).__name__}: {_reason(error, model)}"


def _reason(error: Exception, model: Model) -> str:
    match getattr(error, "body", None):
        case {"error": {"message": str(text)}} | {"message": str(text)}:
            pass
        case _:
            text = str(error)
    # A gateway may quote the request back, headers and all.
    for credential in ("api_key", "auth_token", "access_token", "aws_session_token"):
        if len(secret := getattr(model.client, credential, None) or "") > 7:
            text = text.replace(secret, "[hidden]")
    return cut(text, 500).rstrip(".") + "."
