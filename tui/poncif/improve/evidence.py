"""All that a move or the writer may know when it changes a prompt."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.improve import guards
from poncif.improve.goals import holding_back
from poncif.improve.records import Round, streak_of
from poncif.project.project import Project
from poncif.records import Case
from poncif.scoring.result import Result

_MOST_CASES = 24
_MOST_REVIEWED = 8
_GOOD_CASES = 2


@dataclass(frozen=True, slots=True)
class Evidence:
    project: Project
    """With the text of the prompt to change."""
    report: Report
    """That prompt on the search cases."""
    start: Report
    """The user's own prompt on them, whose answers bear any ratings, notes and tags."""
    held_out: Sequence[Case]
    goals: Sequence[Goal]
    rounds: Sequence[Round] = ()

    @property
    def source(self) -> str:
        return self.project.source

    @property
    def streak(self) -> Sequence[Round]:
        return streak_of(self.rounds)

    @property
    def longest(self) -> int:
        """The most characters that a prompt may have."""
        return guards.longest_wording(self.start)

    def objection(self, source: str) -> str | None:
        for past in self.rounds:
            if past.proposal.source == source and source != self.source:
                return f"repeats round {past.number}"
        return guards.objection(source, self.report, self.held_out, self.longest)

    def telling_answers(self, dice: random.Random) -> list[Result]:
        """What the user reviewed, the failures that the writer has read least, then good ones."""
        read = Counter(key for past in self.rounds for key in past.proposal.shown)
        behind = Counter(key for goal in self.goals for key in holding_back(goal, self.report))
        stale = {id(result) for cliche in self.report.cliches[:1] for result in cliche.members}

        def is_weak(result: Result) -> bool:
            return result.fails or result.case.key in behind or id(result) in stale

        def drawn(results: Sequence[Result]) -> list[Result]:
            """The worst answer to each case, and the cases that hold a goal back first."""
            answered = sorted((r for r in results if r.counts), key=lambda r: (is_weak(r), r.fails))
            each = list({result.case.key: result for result in answered}.values())
            dice.shuffle(each)
            return sorted(
                each, key=lambda r: (not behind[r.case.key], read[r.case.key], not r.fails)
            )

        reviewed = drawn([r for r in self.start.results if r.rating or r.note or r.tags])
        reviewed = sorted(reviewed, key=lambda r: not (r.note or r.tags))[:_MOST_REVIEWED]
        rest = [r for r in drawn(self.report.results) if not any(r is one for one in reviewed)]
        weak = [result for result in rest if is_weak(result)]
        good = [result for result in rest if not is_weak(result)]
        return [*reviewed, *weak[:_MOST_CASES], *good[: _GOOD_CASES if weak else _MOST_CASES]]
