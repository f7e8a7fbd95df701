"""How each run of one command ended, for the top of a pull request's comment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poncif.analysis.report import Report
from poncif.display.style import plain
from poncif.engine.gate import Verdict
from poncif.report.blocks import Block, Outline, Section, Sentence
from poncif.text import listed, plural


class RunSummary(NamedTuple):
    title: str
    passed: bool
    report: Report
    verdict: Verdict | None
    notices: Sequence[str]


def runs_document(runs: Sequence[RunSummary], notices: Sequence[str]) -> Outline:
    """`notices` are about them all."""
    blocks: list[Block] = []
    for run in runs:
        said = run.verdict.sentences if run.verdict and run.verdict.is_plain_pass else []
        words = " ".join([*_faults(run.report), *said, *run.notices])
        mark = "✗" if not run.passed else "⚠" if run.notices else "✓"
        blocks.append(Sentence(plain(f"{mark} {run.title}{': ' if words else ''}{words}")))
    blocks += (Sentence(plain(f"⚠ {notice}")) for notice in dict.fromkeys(notices))
    outcome = "passed" if all(run.passed for run in runs) else "failed"
    return Outline(f"poncif: {outcome}", [Section("", blocks)])


def _faults(report: Report) -> Iterator[str]:
    if errors := report.count("error"):
        yield f"{plural(errors, 'call')} failed."
    if missed := [status.target.text for status in report.targets if not status.met]:
        yield f"Missed: {listed(missed)}."
