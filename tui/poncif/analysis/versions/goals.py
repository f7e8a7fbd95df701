"""Which way a metric should go."""

from dataclasses import dataclass

from poncif.analysis.metrics import Direction
from poncif.analysis.report import Report
from poncif.records import Target

_WAYS: dict[str, Direction] = {"<": -1, "<=": -1, ">": 1, ">=": 1, "==": 0}
_QUALITY = (
    "accuracy",
    "macro_f1",
    "judge.mean",
    "rating.up_rate",
    "cliche_share",
    "flagged_share",
    "fallback_rate",
)


@dataclass(frozen=True, slots=True)
class Goal:
    targets: tuple[Target, ...] = ()
    natural: Direction = 0
    """The metric's own direction, which a target overrides."""

    def met(self, value: float) -> bool:
        return bool(self.targets) and all(t.holds(round(value, 12)) for t in self.targets)

    def shortfall(self, value: float) -> float:
        missed = (target for target in self.targets if not target.holds(value))
        return max((abs(value - target.threshold) for target in missed), default=0.0)

    def merit(self, value: float) -> float:
        """Higher is better. Between a floor and a ceiling, all values are equal."""
        ways = {_WAYS[target.comparator] for target in self.targets} or {self.natural}
        way = ways.pop() if len(ways) == 1 else 0
        return way * value if way else -self.shortfall(value)


def goal_of(report: Report, name: str) -> Goal:
    targets = (s.target for s in report.targets if s.metric and s.metric.name == name)
    metric = report.metrics.get(name)
    return Goal(tuple(targets), metric.better if metric else 0)


def quality_names(report: Report) -> list[str]:
    """The metrics that tell a better version from a worse one even without a target."""
    return [*_QUALITY, *(f"check.{name}" for name in report.scoring.checks)]
