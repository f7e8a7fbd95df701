"""Slices in the app's list of figures."""

from collections.abc import Iterator

from rich.text import Text

from poncif.analysis.report import Report
from poncif.analysis.weak_slices import weakest_slice
from poncif.display.entry import Selection
from poncif.display.style import MUTED, WARN, dotted, line
from poncif.display.summary import Figure
from poncif.scoring.slices import is_in

_MOST_NAMES = 5
_MOST_VALUES = 6


def in_slice(column: str, value: str) -> Selection:
    return Selection(f"{column}={value}", lambda result: is_in(result.case, column, value))


def sliced_names(report: Report) -> list[str]:
    """The few metrics that are shown for each slice."""
    specs = (report.metrics[name].spec for name in report.main)
    names = dict.fromkeys(spec.whole or spec.name for spec in specs if spec.role != "count")
    return list(names)[:_MOST_NAMES] if report.results else []


def slice_figures(report: Report) -> Iterator[Figure]:
    """The slice that is really worse, then the first metric by each column of `slices`."""
    if weak := weakest_slice(report):
        words = Text.assemble(line(f"⚠ {weak.name} is worse: ", WARN), line(weak.figures))
        yield Figure("slice", words, in_slice(weak.column, weak.value))
    for name in sliced_names(report)[:1]:
        for slicing in report.scoring.slices:
            column, values = slicing.column, slicing.values[:_MOST_VALUES]
            metrics = {value: report.metrics[f"{name}[{column}={value}]"] for value in values}
            parts = (
                Text.assemble(line(value), " ", (metric.written, "bold"))
                for value, metric in metrics.items()
                if metric.value is not None  # a filter leaves the other slices empty
            )
            yield Figure(f"by {column}", dotted([line(name, MUTED), *parts]), None)
