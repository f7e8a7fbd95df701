"""Problems in words, the same in the app and in `poncif problems`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.analysis.problems import problems_of
from poncif.display.entry import Entry, Selection
from poncif.display.review import TAG
from poncif.display.style import MUTED, WARN, dotted, line
from poncif.display.summary import Figure

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from poncif.analysis.judge_trust import Trust
    from poncif.analysis.problems import Problem
    from poncif.scoring.result import Result


def problem_name(problem: Problem) -> Text:
    return line(f"#{problem.name}", TAG) if problem.kind == "tag" else line(problem.name)


def count_cell(count: int, size: int) -> Text:
    """`7/40`, or a dot for a version in which nobody looked."""
    if not size:
        return Text("·", MUTED)
    return Text.assemble((f"{count:,}", "bold"), (f"/{size:,}", MUTED))


def review_figures(results: Sequence[Result], trusts: Sequence[Trust]) -> Iterator[Figure]:
    """The summary's lines on tags and judges. There are none until something is reviewed."""
    if tags := [p for p in problems_of([r for r in results if r.tags]) if p.kind == "tag"]:
        words = dotted(Text.assemble(problem_name(p), f" {len(p.results):,}") for p in tags)
        yield Figure("tags", words, Selection("tagged", lambda result: bool(result.tags)))
    for trust in (trust for trust in trusts if trust.reviewed):
        disputed = {result.answer_id for result in trust.disputed}
        words = Text.assemble(line(trust.judge), ": ", line(trust.counts, _tone(trust)))
        words.append(f" in {trust.reviewed:,}", MUTED)
        yield Figure("agreement", words, _among(f"disputed: {trust.judge}", disputed))


def review_entries(results: Sequence[Result], trusts: Sequence[Trust]) -> list[Entry]:
    """The same for the app, where they lead to pages that span the versions."""
    return [
        Entry(figure.entry.text, command="problems" if figure.topic == "tags" else "disputed")
        for figure in review_figures(results, trusts)
    ]


def _tone(trust: Trust) -> str:
    return WARN if trust.objection else ""


def _among(title: str, answer_ids: set[int]) -> Selection:
    return Selection(title, lambda result: result.answer_id in answer_ids)
