"""The health of a prompt, its cases and its backend."""

from collections.abc import Iterator, Sequence
from typing import get_args

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from poncif.analysis.classification.health import (
    ENOUGH_CASES,
    Area,
    ClassSize,
    Finding,
    Health,
    Level,
)
from poncif.display.entry import cell, widest
from poncif.display.style import BAD, GOOD, MUTED, WARN, bar, line, plain
from poncif.text import listed, one_line, plural

_MARKS: dict[Level, tuple[str, str]] = {
    "error": ("✗", f"bold {BAD}"),
    "warning": ("⚠", WARN),
    "note": ("·", MUTED),
    "ok": ("✓", GOOD),
}
_WIDEST = 110
_MOST_IDS = 12
_MOST_CLASSES = 12
_LONGEST_BAR = 30


class HealthReport:
    def __init__(self, health: Health) -> None:
        self._health = health

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, _WIDEST)
        yield from console.render(Group(*self._parts(width)), options.update_width(width))

    def _parts(self, width: int) -> Iterator[RenderableType]:
        health = self._health
        yield Text.assemble(
            line(health.prompt, "bold"), f"  {plural(health.cases, 'case')}  ", _verdict(health)
        )
        for area in get_args(Area):
            findings = [finding for finding in health.findings if finding.area == area]
            if findings or area in ("prompt", "cases"):
                yield Text(f"\n{area.capitalize()}", "bold")
                yield _findings(findings or [Finding(area, "ok", "", "Nothing to mend.")])
        if health.classes:
            yield Text("\nScored cases by class, smallest first", "bold")
            yield from _classes(health.classes, width)


def _verdict(health: Health) -> Text:
    warnings = plural(health.count("warning"), "warning")
    if errors := health.count("error"):
        return Text(f"cannot run: {plural(errors, 'error')}, {warnings}", f"bold {BAD}")
    return Text(warnings, WARN) if health.count("warning") else Text("healthy", GOOD)


def _findings(findings: Sequence[Finding]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(width=1)
    table.add_column(overflow="fold")
    for finding in sorted(findings, key=lambda finding: list(_MARKS).index(finding.level)):
        lines = [plain(finding.message)]
        if ids := finding.ids:
            shown = listed([one_line(id_, 30) for id_ in ids], _MOST_IDS)
            lines.append(Text(f"{'Case' if len(ids) == 1 else 'Cases'} {shown}."))
        if finding.hint:
            lines.append(plain(finding.hint, MUTED))
        table.add_row(Text(*_MARKS[finding.level]), Text("\n").join(lines))
    return table


def _classes(sizes: Sequence[ClassSize], width: int) -> Iterator[Text]:
    shown, largest = sizes[:_MOST_CLASSES], max(1, sizes[-1].cases)
    names = widest([size.label for size in shown], max(8, width // 2))
    digits = len(f"{largest:,}")
    room = min(_LONGEST_BAR, width - names - digits - len("  ") - len("  1 error = 0.125 points"))
    for size in shown:
        colour = WARN if size.cases < ENOUGH_CASES else ""
        text = Text.assemble(cell(size.label, names), " ", (f"{size.cases:>{digits},}", colour))
        if room > 2 and size.cases:
            text.append(" ").append(cell(bar(size.cases / largest, room), room, colour))
            text.append(f"  1 error = {100 / size.cases:.3g} points", MUTED)
        yield text
    if hidden := len(sizes) - len(shown):
        yield Text(f"and {hidden:,} more, with up to {plural(largest, 'case')}", MUTED)
