"""Picks among the offered tools by their names, descriptions and schemas."""

from dataclasses import dataclass

from labkit.host.practice import arguments, language
from labkit.host.practice.language import ACTIONS, CHANGES, VAGUE
from labkit.host.steps import Json


@dataclass
class Choice:
    tool: str
    calls: list[Json]  # empty if the request lacks a required argument
    matched: set[str]
    score: float


def choose(tools: list[Json], request: str) -> Choice | None:
    wanted = language.meanings(language.bare(request))
    if language.file_names(request):
        wanted |= {"document"} if wanted & ACTIONS else {"document", "read"}
    if "+" in request:
        wanted.add("add")
    choices = [choice for tool in tools if (choice := _consider(tool, request, wanted))]
    return max(choices, key=lambda choice: (bool(choice.calls), choice.score), default=None)


def _consider(tool: Json, request: str, wanted: set[str]) -> Choice | None:
    named = language.meanings(tool["name"].rpartition("__")[2])
    description = tool.get("description", "")
    described = language.meanings(
        " ".join([description, tool["name"], *arguments.parameters(tool)])
    )
    # Never change anything unasked, and never answer a request for a change by only looking.
    changes = (
        named if named & ACTIONS else language.meanings(description.partition(" ")[0])
    ) & CHANGES
    is_named_outright = bool(named) and named <= wanted and not named <= VAGUE
    if not is_named_outright:
        if (changes or wanted & CHANGES) and not changes & wanted:
            return None
        if not (described & wanted) - ACTIONS and not (named & wanted) - VAGUE:
            return None
    matched = described & wanted
    score = sum((1 if word in VAGUE else 3) * (2 if word in named else 1) for word in matched)
    # A tool that is about something else must be asked for in its own words.
    if matched <= VAGUE and "read" not in described:
        return None
    calls = arguments.fill(tool, request, described | ACTIONS)
    return Choice(tool["name"], calls, matched, score - len(named - wanted) / 10)
