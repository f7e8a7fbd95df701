"""The main figures of a version, slice by slice."""

from collections.abc import Iterator

from rich.text import Text

from poncif.analysis.report import Report
from poncif.analysis.versions.differences import interval
from poncif.display.slices import in_slice, sliced_names
from poncif.display.style import MUTED
from poncif.report.blocks import Cell, Line, Section, Table

_MOST_SHOWN = 15


def slice_sections(report: Report) -> Iterator[Section]:
    names = sliced_names(report)
    for slicing in report.scoring.slices if names else ():
        values = (value for column, value in report.table.slices if column == slicing.column)
        lines = [_line(report, slicing.column, value, names) for value in values]
        header = (slicing.column, "cases", names[0], "(95%)", *names[1:])
        numeric, optional = (1, 2, *range(4, len(header))), range(len(header) - 1, 2, -1)
        yield Section(
            f"By {slicing.column}", [Table(header, lines, numeric, optional, _MOST_SHOWN)]
        )


def _line(report: Report, column: str, value: str, names: list[str]) -> Line:
    cases, first, *others = (
        report.metrics[f"{name}[{column}={value}]"] for name in ("cases", *names)
    )
    known = report.column(first.name)
    ends = interval(known, 0.95) if known and known.cases > 1 else None
    span = f"({'–'.join(map(first.spec.write, ends))})" if ends else ""
    cells: list[Cell] = [value, cases.written, first.written, Text(span, MUTED)]
    return Line([*cells, *(metric.written for metric in others)], in_slice(column, value))
