"""Targets: whether their names exist, whether they are met, and which way a metric should go."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from poncif.analysis.table import Metric
from poncif.errors import PoncifError, suggest
from poncif.reading.spelling import label_key
from poncif.records import FieldSpec, Target
from poncif.scoring.fields import Fields, measured_field
from poncif.scoring.score import Direction, MetricSpec
from poncif.scoring.settings import Scoring

_WAYS: dict[str, Direction] = {"<": -1, "<=": -1, ">": 1, ">=": 1, "==": 0}
_ANY_FIELD = (FieldSpec("", "text"), FieldSpec("", "number"))
_FIELD_ENDINGS = (*(spec.name for spec in Fields(Scoring()).metrics(_ANY_FIELD)), ".cliche_share")


@dataclass(frozen=True, slots=True)
class TargetStatus:
    target: Target
    metric: Metric | None
    """None when no answer has the field that it names."""

    @property
    def value(self) -> float | None:
        return self.metric.value if self.metric else None

    @property
    def met(self) -> bool:
        if self.metric is None or self.metric.value is None or self.metric.is_thin:
            return False
        return self.target.holds(self.metric.value)


@dataclass(frozen=True, slots=True)
class Goal:
    """A metric, and what is wanted of it."""

    spec: MetricSpec
    targets: tuple[Target, ...] = ()

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def direction(self) -> Direction:
        """0 when it has none, or should lie between two targets."""
        ways = {_WAYS[target.comparator] for target in self.targets} or {self.spec.better}
        return ways.pop() if len(ways) == 1 else 0

    def met(self, value: float) -> bool:
        return bool(self.targets) and all(target.holds(value) for target in self.targets)

    def shortfall(self, value: float) -> float:
        missed = (target for target in self.targets if not target.holds(value))
        return max((abs(value - target.threshold) for target in missed), default=0.0)

    def merit(self, value: float) -> float:
        """Higher is better. Between a floor and a ceiling, all values are equal."""
        return self.direction * value if self.direction else -self.shortfall(value)

    def is_perfect(self, value: float) -> bool:
        ends = self.spec.bounds
        return bool(ends and self.direction) and value == max(ends or (), key=self.merit)


def resolve(name: str, known: Collection[str]) -> str | None:
    """The metric that `name` means: `recall.non-urgent` is `recall.Non urgent`."""
    if name in known:
        return name
    return next((other for other in known if label_key(other) == label_key(name)), None)


def target_statuses(targets: Iterable[Target], metrics: Mapping[str, Metric]) -> list[TargetStatus]:
    return [
        TargetStatus(target, metrics.get(resolve(target.metric, metrics) or ""))
        for target in targets
    ]


def refuse_unknown_metrics(
    targets: Iterable[Target], known: Collection[str], *, open_fields: bool
) -> None:
    """Refuse a target on an unknown metric. With `open_fields`, any field may yet be discovered."""
    for target in targets:
        name = target.metric
        whole = name.partition("[")[0] if name.endswith("]") else name
        if resolve(name, known) or (open_fields and whole.endswith(_FIELD_ENDINGS)):
            continue
        choices = list(known)
        if open_fields and "." in name:
            field = measured_field(name.rpartition(".")[0])
            choices += [field + ending for ending in _FIELD_ENDINGS]
        raise PoncifError(
            f"The target '{target.text}' names an unknown metric, '{name}'.",
            hint=suggest(name, choices),
            line=target.line,
        )
