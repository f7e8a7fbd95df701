"""The confusion matrix and the per-class table."""

from collections.abc import Sequence

from rich.text import Text

from poncif.analysis.classification.figures import NO_LABEL, ClassFigures, Classification, Mistake
from poncif.display.entry import Entry, Selection, cell, shortened, widest
from poncif.display.style import BAD, GOOD, MUTED, WARN, line
from poncif.units import percent

_CORNER = "↓expected"
_WIDEST_COLUMN = 11
_MANY_CLASSES = 10


class MatrixLayout:
    """Expected labels down, answered labels across, laid out for a width."""

    def __init__(self, figures: Classification, width: int) -> None:
        self._confusion = figures.confusion
        self.rows = _ordered(figures)
        self.columns = [*self.rows, NO_LABEL]
        largest = max((n for row in self._confusion.values() for n in row.values()), default=0)
        narrowest = max(3, len(str(largest)))
        self._name_width = widest([*self.rows, _CORNER], max(10, width // 3))
        room = (width - self._name_width) // len(self.columns) - 1
        self._width = max(narrowest, min(room, widest([*self.rows, "none"], _WIDEST_COLUMN)))
        # Where names cannot be told apart in a column's width, numbers stand for them.
        stubs = {cell(name, self._width).plain for name in self.rows}
        self._numbered = len(stubs) < len(self.rows) or room < narrowest
        self._number_width = len(str(len(self.rows))) + 1 if self._numbered else 0
        left = self._name_width + self._number_width
        self.columns_shown = max(1, (width - left) // (self._width + 1))

    @property
    def fits(self) -> bool:
        return self.columns_shown >= len(self.columns)

    def header(self, first: int = 0) -> Text:
        names = [str(at + 1) if self._numbered else name for at, name in enumerate(self.rows)]
        # The last column is for answers with no label, and `none` may itself be a label.
        is_taken = any(name.casefold() == "none" for name in self.rows)
        names.append("∅" if is_taken or self._width < len("none") else "none")
        corner = cell(_CORNER, self._name_width + self._number_width, MUTED)
        shown = names[first : first + self.columns_shown]
        return Text(" ").join([corner, *(cell(n, self._width, MUTED, right=True) for n in shown)])

    def row(self, index: int, first: int = 0, cursor: int | None = None) -> Text:
        expected = self.rows[index]
        counts = self._confusion.get(expected, {})
        support = sum(counts.values())
        text = Text.assemble(
            cell(str(index + 1), self._number_width, MUTED),
            cell(shortened(expected, self._name_width), self._name_width),
        )
        for column in range(first, min(len(self.columns), first + self.columns_shown)):
            answered = self.columns[column]
            count = counts.get(answered, 0)
            style = _shade(expected, answered, count, support) + " reverse" * (column == cursor)
            text.append(" ").append(cell(str(count or "·"), self._width, style, right=True))
        return text

    def column_at(self, x: int, first: int) -> int:
        offset = max(0, x - self._name_width - self._number_width) // (self._width + 1)
        return min(len(self.columns) - 1, first + offset)


def _ordered(figures: Classification) -> list[str]:
    """Few classes keep their order; many lead with the most confused."""
    if len(figures.labels) <= _MANY_CLASSES:
        return list(figures.labels)
    confused = (label for pair in figures.pairs for label in (pair.expected, pair.answered))
    return list(dict.fromkeys([*confused, *figures.labels]))


def _shade(expected: str, answered: str, count: int, support: int) -> str:
    if not count:
        return MUTED
    colour = GOOD if answered == expected else WARN if answered == NO_LABEL else BAD
    return f"bold {colour}" if count >= support / 4 else colour


def in_cell(expected: str, answered: str) -> Selection:
    return Selection(
        f"{expected} → {answered}",
        lambda result: result.truth == expected and (result.label or NO_LABEL) == answered,
    )


def pair_entries(pairs: Sequence[Mistake], room: int = 200) -> list[Entry]:
    width = widest([f"×{pair.count:,}" for pair in pairs], 9)
    each = (room - width - len("  → ")) // 2
    return [
        Entry(
            Text.assemble(
                cell(f"×{pair.count:,}", width, f"bold {BAD}", right=True),
                " ",
                line(f"{shortened(pair.expected, each)} → {shortened(pair.answered, each)}"),
            ),
            in_cell(pair.expected, pair.answered),
        )
        for pair in pairs
    ]


class ClassTable:
    """Per-class figures, worst first. Intervals give way when the width is short."""

    def __init__(self, figures: Classification, width: int) -> None:
        self._classes = figures.classes
        names = widest([*figures.labels, "class"], 40)
        spare = width - min(names, 14) - len(" recall  prec.   F1    n")
        self._intervals = min(2, max(0, spare // len(" (100–100)")))
        self._name_width = max(5, min(names, min(names, 14) + spare - 10 * self._intervals))

    def header(self) -> Text:
        recall, precision = ("recall", "(95%)"), ("prec.", "(95%)")
        return self._line("class", [recall, precision], "F1", "n", MUTED)

    def entries(self) -> list[Entry]:
        return [Entry(self._row(row), of_class(row.label)) for row in self._classes]

    def _row(self, row: ClassFigures) -> Text:
        rates = [
            (percent(rate) if size else "–", f"({low * 100:.0f}–{high * 100:.0f})" * bool(size))
            for rate, size, (low, high) in (
                (row.recall, row.support, row.recall_interval),
                (row.precision, row.answered, row.precision_interval),
            )
        ]
        return self._line(row.label, rates, f"{row.f1:.2f}", str(row.support), "")

    def _line(
        self, name: str, rates: list[tuple[str, str]], f1: str, support: str, style: str
    ) -> Text:
        text = cell(shortened(name, self._name_width), self._name_width, style)
        for position, (rate, interval) in enumerate(rates):
            text.append(cell(rate, 7, style, right=True))
            if position < self._intervals:
                text.append(" ").append(cell(interval, 9, MUTED))
        return text.append(cell(f1, 5, style, right=True)).append(f" {support:>4}", style)


def of_class(label: str) -> Selection:
    return Selection(f"class {label}", lambda result: result.truth == label)
