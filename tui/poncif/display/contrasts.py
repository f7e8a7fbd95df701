"""Two versions' prompts, histograms, matrices, clichés and answers, set side by side."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from poncif.analysis.classification.figures import NO_LABEL
from poncif.analysis.result import Result
from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Overlay, Pair
from poncif.analysis.versions.prompt_diff import Piece
from poncif.display.entry import cell, widest
from poncif.display.figures import ACCENT, BAD, GOOD, MUTED, WARN, line, outcome_mark, plain
from poncif.display.sections import open_table
from poncif.text import one_line, plural, printable

_CONTEXT_LINES = 2
_OVERLAY_WIDTHS = range(38, 57)
_GAP = 4
_MOST_CELLS = 12
_LONGEST_ANSWER = 2_000
_CLICHE_STATES = {"gone": ("− gone", GOOD), "new": ("+ new", WARN), "kept": ("= kept", MUTED)}


def prompt_diff(pieces: Sequence[Piece]) -> Text:
    """`[-removed-]{+added+}`, with long unchanged stretches folded."""
    text = Text(overflow="fold")
    for position, piece in enumerate(pieces):
        words = printable(piece.text)
        if piece.kind == "same":
            text.append(_folded(words, first=not position, last=position == len(pieces) - 1))
            continue
        opening, closing, style = ("{+", "+}", GOOD) if piece.kind == "added" else ("[-", "-]", BAD)
        core = words.strip("\n") or "↵" * len(words)
        text.append("\n" * (words != words.lstrip("\n") and bool(words.strip("\n"))))
        text.append(f"{opening}{core}{closing}", style).append("\n" * words.endswith("\n"))
    text.rstrip()
    return text


def _folded(words: str, *, first: bool, last: bool) -> Text:
    lines = (words.rstrip("\n") if last else words).split("\n")
    head, tail = (0 if at_end else _CONTEXT_LINES + 1 for at_end in (first, last))
    if (hidden := len(lines) - head - tail) < 2:
        return Text(words)
    fold = Text(f"⋯ {plural(hidden, 'line')} unchanged", MUTED)
    return Text("\n").join([*map(Text, lines[:head]), fold, *map(Text, lines[head + hidden :])])


def histograms(comparison: Comparison, width: int) -> RenderableType:
    """As many across as fit."""
    overlays = comparison.histograms
    across = max(1, min(len(overlays), (width + _GAP) // (_OVERLAY_WIDTHS[0] + _GAP)))
    each = min(_OVERLAY_WIDTHS[-1], (width + _GAP) // across - _GAP)
    grid = Table.grid(padding=(0, _GAP, 0, 0))
    for start in range(0, len(overlays), across):
        if start:
            grid.add_row()
        grid.add_row(*(_overlay(overlay, each) for overlay in overlays[start : start + across]))
    a, b = (one_line(name, 40) for name in comparison.names)
    key = Text.assemble(("█", ACCENT), " both  ", ("░", MUTED), f" only {a}  ", ("+", WARN))
    return Group(key.append(f" only {b}"), grid)


def _overlay(overlay: Overlay, width: int) -> Text:
    """Bars show shares, since the two sides may differ in size."""
    labels, sizes = overlay.scale.labels, (sum(overlay.a), sum(overlay.b))
    tallest = max(max(overlay.a) / sizes[0], max(overlay.b) / sizes[1])
    digits = [len(f"{max(counts):,}") for counts in (overlay.a, overlay.b)]
    label_width = widest(labels, 20)
    room = max(1, width - label_width - sum(digits) - len("  → ") - 1)
    lines = [cell(overlay.name, width, MUTED)]
    for label, a, b in zip(labels, overlay.a, overlay.b, strict=True):
        before, after = (
            max(round(count / size / tallest * room), count > 0)
            for count, size in zip((a, b), sizes, strict=True)
        )
        lines.append(
            Text.assemble(
                cell(label, label_width, right=True),
                (f" {a:>{digits[0]},} → {b:<{digits[1]},} ", MUTED),
                ("█" * min(before, after), ACCENT),
                ("░" * (before - after), MUTED),
                ("+" * (after - before), WARN),
            )
        )
    return Text("\n").join(lines)


def matrix_change(matrix: dict[str, dict[str, float]], width: int) -> RenderableType:
    """A grid of the classes that moved or, where that is too wide, the cells that moved most."""
    rows = [label for label, cells in matrix.items() if cells]
    given = {label for cells in matrix.values() for label in cells}
    columns = [label for label in (*matrix, NO_LABEL) if label in given]
    needed = widest([*rows, "↓expected"], width) + sum(widest([c, "+100"], 99) + 2 for c in columns)
    if needed > width:
        return Group(*_largest_moves(matrix))
    table = open_table()
    table.add_column(Text("↓expected"))
    for label in columns:
        table.add_column(line(label), justify="right")
    for label in rows:
        table.add_row(line(label), *(_moved(matrix[label].get(c, 0), c == label) for c in columns))
    return table


def _largest_moves(matrix: dict[str, dict[str, float]]) -> Iterator[Text]:
    cells = [(row, given, by) for row, moves in matrix.items() for given, by in moves.items()]
    cells.sort(key=lambda entry: -abs(entry[2]))
    for expected, given, by in cells[:_MOST_CELLS]:
        pair = line(f"{expected}, right" if given == expected else f"{expected} → {given}")
        yield Text.assemble(cell(_moved(by, given == expected), 8, right=True), " ", pair)
    if len(cells) > _MOST_CELLS:
        yield Text(f"and {plural(len(cells) - _MOST_CELLS, 'smaller move')}", MUTED)


def _moved(by: float, diagonal: bool) -> Text:
    if not by:
        return Text("·", MUTED)
    amount = f"{abs(by):,.1f}".removesuffix(".0")
    return Text(f"{'+' if by > 0 else '−'}{amount}", GOOD if (by > 0) == diagonal else BAD)


def cliche_table(comparison: Comparison) -> Table:
    table = open_table()
    table.add_column(no_wrap=True)
    for name in comparison.names:
        table.add_column(line(name, width=16), justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for change in comparison.cliches:
        counts = (Text(f"{count:,}") for count in (change.a, change.b))
        table.add_row(Text(*_CLICHE_STATES[change.state]), *counts, plain(change.pattern))
    return table


def answer_pairs(comparison: Comparison, width: int) -> Iterator[RenderableType]:
    """Every shared case, the broken and the fixed first."""
    order = {"broken": 0, "fixed": 1, None: 2}
    for pair in sorted(comparison.pairs, key=lambda pair: order[pair.shift]):
        yield case_heading(pair, width)
        grid = Table.grid(padding=(0, 2))
        for _ in comparison.names:
            grid.add_column(width=width // 2 - 1, overflow="fold")
        grid.add_row(*map(_answers, comparison.names, (pair.a, pair.b)))
        yield grid


def case_heading(pair: Pair, width: int) -> Text:
    case = pair.case
    shift = {"fixed": Text("✓ fixed ", GOOD), "broken": Text("✗ broken ", BAD), None: Text()}
    before, after = pair.a[0], pair.b[0]
    labels = f"{before.label or 'no label'} → {after.label or 'no label'}  " * bool(case.expected)
    heading = Text.assemble(
        shift[pair.shift], line(case.id, "bold"), "  ", plain(labels), line(case.text, MUTED)
    )
    heading.truncate(width, overflow="ellipsis")
    return heading


def _answers(name: str, results: Sequence[Result]) -> Text:
    lines = []
    for result in results:
        text = result.answer.text.strip() or result.cause
        shown = plain(text[:_LONGEST_ANSWER] + "…" * (len(text) > _LONGEST_ANSWER))
        lines.append(Text.assemble((f"{name} ", MUTED), outcome_mark(result), " ", shown))
    return Text("\n").join(lines)
