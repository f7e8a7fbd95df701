"""How a number, or a text's length, is spread."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.table import ScoreTable
from poncif.records import FieldSpec
from poncif.scoring.fields import length_of, number_of, score_of
from poncif.scoring.result import Result

_WIDEST_SMALL_SCALE = 20
_BINS = 10


@dataclass(frozen=True, slots=True)
class Scale:
    """Equal buckets: one for each mark, or ranges that include their lower end."""

    start: float
    step: float
    size: int
    per_mark: bool = False

    @property
    def labels(self) -> list[str]:
        edges = [round(self.start + self.step * at, 10) + 0.0 for at in range(self.size + 1)]
        if self.per_mark:
            return [f"{edge:.15g}" for edge in edges[:-1]]
        return [f"{edges[at]:.15g}–{edges[at + 1]:.15g}" for at in range(self.size)]

    def bucket(self, value: float) -> int:
        # Half rounds up; the nudge keeps 0.3 / 0.1 out of the bucket below.
        offset = 0.5 if self.per_mark else 1e-9
        return max(0, min(self.size - 1, math.floor((value - self.start) / self.step + offset)))

    def count(self, values: Sequence[float]) -> list[int]:
        counts = [0] * self.size
        for value, times in Counter(values).items():
            counts[self.bucket(value)] += times
        return counts

    def by_label(self, counts: Sequence[int]) -> dict[str, int]:
        """As JSON gives them: marks by the integer, with a half rounded up."""
        if not self.per_mark:
            return dict(zip(self.labels, counts, strict=True))
        whole: Counter[str] = Counter()
        for at, count in enumerate(counts):
            whole[str(math.floor(self.start + self.step * at + 0.5))] += count
        return dict(whole)


@dataclass(frozen=True, slots=True)
class Histogram:
    name: str
    """The field, or `FIELD.length` for a text."""
    spec: FieldSpec
    scale: Scale
    counts: list[int]
    ends: tuple[float, float]
    """The lowest and the highest value, which a mark's bucket may round away."""

    def value_of(self, result: Result) -> float | None:
        return (length_of if self.spec.holds_text else number_of)(result, self.spec.name)

    def bucket_of(self, result: Result) -> int | None:
        value = self.value_of(result)
        return None if value is None else self.scale.bucket(value)

    @property
    def finding(self) -> str:
        """The ends of a declared range that no answer reaches: `never below 4`."""
        used = [at for at, count in enumerate(self.counts) if count]
        if self.spec.low is None or self.spec.high is None or sum(self.counts) < 10:
            return ""
        start, step = self.scale.start, self.scale.step
        top = used[-1] if self.scale.per_mark else used[-1] + 1
        unused = []
        if used[0] > 0:
            unused.append(f"below {min(start + step * used[0], self.ends[0]):g}")
        if used[-1] < self.scale.size - 1:
            unused.append(f"above {max(start + step * top, self.ends[1]):g}")
        return f"never {' or '.join(unused)}" if unused else ""


def scale_for(values: Sequence[float], spec: FieldSpec) -> Scale:
    """Buckets over the whole declared range, or else over the values seen."""
    low = min(values, default=0) if spec.low is None else spec.low
    high = max(values, default=low) if spec.high is None else spec.high
    span = high - low
    seen = {low, high, *values}
    whole = all(float(value).is_integer() for value in seen)
    halves = not whole and all(float(2 * value).is_integer() for value in seen)
    # Marks such as 6.5 and 7 are on a small scale too, however little of it they use.
    if span <= _WIDEST_SMALL_SCALE and (span >= 2 or whole or (halves and low >= 1)):
        if halves:
            return Scale(low, 0.5, round(2 * span) + 1, per_mark=True)
        first, last = math.floor(low + 0.5), math.floor(high + 0.5)
        return Scale(first, 1, last - first + 1, per_mark=True)
    rough = max(span or abs(low) or 1, 1e-8, abs(low) * 1e-12) / _BINS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    start = math.floor(low / step + 1e-9) * step
    return Scale(start, step, max(1, math.ceil((high - start) / step - 1e-9)))


def histograms_of(table: ScoreTable, specs: Sequence[FieldSpec]) -> list[Histogram]:
    """One for each field, numbers first."""
    histograms = []
    for spec in sorted(specs, key=lambda spec: spec.kind != "number"):
        name = score_of(spec)
        values = [value for value in table.values(f".{name}") if value is not None]
        scale = scale_for(values, spec)
        ends = min(values, default=0.0), max(values, default=0.0)
        histograms.append(Histogram(name, spec, scale, scale.count(values), ends))
    return histograms
