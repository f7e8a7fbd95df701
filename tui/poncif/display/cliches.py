"""Clichés as lines, and their matches inside answers."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.entry import Selection, cell
from poncif.display.style import MUTED, WARN, line

if TYPE_CHECKING:
    from poncif.analysis.cliches import Pattern
    from poncif.analysis.run_cliches import Cliche

MATCH = f"underline {WARN}"


@functools.lru_cache(maxsize=256)
def parsed(pattern: str) -> Pattern:
    from poncif.analysis.cliches import Pattern  # not needed for the app's first paint

    return Pattern.parse(pattern)


def cliche_line(cliche: Cliche) -> Text:
    """`17/30 ⚑ T'as … de quelqu'un qui …`"""
    count = f"{len(cliche.members):,}/{cliche.total:,}"
    style = "bold" if cliche.members else MUTED
    return Text.assemble(
        cell(count, count_width(cliche), style, right=True),
        " ",
        ("⚑ " * cliche.flagged, "magenta"),
        line(cliche.pattern, "" if cliche.members else MUTED),
    )


def matching(cliche: Cliche) -> Selection:
    samples = {(result.case.key, result.sample) for result in cliche.members}
    return Selection(cliche.pattern, lambda result: (result.case.key, result.sample) in samples)


def count_width(cliche: Cliche) -> int:
    return 2 * len(f"{cliche.total:,}") + 1


def highlighted(text: Text, patterns: Iterable[str]) -> Text:
    for pattern in patterns:
        for start, end in parsed(pattern).spans(text.plain):
            text.stylize(MATCH, start, end)
    return text
