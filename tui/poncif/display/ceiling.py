"""What these cases can give: the variance split, the targets in reach, the unstable cases."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from poncif.analysis.versions.ceiling import Ceiling, Reach
from poncif.analysis.versions.spread import Unstable, VarianceSplit
from poncif.display.sections import Section, marked, stacked
from poncif.display.style import ACCENT, BAD, MUTED, WARN, line, plain
from poncif.units import number, percent

_BAR_WIDTH = 40
_MOST_UNSTABLE = 10
_MARKS = {"out_of_reach": ("✗", BAD), "open": ("·", MUTED), "met_by_noise": ("⚠", WARN)}
_OFFER = "Run a second cases file, such as real users' inputs, to see whether the limit stays."


class CeilingReport:
    """`offer` says how to run a second cases file, in the terms of the place it is shown in."""

    def __init__(self, ceiling: Ceiling, *, offer: str = _OFFER) -> None:
        self._ceiling = ceiling
        self._offer = offer

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        sections = list(self._sections(options.max_width))
        yield from stacked(sections or [("", Text("Nothing limits the targets here.", MUTED))])

    def _sections(self, width: int) -> Iterator[Section]:
        ceiling = self._ceiling
        if ceiling.verdicts:
            offer = [marked(Text("→", ACCENT), plain(self._offer))] * ceiling.wants_other_cases
            yield "", Group(*map(_verdict, ceiling.verdicts), *offer)
        for split in ceiling.splits:
            basis = "repeats" if split.basis == "repeats" else f"{ceiling.versions} versions"
            title = f"{split.field}: variance {number(split.variance)}, split from {basis}"
            yield title, Group(*_split(split, width))
        if ceiling.unstable:
            yield f"Unstable cases ({len(ceiling.unstable):,})", _unstable(ceiling, width)
        if ceiling.notes:
            yield "", Group(*(plain(note, MUTED) for note in ceiling.notes))


def _verdict(reach: Reach) -> RenderableType:
    heading = Text.assemble(plain(reach.target.text, "bold"), " ", plain(reach.sentence), ".")
    return marked(Text(*_MARKS[reach.state]), heading, *map(plain, reach.reasons.values()))


def _split(split: VarianceSplit, width: int) -> Iterator[Text]:
    room = min(width, _BAR_WIDTH)
    filled = round(split.share * room)
    yield Text.assemble(("█" * filled, ACCENT), ("░" * (room - filled), MUTED))
    rest = "sampling noise" if split.basis == "repeats" else "noise and rewording"
    yield Text.assemble(
        ("█", ACCENT),
        f" the cases {number(split.cases)} ({percent(split.share)})  ",
        ("░", MUTED),
        f" {rest} {number(split.noise)}",
    )


def _unstable(ceiling: Ceiling, width: int) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    shown = ceiling.unstable[:_MOST_UNSTABLE]
    names = [line(unstable.case.id, "bold", width // 5) for unstable in shown]
    values = [line(_values(u, named=len(ceiling.splits) > 1), width=width * 3 // 5) for u in shown]
    room = width - sum(max(cell.cell_len for cell in column) + 2 for column in (names, values))
    for unstable, *cells in zip(shown, names, values, strict=True):
        grid.add_row(*cells, line(unstable.case.text, MUTED, max(2, room)))
    more = len(ceiling.unstable) - _MOST_UNSTABLE
    return Group(grid, Text(f"and {more:,} more", MUTED)) if more > 0 else grid


def _values(unstable: Unstable, *, named: bool) -> str:
    divider = ", " if unstable.basis == "repeats" else " → "
    values: Sequence[str] = unstable.values
    if unstable.field == "label":
        ordered = sorted(values) if unstable.basis == "repeats" else values
        runs = ((label, len(list(run))) for label, run in groupby(ordered))
        values = [f"{label} ×{count}" if count > 1 else label for label, count in runs]
    return f"{unstable.field} " * named + divider.join(values)
