"""The practice model's rules, in the order in which it tries them."""

import re

from labkit.host.practice import answers, arguments, language
from labkit.host.practice.choosing import choose
from labkit.host.practice.situation import Outcome, Situation
from labkit.host.steps import Json

Response = tuple[str, list[tuple[str, Json]]]  # what it says, and the tools that it calls

_REWRITE = re.compile(r"(?is)(?=.*markdown).*(?:format|writ|convert|turn|make|save|edit|改|轉|转)")
_STATEMENT = re.compile(r"(?i)(?:remember|my |our |i am |i'm |記住|记住|我叫|我的)[^?？]*\Z")


def respond(now: Situation) -> Response:
    for rule in (_rewrite, _report, _use_a_tool, _from_attachments, _calculate, _recall):
        if response := rule(now):
            return response
    return _admit(now), []


def _rewrite(now: Situation) -> Response | None:
    """To rewrite as Markdown: read the document, then replace the whole of its text."""
    names = list(now.attached) or language.file_names(now.request) or language.quotes(now.request)
    if not _REWRITE.match(now.request) or not names or any(o.failed for o in now.outcomes):
        return None
    name, read = names[0], [outcome.text for outcome in now.outcomes]
    if name in now.attached:
        read.insert(0, now.attached[name])
    if not read:
        reader = choose(now.tools, f'Read the document "{name}"')
        if not reader or not reader.calls:
            return f"I have no tool that can read {name}.", []
        return f"I will read {name} first.", [(reader.tool, reader.calls[0])]
    if len(read) > 1:
        return f"I sent {name} back as Markdown. The tool replied:\n\n{answers.quote(read[-1])}", []
    if read[0].startswith("# "):
        return f"{name} already starts with a Markdown heading, so I left it alone.", []
    markdown = answers.as_markdown(name, read[0])
    for tool in now.tools:
        if replacing := arguments.replacement_parameters(tool):
            for call in arguments.fill(tool, f'"old" "new" "{name}"', set()):
                call |= dict(zip(replacing, (read[0], markdown), strict=True))
                return "I will save it as a heading and a list.", [(tool["name"], call)]
    return f"I have no tool that can save it, but here it is:\n\n{markdown}", []


def _report(now: Situation) -> Response | None:
    parts = [_describe(now.request, outcome) for outcome in now.outcomes]
    return ("\n\n".join([*parts, *_quoted_attachments(now)]), []) if parts else None


def _describe(request: str, outcome: Outcome) -> str:
    if outcome.failed:
        return f"`{outcome.tool}` failed:\n\n{answers.quote(outcome.text)}"
    if len(values := list(outcome.arguments.values())) == 1 and language.file_names(
        f'"{values[0]}"'
    ):
        return answers.from_source(request, f"`{outcome.tool}` on {values[0]}", outcome.text)
    return f"`{outcome.tool}` returned:\n\n{answers.quote(outcome.text)}"


def _use_a_tool(now: Situation) -> Response | None:
    request = now.request
    for name in now.attached:  # in quotes, so that a name with spaces stays whole
        request = f' "{name}" '.join(re.split(f"(?i)[@＠]{re.escape(name)}", request))
    choice = choose(now.tools, request)
    if not choice:
        return None
    calls = choice.calls
    own_words = language.meanings(choice.tool)
    if now.attached and ("read" in own_words or not own_words & choice.matched - language.VAGUE):
        # What is attached needs no reading. Only another file does.
        others = [name for name in language.file_names(request) if name not in now.attached]
        calls = [call for call in calls if any(value in others for value in call.values())]
    return (f"I will call `{choice.tool}`.", [(choice.tool, c) for c in calls]) if calls else None


def _from_attachments(now: Situation) -> Response | None:
    asks_for_a_change = language.meanings(language.bare(now.request)) & language.CHANGES
    if not now.attached or (asks_for_a_change and not now.request.endswith(("?", "？"))):
        return None
    return "\n\n".join(_quoted_attachments(now)), []


def _quoted_attachments(now: Situation) -> list[str]:
    if language.meanings(language.bare(now.request)) & language.CHANGES and now.outcomes:
        return []  # they are from before the change
    return [answers.from_source(now.request, name, text) for name, text in now.attached.items()]


def _calculate(now: Situation) -> Response | None:
    return (result, []) if (result := answers.arithmetic(now.request)) else None


def _recall(now: Situation) -> Response | None:
    if _STATEMENT.match(now.request):
        return "Noted. I can quote that for as long as it is in the messages that I am sent.", []
    is_question = now.request.endswith(("?", "？")) and not language.file_names(now.request)
    if (
        is_question
        and "@" not in now.request
        and (found := answers.best_sentences(now.request, now.earlier))
    ):
        return f"The closest that I was told earlier is:\n\n{answers.quote(' '.join(found))}", []
    return None


def _admit(now: Situation) -> str:
    files = language.file_names(now.request)
    if files and not now.tools:
        return f"I was not given {files[0]} and I have no tools, so I cannot know what it says."
    if (choice := choose(now.tools, now.request)) and not choice.calls:
        tool = next(tool for tool in now.tools if tool["name"] == choice.tool)
        example = " ".join(f'{name}="..."' for name in tool["input_schema"].get("required", []))
        return f"`{choice.tool}` may fit, but I do not understand its arguments. Write `{example}`."
    tools = ", ".join(f"`{tool['name']}`" for tool in now.tools[:20]) or "none"
    return (
        "I do not understand that, and nothing that I was given answers it. I can call a tool "
        f"whose name or description matches your words, and quote what I am sent. "
        f"My tools: {tools}."
    )
