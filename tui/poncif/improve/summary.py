"""What the loop changed, what that gained, and why it stopped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Group, RenderableType

from poncif.analysis.report import Report
from poncif.analysis.versions.change import Change, compare_metric
from poncif.display import improvement
from poncif.display.sections import stacked
from poncif.engine.sheet import Sheet
from poncif.improve.bench import Bench, report_on
from poncif.improve.goals import goals_of, standards
from poncif.improve.guards import body_of
from poncif.improve.records import Round, Stopped
from poncif.improve.split import FEWEST_TO_HOLD_OUT, Split
from poncif.records import Case
from poncif.store.versions import Version
from poncif.text import plural


@dataclass(frozen=True, slots=True)
class Summary:
    """Rich can print it."""

    start: Version
    best: Version
    stopped: Stopped
    why: str
    calls: int
    """The requests that this launch made, retries and the writer's included."""
    cost: float
    source: str
    """The best prompt's whole file."""
    start_source: str
    rounds: Sequence[Round]
    report: Report
    """The best prompt on all the cases used."""
    split: Split
    on_choosing: Sequence[Change]
    on_held_out: Sequence[Change]
    notes: Sequence[str]

    @property
    def improved(self) -> bool:
        return self.best.id != self.start.id

    def document(self) -> dict[str, Any]:
        split = self.split
        sizes = map(len, (split.tuning, split.unseen, split.held_out))
        return {
            "start": self.start.number,
            "best": self.best.number,
            "stopped": self.stopped,
            "calls": self.calls,
            "cost": self.cost,
            "why": self.why,
            "cases": dict(zip(("tuning", "check", "held_out"), sizes, strict=True)),
            "choosing": _changes(self.on_choosing),
            "held_out": _changes(self.on_held_out),
            "rounds": [_round(past) for past in self.rounds],
            "notes": list(self.notes),
            "source": self.source,
        }

    def __rich__(self) -> RenderableType:
        split = self.split
        gains = {
            f"on {plural(len(split.held_out), 'held-out case')}": self.on_held_out,
            "on the cases that chose it": self.on_choosing,
        }
        parts = (
            improvement.headline(self.start, self.best, self.why, self.calls, self.cost),
            improvement.grouped(self.rounds),
            improvement.gain_table(gains),
            improvement.prompt_change(body_of(self.start_source), body_of(self.source)),
            improvement.remarks(self.notes),
        )
        return Group(*stacked(("", part) for part in parts if part is not None))


def summarise(
    bench: Bench, best: Sheet, rounds: Sequence[Round], stopped: Stopped, why: str
) -> Summary:
    start, split = bench.start, bench.split
    whole = report_on(best, split.used)
    on_choosing = on_held_out = []
    if best is not start:
        on_choosing = _gains(start, best, split, split.working)
        on_held_out = _gains(start, best, split, split.held_out)
    return Summary(
        start=start.version,
        best=best.version,
        stopped=stopped,
        why=why,
        calls=bench.meter.calls,
        cost=bench.meter.cost,
        source=best.source,
        start_source=start.source,
        rounds=tuple(rounds),
        report=whole,
        split=split,
        on_choosing=on_choosing,
        on_held_out=on_held_out,
        notes=list(_notes(bench, whole, on_held_out if best is not start else None)),
    )


def _gains(start: Sheet, best: Sheet, split: Split, cases: Sequence[Case]) -> list[Change]:
    """A few cases hide a cliché from discovery, so those known from the others are counted."""
    quoted = {result.case.key for result in best.results() if result.in_prompt}
    cases = [case for case in cases if case.key not in quoted]
    first, last = (report_on(sheet, split.working) for sheet in (start, best))
    before = report_on(start, cases, first.top_cliche)
    after = report_on(best, cases, last.top_cliche or first.top_cliche)
    names = [goal.name for goal in goals_of(first)]
    names += [status.metric.name for status in first.targets if status.metric]
    others = [goal.name for goal in standards(first)]
    changes = (compare_metric(before, after, name) for name in dict.fromkeys(names + others))
    return [c for c in changes if c and (c.name in names or c.verdict != "noise")]


def _notes(bench: Bench, whole: Report, held_out: Sequence[Change] | None) -> Iterator[str]:
    split, total = bench.split, len(bench.project.cases)
    if held_out is not None and not split.held_out:
        yield (
            f"Too few cases to hold any out ({FEWEST_TO_HOLD_OUT} are needed), so the gain is"
            " measured on the cases that chose it and may be overstated."
        )
    elif held_out is not None and not any(change.outcome == "better" for change in held_out):
        yield "The held-out cases do not confirm the gain: they are too few, or it is overstated."
    if missed := [status.target.text for status in whole.targets if not status.met]:
        yield f"Still missed: {', '.join(missed)}."
    if errors := whole.count("error"):
        yield f"{plural(errors, 'call')} failed, and the figures leave them out."
    if unanswered := len(split.used) - len({result.case.key for result in whole.results}):
        yield f"The budget left {plural(unanswered, 'case')} unanswered."
    if len(split.used) < total:
        yield f"{len(split.used):,} of the {total:,} cases were used."


def _changes(changes: Sequence[Change]) -> dict[str, dict[str, object]]:
    keys = ("a", "b", "low", "high", "verdict")
    return {change.name: {key: getattr(change, key) for key in keys} for change in changes}


def _round(past: Round) -> dict[str, object]:
    numbered = past.version.startswith("v")
    return {
        "reason": past.proposal.reason,
        "by": "move" if past.proposal.move else "writer",
        "outcome": past.fate,
        "detail": past.detail,
        "version": int(past.version[1:]) if numbered else None,
    }
