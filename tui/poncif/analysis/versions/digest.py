"""What the history keeps of a version: about 16 bytes an answer for each headline metric."""

import sys
from collections import Counter
from dataclasses import dataclass, replace

from poncif.analysis.fields import text_fields
from poncif.analysis.metrics import Metric
from poncif.analysis.report import Report
from poncif.analysis.targets import judge_targets
from poncif.analysis.versions.columns import Column, answered, column_of
from poncif.analysis.versions.goals import quality_names
from poncif.analysis.versions.problem import main_problem

_LEAST_ANSWERED = 0.9
_MOST_NUMBERS = 2


@dataclass(frozen=True, slots=True)
class Digest:
    figures: Report
    """The report's metrics and targets, without its answers or anything that holds them."""
    headline: tuple[str, ...]
    columns: dict[str, Column]
    answered: tuple[str, ...]
    problem: str
    sound: bool


def digest(report: Report) -> Digest:
    headline = headline_of(report)
    columns = {
        name: replace(column, keys=tuple(map(sys.intern, column.keys)))
        for name in dict.fromkeys((*headline, *quality_names(report)))
        if (column := column_of(report, name))
    }
    keys = tuple(map(sys.intern, answered(report.results)))
    return Digest(_figures(report), headline, columns, keys, main_problem(report), is_sound(report))


def is_sound(report: Report) -> bool:
    """Nearly complete and mostly valid, so that its figures can be set against others'."""
    size = len(report.results)
    nearly_complete = size - report.count("error") >= _LEAST_ANSWERED * (size + report.missing)
    return nearly_complete and 2 * report.count("ok") > size


def headline_of(report: Report) -> tuple[str, ...]:
    """The targets' metrics, or else those that matter most for the task."""
    if report.targets:
        names = [s.metric.name if s.metric else s.target.metric for s in report.targets]
        return tuple(dict.fromkeys(names))
    names = ["accuracy", "macro_f1", "judge.mean", "rating.up_rate"]
    names += [f"check.{name}" for name in report.scoring.checks]
    if report.scoring.task == "generate":
        numbers = [spec.name for spec in report.fields if spec.kind == "number"]
        names += ["cliche_share", *(f"{name}.mean" for name in numbers[:_MOST_NUMBERS])]
        names += [f"{name}.length.mean" for name in text_fields(report.fields)[:1]]
    return (*(name for name in names if report.value(name) is not None), "fallback_rate")


def _figures(report: Report) -> Report:
    metrics = {name: _detached(metric) for name, metric in report.metrics.items()}
    return replace(
        report,
        results=(),
        metrics=metrics,
        targets=judge_targets(report.scoring.targets, metrics),
        cliches=[],
        classification=None,
        fallbacks=Counter(),
    )


def _detached(metric: Metric) -> Metric:
    return replace(metric, observe=observe_nothing)


def observe_nothing(_: object) -> None:
    return None
