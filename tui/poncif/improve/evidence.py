"""All that a move or the writer may know when it changes a prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.report import Report, build_report
from poncif.analysis.targets import Goal
from poncif.improve import guards
from poncif.improve.records import Round, streak_of
from poncif.improve.split import Split
from poncif.records import Case
from poncif.scoring.grader import Grader


@dataclass(frozen=True, slots=True)
class Evidence:
    figures: Report
    """For totals and clichés only, which take many answers to show. Never for a case's text."""
    tuning: Report
    """The cases that may be read and quoted."""
    unseen: Sequence[Case]
    goals: Sequence[Goal]
    rounds: Sequence[Round]
    longest: int
    """The most characters that a body may have."""

    @classmethod
    def gather(
        cls,
        report: Report,
        split: Split,
        goals: Sequence[Goal],
        rounds: Sequence[Round],
        longest: int,
    ) -> "Evidence":
        by_case = {case.key: place for place, case in enumerate(split.tuning)}
        results = [result for result in report.results if result.case.key in by_case]
        results.sort(key=lambda result: by_case[result.case.key])
        tuning = build_report(results, Grader(report.scoring), report.source)
        return cls(report, tuning, split.unseen + split.held_out, goals, rounds, longest)

    @property
    def source(self) -> str:
        return self.figures.source

    @property
    def streak(self) -> Sequence[Round]:
        return streak_of(self.rounds)

    def objection(self, source: str) -> str | None:
        for past in self.rounds:
            if past.proposal.source == source and source != self.source:
                return f"repeats round {past.number}"
        return guards.objection(source, self.figures, self.unseen, self.longest)
