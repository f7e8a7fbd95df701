"""When to stop drawing more samples of two versions. docs/improve.md gives the method."""

import math
from dataclasses import replace
from statistics import variance
from typing import Literal, NamedTuple

from poncif import limits
from poncif.analysis.columns import Column
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import Change, change_between, on_shared_cases
from poncif.analysis.versions.differences import difference
from poncif.scoring.score import Statistic

CONFIDENCE = 0.995
"""Of each look. All of them together then risk about as much as half of one at 95%."""
_CONFIDENCE_OF_SMALL = 0.96
_LOOKS = (2, 3, 4, 6, 8, 12, 16, 24, 32)
_SMALL = 0.05
_FEW_CASES = 3
_ONE_STANDARD_ERROR = 0.68
_LITTLE_TO_GAIN = 0.2

Ending = Literal["verdict", "small", "new_cases"]


class Standing(NamedTuple):
    ending: Ending | None
    """None while more samples could tell."""
    change: Change
    margin: float
    """The largest difference that counts as small."""


def looks_from(samples: int) -> list[int]:
    """The samples a case at each look. They are fixed, so that starting again adds no look."""
    return [samples * times for times in _LOOKS if samples * times <= limits.REPEATS]


def standing(a: Column, b: Column, goal: Goal, *, is_steady: bool) -> Standing | None:
    """None when too few cases have a value. `is_steady`: more samples would add nothing."""
    change = change_between(a, b, goal, CONFIDENCE)
    likely = change_between(a, b, goal, _CONFIDENCE_OF_SMALL)
    if change is None or likely is None:
        return None
    ends = goal.spec.bounds
    # Few cases cannot rule out a difference of a case or two, however often they are sampled.
    share = min(max(_SMALL, _FEW_CASES / change.cases), 2 * _SMALL)
    margin = share * (ends[1] - ends[0] if ends else abs(change.a))
    if change.verdict != "noise":
        return Standing("verdict", change, margin)
    # Answers that were lost could hide any difference.
    lost = max(len(side.lost) / (len(side.lost) + len(side.values)) for side in (a, b))
    if -margin < likely.low and likely.high < margin and lost <= _SMALL:
        return Standing("small", change, margin)
    return Standing("new_cases" if is_steady else None, change, margin)


def hardly_varies(a: Column, b: Column) -> bool:
    """Whether the doubt comes from which cases there are, and next to none from sampling."""
    a, b, _ = on_shared_cases(a, b)
    if any(side.cases < 2 or len(side.values) == side.cases for side in (a, b)):
        return False
    sampling = math.fsum(
        variance(values) * len(values) / len(side.values) ** 2
        for side in (a, b)
        for values in side.by_case().values()
        if len(set(values)) > 1
    )
    kind: Statistic = "rate" if a.statistic == "rate" else "mean"
    found = difference(replace(a, statistic=kind), replace(b, statistic=kind), _ONE_STANDARD_ERROR)
    return sampling <= _LITTLE_TO_GAIN * ((found.high - found.low) / 2) ** 2
