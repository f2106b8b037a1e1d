"""The configured model, always behind a real `anthropic` client."""

import importlib
from dataclasses import dataclass, field
from typing import Any

import anthropic
import httpx2

from labkit.connection.targets import is_loopback
from labkit.host.free import practice_only
from labkit.host.practice.api import Handler, handle
from labkit.host.settings import PRACTICE, Settings, SettingsError, read_settings

AsyncClient = (
    anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex
)

_NEEDS = {"bedrock": "boto3", "vertex": "google.auth"}


@dataclass(frozen=True)
class Model:
    name: str
    provider: str
    client: AsyncClient = field(repr=False)

    @property
    def label(self) -> str:
        if self.provider == PRACTICE:
            return "Practice model (rule-based)"
        return self.name if self.provider == "anthropic" else f"{self.name} ({self.provider})"

    def __repr__(self) -> str:
        return self.label


def model() -> Model:
    """The model that the settings choose: `.client` is an `anthropic` async client for `.name`."""
    settings = None if practice_only.get() else read_settings()
    if settings is None or settings.provider == PRACTICE:
        return practice_model()
    try:
        return Model(settings.model, settings.provider, _client(settings))
    except (httpx2.InvalidURL, ValueError) as error:
        which = "LABKIT_BASE_URL" if settings.provider == "local" else "the provider's settings"
        raise SettingsError(f"Check {which} and any proxy: {error}") from None


def practice_model(handler: Handler = handle) -> Model:
    """The rule-based stand-in. Its requests never leave this process."""
    client = anthropic.AsyncAnthropic(
        api_key="none",
        base_url="http://practice.invalid",
        max_retries=0,
        http_client=httpx2.AsyncClient(transport=httpx2.MockTransport(handler)),
    )
    return Model(PRACTICE, PRACTICE, client)


async def _refuse_during_checks(request: Any, call_next: Any) -> Any:
    if practice_only.get():
        raise SettingsError(
            "A check never calls a paid model. Use the model that your function is given, "
            "not the notebook's."
        )
    return await call_next(request)


def _client(settings: Settings) -> AsyncClient:
    get = settings.values.get
    common: dict[str, Any] = {
        "timeout": httpx2.Timeout(180, connect=10),
        "middleware": [_refuse_during_checks],
    }
    _require_extra(settings.provider)
    if settings.provider == "bedrock":
        return anthropic.AsyncAnthropicBedrock(
            aws_region=get("AWS_REGION"),
            aws_profile=get("AWS_PROFILE"),
            aws_access_key=get("AWS_ACCESS_KEY_ID"),
            aws_secret_key=get("AWS_SECRET_ACCESS_KEY"),
            aws_session_token=get("AWS_SESSION_TOKEN"),
            api_key=get("AWS_BEARER_TOKEN_BEDROCK"),
            base_url=get("ANTHROPIC_BEDROCK_BASE_URL"),
            **common,
        )
    if settings.provider == "vertex":
        return anthropic.AsyncAnthropicVertex(
            region=get("CLOUD_ML_REGION", "global"),
            project_id=get("ANTHROPIC_VERTEX_PROJECT_ID") or anthropic.NOT_GIVEN,
            access_token=get("LABKIT_VERTEX_TOKEN"),
            base_url=get("ANTHROPIC_VERTEX_BASE_URL"),
            **common,
        )
    if settings.provider == "local":
        # Headers that are meant for Anthropic may hold a credential too.
        custom = get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines()
        omitted: dict[str, Any] = {line.split(":")[0].strip(): anthropic.omit for line in custom}
        url = settings.values["LABKIT_BASE_URL"].rstrip("/").removesuffix("/v1")
        http = anthropic.DefaultAsyncHttpxClient(trust_env=not is_loopback(url))
        return anthropic.AsyncAnthropic(
            api_key="placeholder", base_url=url, default_headers=omitted, http_client=http, **common
        )
    return anthropic.AsyncAnthropic(
        api_key=get("ANTHROPIC_API_KEY"),
        auth_token=get("ANTHROPIC_AUTH_TOKEN"),
        base_url=get("ANTHROPIC_BASE_URL"),
        **common,
    )


def _require_extra(provider: str) -> None:
    try:
        if provider in _NEEDS:
            importlib.import_module(_NEEDS[provider])
    except ImportError:
        raise SettingsError(
            f"LABKIT_PROVIDER={provider} needs an extra. "
            f"Start the workbook with `uv run --extra {provider} labkit start`."
        ) from None
