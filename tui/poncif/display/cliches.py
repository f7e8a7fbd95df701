"""Clichés as lines, and their matches inside answers."""

import functools
from collections.abc import Iterable

from rich.text import Text

from poncif.analysis.cliches import Pattern
from poncif.analysis.run_cliches import Cliche
from poncif.display.entry import Selection, cell
from poncif.display.figures import MUTED, WARN, line

MATCH = f"underline {WARN}"

parsed = functools.lru_cache(maxsize=256)(Pattern.parse)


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
