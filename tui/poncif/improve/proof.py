"""The one test: the prompt that the search ended on against the start, on the held-out cases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from poncif.analysis.intervals import critical_z
from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import Change, compare_metric, roughly
from poncif.engine.sheet import Sheet
from poncif.improve import verdict
from poncif.improve.bench import report_on
from poncif.improve.goals import gain, goals_of, standards, steady
from poncif.improve.split import FEWEST_TO_HOLD_OUT, Split, cases_to_hold_out
from poncif.records import Case
from poncif.text import plural

_RISK = 0.025
"""Of proving a prompt that is no better: that of `compare`, on one side."""
_FOR_POWER = 0.84  # standard errors to spare, so that the gain is found four times in five


class Sides(NamedTuple):
    """The two prompts on the same cases."""

    start: Report
    leader: Report


@dataclass(frozen=True, slots=True)
class Proof:
    metric: str
    """The goal that was tested: the one that gained most in the search."""
    obstacle: str
    """Why the gain is not proven, as a sentence; empty when it is."""
    refuted: bool
    """The leader is really worse on that goal."""
    cases_needed: int | None
    """Roughly how many cases in all would tell."""
    on_search: Sequence[Change]
    on_held_out: Sequence[Change]

    @property
    def proven(self) -> bool:
        return not self.obstacle


def prove(start: Sheet, leader: Sheet, split: Split, read: Collection[str], looks: int) -> Proof:
    """`read` are the keys of the cases that the writer read; `looks` share the risk. Blocks."""
    # A few cases hide a cliché from discovery, so each prompt's are counted in every part.
    known = [report_on(one, part) for one in (start, leader) for part in (split.used, split.search)]

    def on(cases: Sequence[Case]) -> Sides:
        return Sides(report_on(start, cases, *known), report_on(leader, cases, *known))

    # A call that failed says nothing against the start, though it counts as a fallback.
    failed = {result.case.key for result in start.results() if result.status == "error"}
    untouched = split.without({*read, *failed}).held_out
    search, held, whole = on(split.search), on(untouched), on(split.used)
    goals = list({g.name: g for g in goals_of(whole.start) + goals_of(search.start)}.values())
    goals = goals or standards(whole.start)
    goal = max(goals, key=lambda goal: verdict.lead_on(goal, *search))
    risk = _RISK / max(looks, 1)
    moved = verdict.moved(steady(goal, search.start), *held, risk)
    obstacle, needed = _obstacle(goals, held, whole), None
    if not obstacle and (moved <= 0 or gain(goal, *held) <= 0):
        needed = _cases_needed(steady(goal, search.start), held, search, split, risk)
        obstacle = _too_weak(goal, held, needed)
    changes = (_changes(goals, search, 0.95), _changes(goals, held, 1 - 2 * risk))
    return Proof(goal.name, obstacle, moved < 0, needed, *changes)


def _obstacle(goals: Sequence[Goal], held: Sides, whole: Sides) -> str:
    if held.start.missing or held.leader.missing:
        return "The budget did not pay for the held-out cases. Run this again to test it."
    if not held.start.results:
        return (
            f"No held-out case could test it. It takes {FEWEST_TO_HOLD_OUT} cases to hold any out."
        )
    if cost := verdict.worsening(goals, *held, _RISK):
        return f"On the held-out cases it {cost}."
    if cost := verdict.harm(goals, *whole):
        return f"On all the cases it {cost}."
    return ""


def _too_weak(goal: Goal, held: Sides, needed: int | None) -> str:
    cases = plural(len({result.case.key for result in held.start.results}), "held-out case")
    if gain(goal, *held) > 0:
        found = f"On {cases}, its gain in {goal.name} could be noise."
    else:
        found = f"On {cases}, it shows no gain in {goal.name}."
    return f"{found} About {needed:,} cases in all would tell." if needed else found


def _cases_needed(goal: Goal, held: Sides, search: Sides, split: Split, risk: float) -> int | None:
    """For the held-out gain or, with none, for half that of the search, which flatters."""
    is_ahead = gain(goal, *held) > 0
    lead = verdict.lead_on(goal, *(held if is_ahead else search))
    if lead <= 0:
        return None
    size = len(split.held_out) if is_ahead else len(split.search) * 4
    reach = critical_z(1 - 2 * risk) + _FOR_POWER
    return roughly(max(cases_to_hold_out(size * (reach / lead) ** 2), 1.5 * len(split.used)))


def _changes(goals: Sequence[Goal], sides: Sides, confidence: float) -> list[Change]:
    """The goals and the targets, and any measure of quality that really moved."""
    names = [*(goal.name for goal in goals), *sides.start.targeted]
    others = [goal.name for goal in standards(sides.start)]
    found = (
        compare_metric(*sides, n, confidence=confidence) for n in dict.fromkeys(names + others)
    )
    return [c for c in found if c and (c.name in names or c.verdict != "noise")]
