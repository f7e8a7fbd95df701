"""A case and its answers as text, for the pages that set two answers side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.answers import field_texts, outcome_mark, score_lines
from poncif.display.cliches import highlighted
from poncif.display.style import ACCENT, MUTED, plain

if TYPE_CHECKING:
    from poncif.scoring.result import Result

_LONGEST_SHOWN = 50_000


def clipped(text: str) -> str:
    more = len(text) - _LONGEST_SHOWN
    return text if more <= 0 else f"{text[:_LONGEST_SHOWN]}\n… and {more:,} more characters"


def answer_text(result: Result, patterns: Sequence[str] = (), *, graded: bool = True) -> Text:
    parts = []
    if result.status != "ok":
        parts.append(Text.assemble(outcome_mark(result), " ", plain(result.fault, "bold")))
    elif graded:
        parts += score_lines(result)
    fields = list(field_texts(result))
    for name, value in fields:
        words_shown = highlighted(plain(clipped(value)), patterns)
        parts.append(Text.assemble(plain(name, f"bold {ACCENT}"), "  ", words_shown))
    if not fields:
        style = "" if result.status == "ok" else MUTED
        parts.append(highlighted(plain(clipped(result.text.strip()), style), patterns))
    return Text("\n").join(parts)
