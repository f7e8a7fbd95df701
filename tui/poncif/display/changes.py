"""Metrics between two versions: each change with its interval and its verdict."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from poncif.analysis.metrics import Metric
from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.display.figures import BAD, GOOD, MUTED, in_units, line, plain
from poncif.display.sections import on_two_lines, open_table

_ROOM_FOR_VERDICTS, _ROOM_FOR_WORDS = 66, 110
_PLOT_REACH = 9
_PLOT_WIDTH = 2 * _PLOT_REACH + 1
_MOST_CASES_NAMED = 100_000


def changes_table(comparison: Comparison, changes: Sequence[Change], width: int) -> Table:
    """Where the width is short, an interval goes under its change."""
    rows = [_row(comparison, change, brief=width < _ROOM_FOR_WORDS) for change in changes]
    names = (line(name, width=max(6, width // 8)) for name in comparison.names)
    level = Text(f"{comparison.confidence:.0%} interval")
    headers = [Text(), *names, Text("change"), level, Text("verdict")]
    columns = zip(headers, *rows, strict=True)
    spare = width + 2 - sum(max(cell.cell_len for cell in column) + 2 for column in columns)
    if spare < 0:
        for cells in (headers, *rows):
            cells[0].plain = on_two_lines(cells[0].plain)
            cells[3:5] = [Text("\n").join(cells[3:5])]
    elif spare >= _PLOT_WIDTH + 2:
        headers.insert(5, Text(" " * _PLOT_REACH + "0"))
        for cells, change in zip(rows, changes, strict=True):
            cells.insert(5, _plot(change))
    table = open_table()
    table.add_column(headers[0], overflow="fold")
    for position, header in enumerate(headers[1:-1], 1):
        table.add_column(header, justify="right" if position < 5 else "left", no_wrap=True)
    table.add_column(headers[-1], no_wrap=width >= _ROOM_FOR_VERDICTS)
    for cells in rows:
        table.add_row(*cells)
    return table


def _row(comparison: Comparison, change: Change, *, brief: bool) -> list[Text]:
    metric = comparison.b.metrics[change.name]
    low, high = (signed(metric, end).removesuffix(" s") for end in (change.low, change.high))
    return [
        plain(change.name, "bold" if change in comparison.watched else ""),
        *(Text(in_units(metric, value)) for value in (change.a, change.b)),
        Text(signed(metric, change.delta), _style(change)),
        Text(f"{low} to {high}", MUTED),
        _verdict(change, brief=brief),
    ]


def signed(metric: Metric, value: float) -> str:
    return f"{'+' if value > 0 else '−' if value < 0 else ''}{in_units(metric, abs(value))}"


def _style(change: Change) -> str:
    if change.outcome:
        return f"bold {GOOD if change.outcome == 'better' else BAD}"
    return "" if change.verdict == "noise" else "bold"


def _verdict(change: Change, *, brief: bool) -> Text:
    if change.outcome:
        return Text(
            f"{'✓' if change.outcome == 'better' else '✗'} {change.outcome}", _style(change)
        )
    if change.verdict != "noise":
        return Text(f"{'↑' if change.verdict == 'higher' else '↓'} {change.verdict}", "bold")
    if change.constant:
        return Text("= same", MUTED)
    if change.cases_needed is None:
        return Text("~ noise")
    many = change.cases_needed > _MOST_CASES_NAMED
    if brief:
        count = f">{_MOST_CASES_NAMED // 1000}k" if many else f"{change.cases_needed:,}"
        return Text.assemble("~ noise", (f" ({count})", MUTED))
    count = f"over {_MOST_CASES_NAMED:,}" if many else f"about {change.cases_needed:,}"
    return Text.assemble("~ noise", (f": {count} cases would tell", MUTED))


def legend(changes: Sequence[Change], width: int) -> str:
    """What the brief form of a verdict leaves unsaid."""
    counted = width < _ROOM_FOR_WORDS and any(change.cases_needed for change in changes)
    return "In brackets: roughly how many cases would settle it." if counted else ""


def _plot(change: Change) -> Text:
    """The interval around zero, each on its own scale."""
    reach = max(abs(change.low), abs(change.high)) or 1.0
    low, middle, high = (
        _PLOT_REACH + round(value / reach * _PLOT_REACH)
        for value in (change.low, change.delta, change.high)
    )
    cells = ["─" if low <= at <= high else " " for at in range(_PLOT_WIDTH)]
    cells[_PLOT_REACH] = "┼" if change.verdict == "noise" else "│"
    cells[middle] = "●"
    return Text("".join(cells), _style(change) or MUTED)
