"""The parts of the improve loop's rounds and closing summary."""

import difflib
from collections.abc import Sequence
from typing import Literal

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from poncif.analysis.prompt_text import body_start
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


def headline(start: Version, leader: Version, proven_on: str) -> Text:
    """`proven_on` is a metric, or empty."""
    if leader.id == start.id:
        return Text.assemble((f"Nothing beat your prompt ({start.name}).", "bold"))
    if proven_on:
        words = (
            f"{leader.name} beats your prompt ({start.name}): its gain in {proven_on} is proven."
        )
        return Text.assemble(plain(words, f"bold {GOOD}"))
    words = f"{leader.name} is ahead, not proven, against your prompt ({start.name})."
    return Text.assemble((words, f"bold {WARN}"))


def ending(why: str, calls: int, cost: float) -> Text:
    spent = plural(calls, "call") + (f", {dollars(cost)}" if cost else "")
    return Text.assemble(" ", plain(why), (f" {spent}.", MUTED))


def grouped(items: Sequence[RenderableType]) -> Group | None:
    return Group(*items) if items else None


def gain_table(held_out: Sequence[Change], where: str, search: Sequence[Change]) -> Table | None:
    """The search's figures get no verdict: they chose the prompt, and so flatter it."""
    table = Table.grid(padding=(0, 2))
    for change in held_out:
        verdict = f"{change.outcome or change.verdict} ({interval_of(change)})"
        table.add_row(
            plain(change.name),
            Text(_values(change), "bold"),
            Text.assemble((verdict, style_of(change) or MUTED), (f" on {where}", MUTED)),
        )
    for change in search:
        cells = change.name, _values(change), "on the cases that chose it, which flatter it"
        table.add_row(*(plain(cell, MUTED) for cell in cells))
    return table if table.row_count else None


def _values(change: Change) -> str:
    return f"{change.spec.write(change.a)} → {change.spec.write(change.b)}"


def prompt_change(before: str, after: str) -> Text | None:
    """Of two whole files. Settings that did not change are left out: they may hold a password."""
    head = [source[: body_start(source)].splitlines() for source in (before, after)]
    same = set(head[0]) & set(head[1])
    old, new = (
        [*(row for row in rows if row not in same), *source[body_start(source) :].splitlines()]
        for rows, source in zip(head, (before, after), strict=True)
    )
    diff = difflib.unified_diff(old, new, n=1, lineterm="")
    lines = ["…" if row.startswith("@@") else row for row in list(diff)[3:] if row.strip()]
    shown = [plain(row, _DIFF_STYLES.get(row[:1], MUTED)) for row in lines[:_MOST_DIFF_LINES]]
    if len(lines) > len(shown):
        shown.append(Text(f"… and {plural(len(lines) - len(shown), 'more line')}", MUTED))
    return Text("\n").join(shown) if shown else None


def remarks(notes: Sequence[str]) -> Group | None:
    return grouped([plain(note, WARN) for note in notes])
