"""Which model to use, from the environment and the workspace's `.env`."""

import io
import os
from dataclasses import dataclass, field

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from labkit import paths
from labkit.connection.errors import ExplainedError
from labkit.text import read_saved

PRACTICE = "practice"
DEFAULT_MODEL = "claude-haiku-5-5"
PROVIDERS = ("anthropic", "bedrock", "vertex")


class SettingsError(ExplainedError):
    """The model settings cannot work as they are."""


@dataclass(frozen=True)
class Settings:
    model: str
    provider: str  # one of PROVIDERS, "local" or PRACTICE
    values: dict[str, str] = field(repr=False)


def read_settings() -> Settings:
    """The environment wins over `.env`. Nothing is exported, so no subprocess inherits a key."""
    file = paths.workspace() / ".env"
    text = read_saved(file) if file.is_file() else ""
    saved = dotenv_values(stream=io.StringIO(text))
    pairs = [*saved.items(), *os.environ.items()]
    values = {name: value.strip() for name, value in pairs if value and value.strip()}

    model = values.get("LABKIT_MODEL", "")
    provider = values.get("LABKIT_PROVIDER", "anthropic").lower()
    key = values.get("ANTHROPIC_API_KEY", "")
    if model.lower() == PRACTICE:
        return Settings(PRACTICE, PRACTICE, {})
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):  # it may be the key, so do not quote it
            raise SettingsError(
                f"A line of {file}, at or just after line {line.original.line}, is not NAME=value. "
                "Look for an unclosed quote, or an = that is missing or full-width."
            )
    if provider not in PROVIDERS:
        raise SettingsError(f"LABKIT_PROVIDER is {provider!r}. Use {', '.join(PROVIDERS)}.")
    if url := values.get("LABKIT_BASE_URL"):
        if not url.startswith(("http://", "https://")):
            raise SettingsError("LABKIT_BASE_URL must start with http:// or https://.")
        provider = "local"
    if provider != "anthropic":
        if not model:
            raise SettingsError(f"Set LABKIT_MODEL to the id of the {provider} model to use.")
        return Settings(model, provider, values)
    if not model and not key:
        return Settings(PRACTICE, PRACTICE, {})
    if not key and "ANTHROPIC_AUTH_TOKEN" not in values:
        raise SettingsError(
            f"LABKIT_MODEL is {model!r}, but ANTHROPIC_API_KEY is not set. "
            "Put the key in the workspace's .env, or set LABKIT_MODEL=practice."
        )
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise SettingsError(
            "ANTHROPIC_API_KEY holds a space, a curly quote or another character that no key has. "
            "Paste it again."
        )
    return Settings(model or DEFAULT_MODEL, provider, values)
