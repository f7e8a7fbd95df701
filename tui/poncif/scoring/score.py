"""A score is what one answer earns; a metric sums one score up over many answers."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from poncif.units import Unit, in_unit

Direction = Literal[-1, 0, 1]
Statistic = Literal[
    "cases", "count", "total", "rate", "mean", "variance", "min", "max", "p95",
    "recall", "precision", "f1", "macro_f1", "micro_f1",
]  # fmt: skip
Role = Literal["quality", "opinion", "summary", "usage", "class", "slice", "detail", "count"]
"""What a metric is for.

quality: tells a better version from a worse one, with or without a target.
opinion: the same, but a person gives it, so only some answers and versions have it.
summary: describes the answers, and is worth a place beside those.
usage: time, tokens and money.
class: one of many of its kind, such as the figure of one label or of one field.
slice: another metric, on the cases that share a value of a column.
detail: shown when it has a target, or has moved.
count: describes the cases, and so is never compared.
"""

OF_LABELS = ("recall", "precision", "f1", "macro_f1", "micro_f1")
"""The statistics that read a score's `got` and `wanted`, as tuples of labels."""
EXTREMES = ("min", "max", "p95")


class Score(NamedTuple):
    value: float | None
    """None leaves the answer out of the metrics: it could not be scored, or must not count."""
    passed: bool | None = None
    """False makes the answer fail. None for a mark that neither passes nor fails."""
    got: Any = None
    wanted: Any = None
    reason: str = ""
    judged_by: str = ""
    """The model that really gave it, if one did."""


@dataclass(frozen=True, slots=True)
class MetricSpec:
    name: str
    score: str
    """The name of the score that it sums up."""
    statistic: Statistic
    unit: Unit = "number"
    better: Direction = 0
    """1 when higher is better, -1 when lower is; a target on it overrides this."""
    role: Role = "detail"
    label: str | None = None
    """The class, for a recall, a precision or an F1."""
    scale: tuple[float, float] | None = None
    """The lowest and highest mark, where the score is one."""
    slice: tuple[str, str] | None = None
    """The column and its value, for `METRIC[COLUMN=VALUE]`."""
    whole: str = ""
    """For a slice, the name of the same metric on all cases."""

    def within(self, column: str, value: str) -> "MetricSpec":
        role: Role = "count" if self.role == "count" else "slice"
        name = f"{self.name}[{column}={value}]"
        return replace(self, name=name, role=role, slice=(column, value), whole=self.name)

    @property
    def bounds(self) -> tuple[float, float] | None:
        return (0.0, 1.0) if self.unit in ("share", "fraction") else self.scale

    def write(self, value: float | None) -> str:
        return in_unit(self.unit, value)


def rate(name: str, better: Direction, role: Role = "detail") -> MetricSpec:
    """The share of answers whose score of the same name is 1."""
    return MetricSpec(name, name, "rate", "share", better, role)
