"""One metric's values with the case of each: all that statistics need of a report."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from poncif.scoring.score import Statistic

Tally = Counter[tuple[str, int]]


@dataclass(frozen=True)
class Column:
    statistic: Statistic
    keys: Sequence[str]
    """The case that each value comes from; repeats share one."""
    values: Sequence[float]
    classes: int = 0
    """For macro F1, where a value stands for a cell of the matrix: see `cell`."""
    scored: Sequence[str] | None = None
    """The cases that have the score, where a class's metric rests on only some of them."""
    lost: Sequence[str] = ()
    """The case of each answer that was drawn and has no value: cut off, failed or unscored."""
    failed: Sequence[str] = ()
    """The case of each failed call that has a value, as in the rate of fallbacks."""
    judged_by: tuple[str, ...] = ()
    """The models that gave the values, sorted. A judge's name, such as `sonnet`, may move on."""

    @cached_property
    def cases(self) -> int:
        return len(set(self.keys))

    @property
    def scope(self) -> Sequence[str]:
        """The cases that it says something about."""
        return self.keys if self.scored is None else self.scored

    @property
    def value(self) -> float | None:
        if self.statistic == "macro_f1" and self.values:
            whole = self.tally(self.values)
            scores = (f1_of(whole, label, Counter()) for label in range(self.classes))
            return statistic("mean", [score for score in scores if score is not None])
        return statistic(self.statistic, self.values)

    def is_judged_otherwise(self, other: "Column") -> bool:
        """If so, a difference between the two may be their judges'."""
        ours, theirs = self.judged_by, other.judged_by
        return bool(ours and theirs) and ours != theirs

    def on(self, cases: Container[str]) -> "Column":
        kept = [key in cases for key in self.keys]
        if all(kept):
            return self
        keys, values = list(compress(self.keys, kept)), list(compress(self.values, kept))
        return replace(self, keys=keys, values=values)

    def plus(self, keys: Iterable[str], values: Iterable[float]) -> "Column":
        return replace(self, keys=[*self.keys, *keys], values=[*self.values, *values])

    def by_case(self) -> dict[str, list[float]]:
        grouped: dict[str, list[float]] = {}
        for key, value in zip(self.keys, self.values, strict=True):
            grouped.setdefault(key, []).append(value)
        return grouped

    def highest_by_case(self) -> Iterable[float]:
        return self.values if self.cases == len(self.keys) else map(max, self.by_case().values())

    def sum_by_case(self, terms: Iterable[float]) -> dict[str, float]:
        """Add up `terms`, one for each value."""
        if self.cases == len(self.keys):
            return dict(zip(self.keys, terms, strict=True))
        sums = dict.fromkeys(self.keys, 0.0)
        for key, term in zip(self.keys, terms, strict=True):
            sums[key] += term
        return sums

    def tally(self, values: Iterable[float]) -> Tally:
        """How often each class is expected, given and right, among these cells."""
        tally: Tally = Counter()
        for value, count in Counter(values).items():
            expected, given = divmod(int(value), self.classes + 1)
            tally["expected", expected] += count
            tally["given", given] += count
            if expected == given:
                tally["right", expected] += count
        return tally

    def missed(self, values: Iterable[float]) -> Iterator[float]:
        """These cells, had their answers given no label."""
        for value in values:
            yield cell(int(value) // (self.classes + 1), self.classes, self.classes)


def cell(expected: int, given: int, classes: int) -> int:
    """A cell of the matrix as one number. The place `classes` stands for no label."""
    return expected * (classes + 1) + given


def f1_of(whole: Tally, label: int, less: Tally) -> float | None:
    """None for a class that is neither expected nor answered: it is not in the average."""
    right, expected, given = (
        whole[part, label] - less[part, label] for part in ("right", "expected", "given")
    )
    return 2 * right / (expected + given) if expected or given else None


def statistic(kind: Statistic, values: Sequence[float]) -> float | None:
    if kind == "count":
        return len(values)
    if not values:
        return None
    if kind == "total":
        return math.fsum(values)
    if kind in ("min", "max"):
        return min(values) if kind == "min" else max(values)
    if kind == "p95":
        return sorted(values)[math.ceil(0.95 * len(values)) - 1]
    mean = math.fsum(values) / len(values)
    if kind == "variance":
        return math.fsum([(value - mean) ** 2 for value in values]) / len(values)
    return mean
