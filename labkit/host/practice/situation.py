"""Everything that the practice model knows: what is in the request, and nothing else."""

import html
import re
from dataclasses import dataclass, field

from labkit.host.practice.validation import blocks_of, dialogue
from labkit.host.steps import Json

_ATTACHED = re.compile(r'<document id="([^"]*)">\n?(.*?)\n?(?:</document>|\Z)', re.DOTALL)
_READ_OF_A_REQUEST = 2_000  # characters; the rules are for short requests


@dataclass
class Outcome:
    tool: str
    arguments: Json
    text: str
    failed: bool


@dataclass
class Situation:
    tools: list[Json]
    request: str = ""
    attached: dict[str, str] = field(default_factory=dict)
    outcomes: list[Outcome] = field(default_factory=list)  # of its calls for this request
    earlier: list[str] = field(default_factory=list)  # what it was told before this request


def read_situation(body: Json) -> Situation:
    may_use_tools = body.get("tool_choice", {}).get("type") != "none"
    now = Situation(body.get("tools", []) if may_use_tools else [])
    calls: dict[str, Json] = {}
    answered = False
    for message in dialogue(body):
        for block in blocks_of(message["content"]):
            if message["role"] == "assistant":
                answered = True
                if block["type"] == "tool_use":
                    calls[block["id"]] = block
            elif block["type"] == "tool_result":
                call = calls[block["tool_use_id"]]
                text = "\n".join(map(_text_of, blocks_of(block.get("content", ""))))
                failed = bool(block.get("is_error"))
                now.outcomes.append(Outcome(call["name"], call["input"], text, failed))
            else:
                if answered:
                    results = [outcome.text for outcome in now.outcomes if not outcome.failed]
                    now.earlier += [now.request, *now.attached.values(), *results]
                    now, answered = Situation(now.tools, earlier=now.earlier), False
                text = _text_of(block)
                now.attached |= {html.unescape(name): doc for name, doc in _ATTACHED.findall(text)}
                request = f"{now.request}\n{_ATTACHED.sub('', text)}"
                now.request = request.strip()[:_READ_OF_A_REQUEST]
    return now


def _text_of(block: Json) -> str:
    return str(block.get("text", f"({block['type']} content, which I cannot see)"))
