"""What the history keeps of a version: about 8 bytes an answer for each metric that it ranks by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from poncif.analysis.columns import Column
from poncif.analysis.report import Figures, Report
from poncif.analysis.versions.problem import main_problem
from poncif.analysis.versions.variety import Variety, variety_of

_LEAST_ANSWERED = 0.9


@dataclass(frozen=True, slots=True)
class Digest:
    figures: Figures
    columns: dict[str, Column]
    problem: str
    unranked: str
    """Why its figures cannot be set against others'; empty when they can."""
    variety: Variety


def digest(report: Report) -> Digest:
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}

    def once(keys: Sequence[str]) -> tuple[str, ...]:
        frozen = tuple(keys)
        return shared.setdefault(frozen, frozen)

    columns = {}
    for name in dict.fromkeys((*report.headline, *report.watched)):
        if column := report.column(name):
            scored = None if column.scored is None else once(column.scored)
            columns[name] = replace(
                column,
                keys=once(column.keys),
                scored=scored,
                lost=once(column.lost),
                failed=once(column.failed),
            )
    figures = Figures(report.metrics, report.targets, report.missing)
    variety = variety_of(report)
    unranked = _lacking(report) or variety.empty
    return Digest(figures, columns, main_problem(report, variety), unranked, variety)


def why_unranked(report: Report) -> str:
    return _lacking(report) or variety_of(report).empty


def _lacking(report: Report) -> str:
    size = len(report.results)
    if not size or size - report.count("error") < _LEAST_ANSWERED * (size + report.missing):
        return "it lacks answers on these cases"
    if 2 * report.count("ok") <= size:
        return "half or more of its answers are not valid"
    return ""
