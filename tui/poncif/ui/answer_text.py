"""A case and its answers as text, for the pages that set two answers side by side."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.cliches import highlighted
from poncif.display.figures import ACCENT, MUTED, outcome_mark, plain
from poncif.text import one_line

if TYPE_CHECKING:
    from poncif.analysis.result import Result
    from poncif.records import Case

_LONGEST_SHOWN = 50_000


def clipped(text: str) -> str:
    more = len(text) - _LONGEST_SHOWN
    return text if more <= 0 else f"{text[:_LONGEST_SHOWN]}\n… and {more:,} more characters"


def input_of(case: Case) -> str:
    """On one line, with each image as its file's name."""
    names = [source.rpartition("/")[2] for source in case.images.values()]
    return one_line(" ".join([*names, case.text]), 300)


def fields_of(result: Result) -> Iterator[tuple[str, str]]:
    """Nothing for a plain answer, which is its own only field."""
    if not result.is_plain:
        for name, value in result.fields.items():
            yield name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def answer_text(result: Result, patterns: Sequence[str] = (), *, graded: bool = True) -> Text:
    parts = []
    if result.status != "ok" or (graded and result.reading):
        words = f"{result.status}: {result.cause}" if result.cause else result.label or ""
        parts.append(Text.assemble(outcome_mark(result), " ", plain(words, "bold")))
    fields = list(fields_of(result)) if result.status == "ok" else []
    for name, value in fields:
        words_shown = highlighted(plain(clipped(value)), patterns)
        parts.append(Text.assemble(plain(name, f"bold {ACCENT}"), "  ", words_shown))
    if not fields:
        style = "" if result.status == "ok" else MUTED
        parts.append(highlighted(plain(clipped(result.answer.text.strip()), style), patterns))
    return Text("\n").join(parts)
