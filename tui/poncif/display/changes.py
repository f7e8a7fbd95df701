"""A metric's change between two versions, in words."""

from rich.text import Text

from poncif.analysis.versions.change import Change
from poncif.display.style import BAD, GOOD, MUTED
from poncif.units import signed

_MOST_CASES_NAMED = 100_000


def style_of(change: Change) -> str:
    if change.outcome:
        return f"bold {GOOD if change.outcome == 'better' else BAD}"
    return "" if change.verdict == "noise" else "bold"


def interval_of(change: Change) -> str:
    ends = (signed(change.spec.unit, end).removesuffix(" s") for end in (change.low, change.high))
    return " to ".join(ends)


def verdict_of(change: Change) -> Text:
    if change.outcome:
        mark = "✓" if change.outcome == "better" else "✗"
        return Text(f"{mark} {change.outcome}", style_of(change))
    if change.verdict != "noise":
        return Text(f"{'↑' if change.verdict == 'higher' else '↓'} {change.verdict}", "bold")
    if change.constant:
        return Text("= same", MUTED)
    if change.cases_needed is None:
        return Text("~ noise")
    many = change.cases_needed > _MOST_CASES_NAMED
    count = f"over {_MOST_CASES_NAMED:,}" if many else f"{change.cases_needed:,}"
    return Text.assemble("~ noise", (f": {count} cases would tell", MUTED))
