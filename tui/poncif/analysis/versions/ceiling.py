"""Whether these cases can give what a target asks, and if not, why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal, TargetStatus
from poncif.analysis.versions.change import compare_metric
from poncif.analysis.versions.contrasts import by_case
from poncif.analysis.versions.differences import interval
from poncif.analysis.versions.digest import digest, why_unranked
from poncif.analysis.versions.plateau import stall_of
from poncif.analysis.versions.ranking import LEAD_CONFIDENCE, leads
from poncif.analysis.versions.spread import (
    FEWEST_STUDIED,
    Unstable,
    VarianceSplit,
    split_of,
    unstable_labels,
    unstable_numbers,
)
from poncif.records import FieldSpec, Target
from poncif.scoring.result import LABEL
from poncif.text import listed, plural
from poncif.units import number, percent

State = Literal["out_of_reach", "open", "met_by_noise"]
Cause = Literal["scale_too_short", "cases_alike", "scale_unused", "noise", "always_wrong"]

_FEWEST_TRIES = 3
_NARROW = 2 / 3  # of the declared scale
_MOSTLY_NOISE = 1 / 3  # or less of the variance comes from the cases


@dataclass(frozen=True, slots=True)
class Reach:
    target: Target
    state: State
    sentence: str
    reasons: dict[Cause, str]


@dataclass(frozen=True, slots=True)
class Ceiling:
    name: str
    """The version that it is about."""
    versions: int
    """How many versions it draws on, this one included."""
    splits: list[VarianceSplit]
    verdicts: list[Reach]
    unstable: list[Unstable]
    """The most unstable first."""
    notes: list[str]

    @property
    def out_of_reach(self) -> list[Reach]:
        return [verdict for verdict in self.verdicts if verdict.state == "out_of_reach"]

    @property
    def wants_other_cases(self) -> bool:
        """A second cases file would tell whether the limit is in the cases or in the model."""
        causes = {cause for verdict in self.verdicts for cause in verdict.reasons}
        return bool(causes & {"cases_alike", "scale_unused"})


def ceiling(report: Report, versions: Sequence[Report] = (), *, name: str = "") -> Ceiling:
    """`versions` are reports on the same cases, oldest first; `report` may be among them."""
    tried = [other for other in versions if other is report or not why_unranked(other)]
    if not any(other is report for other in tried):
        tried.append(report)
    numbers = [spec for spec in report.fields if spec.kind == "number"]
    splits = {s.name: split for s in numbers if (split := split_of(s.name, report, tried))}
    unstable = [case for s in splits.values() for case in unstable_numbers(s, report, tried)]
    if report.classification:
        unstable += unstable_labels(report, tried)
    found = (_reach(status, report, tried, splits) for status in report.targets)
    return Ceiling(
        name=name,
        versions=len(tried),
        splits=list(splits.values()),
        verdicts=[reach for reach in found if reach],
        unstable=sorted(unstable, key=lambda case: -case.severity),
        notes=list(_notes(report, numbers, splits, len(tried))),
    )


def _reach(
    status: TargetStatus, report: Report, tried: Sequence[Report], splits: dict[str, VarianceSplit]
) -> Reach | None:
    """None for a target that cases and scales put no limit on, such as a length."""
    if (metric := status.metric) is None or status.value is None:
        return None
    target, field = status.target, metric.name.rpartition(".")[0]
    spec = next((s for s in report.fields if s.name == field and s.kind == "number"), None)
    split = splits.get(field) if metric.spec.statistic == "variance" else None
    if status.met:
        return _met_by_noise(target, split) if split else None
    if spec is None and (metric.spec.score, metric.spec.statistic) != (LABEL, "rate"):
        return None
    if spec and (impossible := _beyond_the_scale(status, spec)):
        return Reach(target, "out_of_reach", "cannot be met", {"scale_too_short": impossible})
    goal = Goal(metric.spec, (target,))
    if hope := _hope(goal, tried):
        return Reach(target, "open", hope, {})
    reasons = dict(_limits(status, spec, split, tried) if spec else _always_wrong(target, tried))
    if doubt := _doubt(goal, tried):
        # What the answers show of a scale is worth knowing; that a case is hopeless is a claim.
        return Reach(target, "open", doubt, reasons if spec else {})
    if not reasons:
        return Reach(target, "open", "is missed, but nothing in these cases rules it out", {})
    best = metric.spec.write(_best(goal, tried).value(metric.name))
    sentence = (
        f"looks out of reach with these cases: the best of {len(tried)} versions gives {best}"
    )
    return Reach(target, "out_of_reach", sentence, reasons)


def _met_by_noise(target: Target, split: VarianceSplit) -> Reach | None:
    if not target.comparator.startswith(">") or split.share > _MOSTLY_NOISE:
        return None
    reason = f"Only {number(split.cases)} of {number(split.variance)} comes from the cases."
    return Reach(target, "met_by_noise", "is met, but mostly by noise", {"noise": reason})


def _beyond_the_scale(status: TargetStatus, spec: FieldSpec) -> str:
    if spec.low is None or spec.high is None or status.metric is None:
        return ""
    scale, ends = f"{spec.low:g} to {spec.high:g}", (spec.low, spec.high)
    if status.metric.spec.statistic == "variance":
        ends = (0.0, (spec.high - spec.low) ** 2 / 4)
    if _allows(status.target, *ends):
        return ""
    limits = f"{number(ends[0])} and {number(ends[1])}"
    return f"On a scale of {scale}, {status.metric.name} stays between {limits}."


def _hope(goal: Goal, tried: Sequence[Report]) -> str:
    """Why the target may well be met, if it may."""
    best = _best(goal, tried)
    column = best.column(goal.name)
    if column is None or column.cases < FEWEST_STUDIED:
        return "rests on too few cases to tell"
    if goal.met(best.value(goal.name) or 0.0):
        return "is within reach: another version meets it"
    if (ends := interval(column, LEAD_CONFIDENCE)) and _allows(goal.targets[0], *ends):
        return "is within reach: the best figure so far misses it by no more than noise"
    if len(tried) > 1 and best is tried[-1]:
        runner_up = _best(goal, tried[:-1])
        if leads(column, runner_up.column(goal.name), goal):
            return "is missed, but the last version still brought a gain"
    return ""


def _doubt(goal: Goal, tried: Sequence[Report]) -> str:
    """Why it is too soon to give the target up. Rewordings that change nothing prove nothing."""
    stall = stall_of(dict(enumerate(map(digest, tried))), goal)
    if stall is None:
        return "is missed, but it is too early to tell: little has been tried"
    first, best = tried[0], tried[stall.since]
    gain = compare_metric(first, best, goal.name)
    doubled = gain and gain.spec.statistic == "variance" and gain.b > 2 * gain.a
    if not (doubled or (gain and gain.outcome == "better")):
        return "is missed, but little has been tried: no edit has moved it yet"
    return "" if stall.is_plateau else "is missed, and the cases are too few to tell if it will be"


def _best(goal: Goal, tried: Sequence[Report]) -> Report:
    values = [(report.value(goal.name), report) for report in tried]
    merits = [(goal.merit(value), report) for value, report in values if value is not None]
    return max(merits, key=lambda entry: entry[0])[1] if merits else tried[-1]


def _limits(
    status: TargetStatus, spec: FieldSpec, split: VarianceSplit | None, tried: Sequence[Report]
) -> Iterator[tuple[Cause, str]]:
    target, field = status.target, spec.name
    ends = [report.value(f"{field}.{end}") for report in tried for end in ("min", "max")]
    seen = [end for end in ends if end is not None]
    low, high = min(seen), max(seen)
    used = f"only {number(low)}" if low == high else f"only {number(low)} to {number(high)}"
    declared = spec.low is not None and spec.high is not None
    span = (spec.high or 0) - (spec.low or 0)
    used += f", on a scale of {spec.low:g} to {spec.high:g}" if declared else ""
    avoids = f"The model avoids part of the scale: it gives {used}."
    if not (status.metric and status.metric.spec.statistic == "variance"):
        if not _allows(target, low, high):
            yield "scale_unused", avoids
    elif (status.value or 0.0) >= target.threshold and not target.comparator.startswith(">"):
        if split and split.basis == "repeats" and split.noise >= target.threshold:
            alone = f"Sampling noise alone gives {number(split.noise)}."
            yield "noise", f"{alone} A lower temperature may help."
    else:
        too_close = (high - low) ** 2 / 4 < target.threshold
        narrow = too_close or (declared and high - low <= _NARROW * span)
        if split and (split.cases < target.threshold / 2 or not narrow):
            explained = f"they account for a variance of {number(split.cases)}"
            yield "cases_alike", f"The cases are too alike: {explained}, and the rest is noise."
        if narrow:
            yield "scale_unused", avoids


def _always_wrong(target: Target, tried: Sequence[Report]) -> Iterator[tuple[Cause, str]]:
    answers = by_case(r for report in tried for r in report.results if r.correct is not None)
    ids = [
        results[0].case.id
        for results in answers.values()
        if len(results) >= _FEWEST_TRIES and not any(result.correct for result in results)
    ]
    if ids and not _allows(target, 0.0, most := 1 - len(ids) / len(answers)):
        cap = f"which caps accuracy at {percent(most)}"
        never = f"No answer was ever right for {plural(len(ids), 'case')}, {cap}."
        yield "always_wrong", f"{never} Check their labels, then read them: {listed(ids)}."


def _allows(target: Target, low: float, high: float) -> bool:
    """Whether some value from `low` to `high` meets the target."""
    return target.holds(low) or target.holds(high) or low < target.threshold < high


def _notes(
    report: Report, numbers: Sequence[FieldSpec], splits: dict[str, VarianceSplit], tried: int
) -> Iterator[str]:
    if not report.count("ok"):
        yield "There is no valid answer to study."
        return
    if not numbers and not report.classification:
        yield "These answers have no number and no label, so there is no variance to split."
    unsplit = [spec.name for spec in numbers if spec.name not in splits]
    same = [n for n in unsplit if report.value(f"{n}.min") == report.value(f"{n}.max") is not None]
    if same:
        yield f"Every answer has the same {listed(same)}, so there is no variance to split."
    repeated = len(report.results) > (report.value("cases") or 0)
    if len(unsplit) > len(same) and (repeated or tried > 1):
        yield f"It takes {FEWEST_STUDIED} cases with several answers each to split a variance."
    elif not repeated and (len(numbers) > len(same) or report.classification):
        yield "To measure sampling noise on its own, run with repeats: 3."
