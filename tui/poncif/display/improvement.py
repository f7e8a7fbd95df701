"""The parts of the improve loop's rounds and closing summary."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Literal

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from poncif.analysis.versions.change import Change
from poncif.display.changes import interval_of, style_of
from poncif.display.style import BAD, GOOD, MUTED, WARN, plain
from poncif.store.versions import Version
from poncif.text import one_line, plural
from poncif.units import dollars

Fate = Literal["kept", "dropped", "rejected", "failed"]

_FATES: dict[Fate, tuple[str, str]] = {
    "kept": ("✓ kept", GOOD),
    "dropped": ("↓ dropped early", MUTED),
    "rejected": ("✗ rejected", WARN),
    "failed": ("! failed", BAD),
}
_DIFF_STYLES = {"+": GOOD, "-": BAD}
_MOST_DIFF_LINES = 60


def round_line(number: int, fate: Fate, version: str, reason: str, detail: str) -> Text:
    words, style = _FATES[fate]
    name = f" {version}" if version.startswith("v") else ""
    return Text.assemble(
        (f"{number:>2} ", MUTED),
        one_line(reason),
        "\n   ",
        (words + name, style),
        (f"  {one_line(detail)}", MUTED),
    )


def headline(start: Version, best: Version, why: str, calls: int, cost: float) -> Text:
    if best.id == start.id:
        result = Text(f"Nothing beat your prompt ({start.name}).", "bold")
    else:
        result = Text(f"{best.name} beats your prompt ({start.name}).", f"bold {GOOD}")
    spent = plural(calls, "call") + (f", {dollars(cost)}" if cost else "")
    return Text.assemble(result, " ", plain(why), (f" {spent}.", MUTED))


def grouped(items: Sequence[RenderableType]) -> Group | None:
    return Group(*items) if items else None


def gain_table(gains: Mapping[str, Sequence[Change]]) -> Table | None:
    table = Table.grid(padding=(0, 2))
    for where, changes in gains.items():
        for change in changes:
            verdict = f"{change.outcome or change.verdict} ({interval_of(change)})"
            table.add_row(
                plain(change.name),
                Text(f"{change.spec.write(change.a)} → {change.spec.write(change.b)}", "bold"),
                Text(verdict, style_of(change) or MUTED),
                Text(where, MUTED),
            )
    return table if table.row_count else None


def prompt_change(before: str, after: str) -> Text | None:
    diff = difflib.unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm="")
    lines = ["…" if row.startswith("@@") else row for row in list(diff)[3:] if row.strip()]
    shown = [plain(row, _DIFF_STYLES.get(row[:1], MUTED)) for row in lines[:_MOST_DIFF_LINES]]
    if len(lines) > len(shown):
        shown.append(Text(f"… and {plural(len(lines) - len(shown), 'more line')}", MUTED))
    return Text("\n").join(shown) if shown else None


def remarks(notes: Sequence[str]) -> Group | None:
    return grouped([plain(note, WARN) for note in notes])
