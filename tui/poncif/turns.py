"""The lines of a prompt that start a turn, and how a conversation reads as plain text."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from poncif.records import Message, Part, ToolCall, ToolResult

RAW_BLOCK = r"\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:\{%[-+]?\s*endraw\s*[-+]?%\}|\Z)"
_MARKER = re.compile(
    rf"{RAW_BLOCK}|^[ \t]*<!--[ \t]*(?P<role>(?i:system|user|assistant))[ \t]*-->[ \t]*(?=\r?$)",
    re.DOTALL | re.MULTILINE,
)


class Marker(NamedTuple):
    """A line such as `<!-- user -->`."""

    role: str
    start: int
    end: int
    line: int


def markers(source: str) -> list[Marker]:
    """Those outside raw blocks. `<!-- system -->` counts only beside another."""
    if "<!--" not in source:
        return []
    found, line, seen = [], 1, 0
    for match in _MARKER.finditer(source):
        if match["role"]:
            line += source.count("\n", seen, match.start())
            seen = match.start()
            found.append(Marker(match["role"].lower(), match.start(), match.end(), line))
    return found if any(marker.role != "system" for marker in found) else []


class Example(NamedTuple):
    """A user turn and the assistant's reply to it, as line numbers that include their markers."""

    asked: range
    answered: range


def example_turns(source: str) -> list[Example]:
    found = markers(source)
    ends = [*(marker.line for marker in found[1:]), source.count("\n") + 2]
    return [
        Example(range(asked.line, answered.line), range(answered.line, end))
        for (asked, answered), end in zip(pairwise(found), ends[1:], strict=True)
        if (asked.role, answered.role) == ("user", "assistant")
    ]


def transcript(messages: Iterable[Message]) -> str:
    """A `role: text` paragraph for each turn, for people and judges."""
    return "\n\n".join(
        f"{'tool' if isinstance(part, ToolResult) else message.role}: {part_text(part)}"
        for message in messages
        for part in message.parts
    )


def part_text(part: Part) -> str:
    """A call reads as `name(arguments)`, and an image or a document as its file's name."""
    if isinstance(part, str):
        return part
    if isinstance(part, ToolCall):
        return f"{part.name}({part.arguments})"
    if isinstance(part, ToolResult):
        return part.text
    return f"[{part.source.rpartition('/')[2]}]"
