"""How a number, or a text's length, is spread."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from poncif.analysis.fields import length_of, number_of
from poncif.analysis.result import Result
from poncif.records import FieldSpec

_WIDEST_SMALL_SCALE = 20
_BINS = 10


@dataclass(frozen=True, slots=True)
class Scale:
    """Equal buckets: one for each integer, or ranges that include their lower end."""

    start: float
    step: float
    size: int
    per_integer: bool = False

    @property
    def labels(self) -> list[str]:
        edges = [round(self.start + self.step * at, 10) + 0.0 for at in range(self.size + 1)]
        if self.per_integer:
            return [f"{edge:.0f}" for edge in edges[:-1]]
        return [f"{edges[at]:.15g}–{edges[at + 1]:.15g}" for at in range(self.size)]

    def bucket(self, value: float) -> int:
        # Half rounds up; the nudge keeps 0.3 / 0.1 out of the bucket below.
        offset = 0.5 if self.per_integer else 1e-9
        return max(0, min(self.size - 1, math.floor((value - self.start) / self.step + offset)))

    def count(self, values: Sequence[float]) -> list[int]:
        counts = [0] * self.size
        for value in values:
            counts[self.bucket(value)] += 1
        return counts


@dataclass(frozen=True, slots=True)
class Histogram:
    name: str
    """The field, or `FIELD.length` for a text."""
    spec: FieldSpec
    scale: Scale
    counts: list[int]
    observe: Callable[[Result], float | None]

    def bucket_of(self, result: Result) -> int | None:
        value = self.observe(result)
        return None if value is None else self.scale.bucket(value)

    @property
    def finding(self) -> str:
        """The ends of a declared range that no answer reaches: `never below 4`."""
        used = [at for at, count in enumerate(self.counts) if count]
        if self.spec.low is None or self.spec.high is None or sum(self.counts) < 10:
            return ""
        start, step = self.scale.start, self.scale.step
        top = used[-1] if self.scale.per_integer else used[-1] + 1
        unused = [f"below {start + step * used[0]:g}"] * (used[0] > 0)
        unused += [f"above {start + step * top:g}"] * (used[-1] < self.scale.size - 1)
        return f"never {' or '.join(unused)}" if unused else ""


def scale_for(values: Sequence[float], spec: FieldSpec) -> Scale:
    """Buckets over the whole declared range, or else over the values seen."""
    low = min(values, default=0) if spec.low is None else spec.low
    high = max(values, default=low) if spec.high is None else spec.high
    span = high - low
    whole = all(float(value).is_integer() for value in (low, high, *values))
    # Marks such as 6.5 and 7 are on a small scale too, however little of it they use.
    marks = low >= 1 and all(float(2 * value).is_integer() for value in (low, high, *values))
    if span <= _WIDEST_SMALL_SCALE and (span >= 2 or whole or marks):
        first, last = math.floor(low + 0.5), math.floor(high + 0.5)
        return Scale(first, 1, last - first + 1, per_integer=True)
    rough = max(span or abs(low) or 1, 1e-8, abs(low) * 1e-12) / _BINS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    start = math.floor(low / step + 1e-9) * step
    return Scale(start, step, max(1, math.ceil((high - start) / step - 1e-9)))


def histograms_of(results: Sequence[Result], specs: Sequence[FieldSpec]) -> list[Histogram]:
    """One for each field, numbers first."""
    histograms = []
    for spec in sorted(specs, key=lambda spec: spec.kind != "number"):
        observe = partial(length_of if spec.holds_text else number_of, name=spec.name)
        values = [value for value in map(observe, results) if value is not None]
        scale = scale_for(values, spec)
        name = f"{spec.name}.length" if spec.holds_text else spec.name
        histograms.append(Histogram(name, spec, scale, scale.count(values), observe))
    return histograms
