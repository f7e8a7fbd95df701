"""Metrics between two versions: each change with its interval and its verdict."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from poncif.analysis.metrics import Metric
from poncif.analysis.versions.compare import Change, Comparison
from poncif.display.figures import BAD, GOOD, MUTED, in_units, line, plain
from poncif.display.sections import open_table

_ROOM_FOR_INTERVALS, _ROOM_FOR_WORDS, _ROOM_FOR_PLOTS = 72, 100, 125
_PLOT_REACH = 9
_MOST_CASES_NAMED = 100_000


def changes_table(comparison: Comparison, changes: Sequence[Change], width: int) -> Table:
    """Where the width is short, an interval goes under its change."""
    table, stack = open_table(), width < _ROOM_FOR_INTERVALS
    level = f"{comparison.confidence:.0%} interval"
    table.add_column(overflow="fold")
    names = [line(name, width=max(6, width // 9)) for name in comparison.names]
    for header in (*names, Text("change"), *[Text(level)] * (not stack)):
        table.add_column(header, justify="right", no_wrap=True)
    if width >= _ROOM_FOR_PLOTS:
        table.add_column(Text("0"), justify="center", no_wrap=True)
    table.add_column(Text("verdict"), no_wrap=not stack)
    watched = {change.name for change in comparison.watched}
    for change in changes:
        metric = comparison.b.metrics[change.name]
        delta = Text(signed(metric, change.delta), _style(change))
        interval = Text(f"{signed(metric, change.low)} to {signed(metric, change.high)}", MUTED)
        table.add_row(
            plain(change.name, "bold" if change.name in watched else ""),
            *(Text(in_units(metric, value)) for value in (change.a, change.b)),
            *([Text("\n").join([delta, interval])] if stack else [delta, interval]),
            *[_plot(change)] * (width >= _ROOM_FOR_PLOTS),
            _verdict(change, brief=width < _ROOM_FOR_WORDS),
        )
    return table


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
    cells = ["─" if low <= at <= high else " " for at in range(2 * _PLOT_REACH + 1)]
    cells[_PLOT_REACH] = "┼" if change.verdict == "noise" else "│"
    cells[middle] = "●"
    # Blanks that are not spaces, which a table would trim before centring.
    return Text("".join(cells).replace(" ", "\N{NO-BREAK SPACE}"), _style(change) or MUTED)
