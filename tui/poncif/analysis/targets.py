"""Targets: whether their names exist, and whether they are met."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from poncif.analysis.labels.spelling import label_key
from poncif.analysis.metrics import LENGTH_STATISTICS, NUMBER_STATISTICS, Metric
from poncif.errors import PoncifError, suggest
from poncif.records import Target

_FIELD_ENDINGS = [f".length.{kind}" for kind in LENGTH_STATISTICS]
_FIELD_ENDINGS += [f".{kind}" for kind in NUMBER_STATISTICS]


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
        # Rounded, so that a sum's last bit never decides `>= 0.3`.
        return self.value is not None and self.target.holds(round(self.value, 12))


def resolve(name: str, known: Collection[str]) -> str | None:
    """The metric that `name` means: `recall.non-urgent` is `recall.Non urgent`."""
    if name in known:
        return name
    return next((other for other in known if label_key(other) == label_key(name)), None)


def judge_targets(targets: Iterable[Target], metrics: Mapping[str, Metric]) -> list[TargetStatus]:
    return [
        TargetStatus(target, metrics.get(resolve(target.metric, metrics) or ""))
        for target in targets
    ]


def check_names(targets: Iterable[Target], known: Collection[str], *, open_fields: bool) -> None:
    """Refuse a target on an unknown metric. With `open_fields`, any field may yet be discovered."""
    for target in targets:
        name = target.metric
        if resolve(name, known) or (open_fields and name.endswith(tuple(_FIELD_ENDINGS))):
            continue
        choices = list(known)
        if open_fields and "." in name:
            field = name.rpartition(".")[0].removesuffix(".length")
            choices += [field + ending for ending in _FIELD_ENDINGS]
        raise PoncifError(
            f"The target '{target.text}' names an unknown metric, '{name}'.",
            hint=suggest(name, choices),
            line=target.line,
        )
