"""The one flat set of metrics that panes, targets, comparisons and JSON share."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from poncif.analysis.classification.figures import Classification
from poncif.analysis.fields import length_of, number_of
from poncif.analysis.result import Result
from poncif.analysis.scoring import Scoring
from poncif.records import FieldSpec

Kind = Literal["count", "total", "rate", "mean", "variance", "min", "max", "p95", "f1", "macro_f1"]
Observe = Callable[[Result], float | None]
Direction = Literal[-1, 0, 1]

LENGTH_STATISTICS: tuple[Kind, ...] = ("mean", "max", "p95")
NUMBER_STATISTICS: tuple[Kind, ...] = ("mean", "variance", "min", "max")


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    kind: Kind
    value: float | None
    """None when nothing gives it a value."""
    size: int
    """How many answers it rests on."""
    observe: Observe
    """What one result contributes; None when it takes no part."""
    better: Direction = 0
    """1 when higher is better, -1 when lower is; a target on it overrides this."""
    label: str | None = None
    """For a metric of one class: only results that expect or answer it take part."""


def statistic(kind: Kind, values: Sequence[float]) -> float | None:
    """A statistic of plain observations. F1 is not one: it needs the whole matrix."""
    if not values:
        return None
    if kind in ("count", "total"):
        return math.fsum(values)
    if kind in ("min", "max"):
        return min(values) if kind == "min" else max(values)
    if kind == "p95":
        return sorted(values)[math.ceil(0.95 * len(values)) - 1]
    mean = math.fsum(values) / len(values)
    if kind == "variance":
        return math.fsum((value - mean) ** 2 for value in values) / len(values)
    return mean


def observations(observe: Observe, results: Sequence[Result]) -> list[float]:
    return [value for value in map(observe, results) if value is not None]


def measured(
    name: str, kind: Kind, observe: Observe, results: Sequence[Result], better: Direction = 0
) -> Metric:
    values = observations(observe, results)
    return Metric(name, kind, statistic(kind, values), len(values), observe, better)


def run_metrics(results: Sequence[Result]) -> Iterator[Metric]:
    """Counts, fallbacks, time and money: the metrics that every prompt has."""
    cases = len({result.case.key for result in results})
    yield Metric("cases", "count", cases, len(results), lambda result: 1)
    yield Metric("answers", "count", len(results), len(results), lambda result: 1)
    yield measured("fallback_rate", "rate", lambda result: result.status != "ok", results, -1)
    for status in ("unparsed", "refused", "error"):
        yield measured(f"{status}_rate", "rate", partial(_has_status, status), results, -1)
    yield measured("duration.mean", "mean", _duration, results, -1)
    yield measured("cost", "total", lambda result: result.answer.cost, results, -1)
    yield measured("tokens.in", "total", lambda result: result.answer.tokens_in, results, -1)
    yield measured("tokens.out", "total", lambda result: result.answer.tokens_out, results, -1)


def field_metrics(results: Sequence[Result], specs: Sequence[FieldSpec]) -> Iterator[Metric]:
    for spec in specs:
        prefix = f"{spec.name}.length" if spec.holds_text else spec.name
        observe = partial(length_of if spec.holds_text else number_of, name=spec.name)
        values = observations(observe, results)
        for kind in LENGTH_STATISTICS if spec.holds_text else NUMBER_STATISTICS:
            yield Metric(f"{prefix}.{kind}", kind, statistic(kind, values), len(values), observe)


def share_metric(name: str, members: Collection[Result], results: Sequence[Result]) -> Metric:
    """The share of valid answers that are among `members`."""
    samples = {(result.case.key, result.sample) for result in members}

    def observe(result: Result) -> float | None:
        return (result.case.key, result.sample) in samples if result.status == "ok" else None

    return measured(name, "rate", observe, results, -1)


def quality_metrics(results: Sequence[Result], scoring: Scoring) -> Iterator[Metric]:
    """Ratings, the judge and the user's own checks."""
    yield measured("rating.up_rate", "rate", _thumb, results, 1)
    if scoring.judge_scale:
        yield measured("judge.mean", "mean", lambda result: result.judge, results, 1)
    for name in scoring.checks:
        yield measured(f"check.{name}", "rate", partial(_passes, name), results, 1)


def class_metrics(figures: Classification) -> Iterator[Metric]:
    scored = figures.scored

    def metric(name: str, kind: Kind, value: float | None, size: int, observe: Observe) -> Metric:
        return Metric(name, kind, value if scored else None, size, observe, 1)

    yield metric("accuracy", "rate", figures.accuracy, scored, _correct)
    baseline = figures.majority_baseline if scored else None
    yield Metric("majority_baseline", "count", baseline, scored, _correct)
    yield metric("macro_f1", "macro_f1", figures.macro_f1, scored, _correct)
    for row in figures.classes:
        parts: list[tuple[str, Kind, float | None, int, Callable[[str, Result], float | None]]] = [
            ("recall", "rate", row.recall, row.support, _recalls),
            ("precision", "rate", row.precision, row.answered, _right),
            ("f1", "f1", row.f1, row.support, _concerns),
        ]
        for name, kind, value, size, observe in parts:
            whole = metric(f"{name}.{row.label}", kind, value, size, partial(observe, row.label))
            yield replace(whole, label=row.label)


def _correct(result: Result) -> float | None:
    return result.correct


def _recalls(label: str, result: Result) -> float | None:
    return result.correct if result.truth == label else None


def _right(label: str, result: Result) -> float | None:
    return result.correct if result.label == label else None


def _concerns(label: str, result: Result) -> float | None:
    """1 for a true positive, 0 for a false positive or a false negative."""
    return result.correct if label in (result.truth, result.label) else None


def _has_status(status: str, result: Result) -> float:
    return result.status == status


def _duration(result: Result) -> float | None:
    return None if result.status == "error" else result.answer.duration


def _thumb(result: Result) -> float | None:
    return result.rating.up if result.rating else None


def _passes(name: str, result: Result) -> float | None:
    return result.checks.get(name)
