"""What the loop changed, whether the gain is proven, and why it stopped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Group, RenderableType

from poncif.analysis.report import Report
from poncif.analysis.versions.certainty import caveat
from poncif.analysis.versions.change import Change
from poncif.display import improvement
from poncif.display.sections import stacked
from poncif.engine.sheet import Sheet
from poncif.improve.bench import Bench, report_on
from poncif.improve.journal import Journal
from poncif.improve.proof import Proof, prove
from poncif.improve.records import Round, Stopped
from poncif.improve.split import Split
from poncif.store.versions import Version
from poncif.text import plural


@dataclass(frozen=True, slots=True)
class Summary:
    """Rich can print it."""

    start: Version
    leader: Version
    """The best prompt found, proven or not; the start when none is ahead of it."""
    start_source: str
    leader_source: str
    """These two are whole files."""
    proof: Proof | None
    """None when the search kept nothing."""
    stopped: Stopped
    why: str
    calls: int
    """The requests that this launch made, retries and the writer's included."""
    cost: float
    rounds: Sequence[Round]
    report: Report
    """`best` on all the cases used."""
    split: Split
    notes: Sequence[str]

    @property
    def is_ahead(self) -> bool:
        return self.leader.id != self.start.id

    @property
    def proven(self) -> bool:
        return bool(self.proof and self.proof.proven)

    @property
    def best(self) -> Version:
        return self.leader if self.proven else self.start

    def document(self) -> dict[str, Any]:
        proof, proven = self.proof, self.proven
        return {
            "start": self.start.number,
            "best": self.best.number,
            "leader": {
                "version": self.leader.number,
                "source": self.leader_source,
                "proven": proven,
            },
            "stopped": self.stopped,
            "calls": self.calls,
            "cost": self.cost,
            "why": self.why,
            "cases": {
                "tuning": len(self.split.search),
                "check": 0,
                "held_out": len(self.split.held_out),
            },
            "choosing": _changes(proof.on_search if proof and proven else ()),
            "held_out": _changes(proof.on_held_out if proof and proven else ()),
            "proof": proof and _proof(proof),
            "rounds": [_round(past) for past in self.rounds],
            "notes": list(self.notes),
            "source": self.leader_source if proven else self.start_source,
        }

    def __rich__(self) -> RenderableType:
        proof, held_out = self.proof, plural(len(self.split.held_out), "held-out case")
        headline = improvement.headline(
            self.start, self.leader, proof.metric if proof and proof.proven else ""
        )
        parts = (
            headline + improvement.ending(self.why, self.calls, self.cost),
            improvement.grouped(self.rounds),
            improvement.gain_table(proof.on_held_out, held_out, proof.on_search) if proof else None,
            improvement.prompt_change(self.start_source, self.leader_source),
            improvement.remarks(self.notes),
        )
        return Group(*stacked(("", part) for part in parts if part is not None))


def summarise(bench: Bench, leader: Sheet, journal: Journal, stopped: Stopped, why: str) -> Summary:
    start, split, proof = bench.start, bench.split, None
    notes = []
    if leader is not start and (kept := journal.last_kept):
        read = {key for past in journal.rounds for key in past.proposal.shown}
        proof = prove(start, leader, split, read, journal.looks)
        verdict = "is not taken" if proof.refuted else "is not proven"
        if proof.obstacle:
            notes.append(f"{leader.version.name} {verdict}. {proof.obstacle}")
        if kept.doubt:
            notes.append(kept.doubt)
    best = leader if proof and proof.proven else start
    whole = report_on(best, split.used)
    if stopped == "targets_met" and (doubt := _doubt_about_targets(bench, leader, best, whole)):
        stopped, why = "plateau", doubt
    if proof and proof.refuted:
        leader = start
    return Summary(
        start=start.version,
        leader=leader.version,
        start_source=start.source,
        leader_source=leader.source,
        proof=proof,
        stopped=stopped,
        why=why,
        calls=bench.meter.calls,
        cost=bench.meter.cost,
        rounds=tuple(journal.rounds),
        report=whole,
        split=split,
        notes=[*notes, *_notes(bench, best, whole)],
    )


def _doubt_about_targets(bench: Bench, leader: Sheet, best: Sheet, whole: Report) -> str:
    """The leader meets the targets on all the cases used, but most of those chose it."""
    if best is not leader:
        return "The search has nothing left to aim at."
    if best is not bench.start:
        held_out = report_on(best, bench.split.held_out, whole)
        missed = [s.target.text for s in held_out.targets if not s.met and s.value is not None]
        if missed:
            return (
                f"It meets the targets overall, but not on the held-out cases: {', '.join(missed)}."
            )
    return ""


def _notes(bench: Bench, best: Sheet, whole: Report) -> Iterator[str]:
    split, total, name = bench.split, len(bench.project.cases), best.version.name
    if missed := [status.target.text for status in whole.targets if not status.met]:
        yield f"Still missed by {name}: {', '.join(missed)}."
    for status in whole.targets:
        if status.met and (words := caveat(status, whole)):
            yield f"{status.target.text} is met, but {words}."
    if errors := whole.count("error"):
        yield f"{plural(errors, 'call')} failed, and the figures leave them out."
    if unanswered := len(split.used) - len({result.case.key for result in whole.results}):
        yield f"The budget left {plural(unanswered, 'case')} unanswered."
    if len(split.used) < total:
        yield f"{len(split.used):,} of the {total:,} cases were used."


def _proof(proof: Proof) -> dict[str, object]:
    return {
        "metric": proof.metric,
        "obstacle": proof.obstacle,
        "cases_needed": proof.cases_needed,
        "search": _changes(proof.on_search),
        "held_out": _changes(proof.on_held_out),
    }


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
