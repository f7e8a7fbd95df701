"""Draws a report in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.panel import Panel
from rich.text import Text

from poncif.display.answers import field_texts, input_of, outcome_mark, remarks_on
from poncif.display.cliches import highlighted
from poncif.display.diff import prompt_diff
from poncif.display.entry import cell, widest
from poncif.display.histogram import bar_lines
from poncif.display.matrix import MatrixLayout
from poncif.display.sections import open_table, stacked
from poncif.display.style import ACCENT, MUTED, WARN, bar, line, plain
from poncif.records import Case
from poncif.report.blocks import AnswerCell, Bars, Block, Cell, Diff, Matrix, Outline, Span, Table
from poncif.text import one_line

_WIDEST_BOX = 110
_BAR_WIDTH = 56
_SPAN_REACH = 9
_WRAPPED_WIDTH = 18  # what a column of sentences needs, once it wraps
_UNBROKEN_WIDTH = 28
_LONGEST_INPUT = 120
_LONGEST_ANSWER = 300
_LONGEST_WHOLE_ANSWER = 2_000


class Printed:
    """A document for Rich to print. `everything` unfolds the folded sections."""

    def __init__(self, document: Outline, *, boxed: bool = False, everything: bool = False) -> None:
        self._document, self._boxed, self._everything = document, boxed, everything

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        title = line(self._document.title, "bold")
        if self._boxed:
            width = min(options.max_width, _WIDEST_BOX)
            yield Panel(self._body(width - 4), title=title, title_align="left", width=width)
        else:
            yield Group(title, self._body(options.max_width))

    def _body(self, width: int) -> Group:
        shown = (
            (section.title, Group(*(part for b in section.blocks for part in _block(b, width))))
            for section in self._document.sections
            if not section.is_empty and (self._everything or not section.folded)
        )
        return Group(*stacked(shown))


def _block(block: Block, width: int) -> Iterator[RenderableType]:
    if isinstance(block, Table):
        yield from _table(block, width)
    elif isinstance(block, Bars):
        room = min(width, _BAR_WIDTH)
        yield from (
            _overlaid(block, room)
            if block.names
            else bar_lines(block.labels, block.series[0], room)
        )
    elif isinstance(block, Matrix):
        matrix = MatrixLayout(block.figures, width)
        shown = min(len(matrix.rows), matrix.columns_shown)
        yield from (matrix.header(), *map(matrix.row, range(shown)))
        if not matrix.fits:
            yield Text(f"Among {shown} of the {len(matrix.rows)} classes.", MUTED)
    else:
        yield prompt_diff(block.pieces) if isinstance(block, Diff) else block.words


def _table(table: Table, width: int) -> Iterator[RenderableType]:
    if not table.lines:
        return
    longest = _LONGEST_ANSWER if table.most else _LONGEST_WHOLE_ANSWER
    lines = table.lines[: table.most]
    columns = {
        at: [_cell(one.cells[at], longest) for one in lines] for at in table.filled_columns()
    }
    heads = {at: line(table.header[at] if table.header else "", width=20) for at in columns}
    sizes = {at: _widest([heads[at], *cells]) for at, cells in columns.items()}

    def needed(wrapped: int) -> int:
        return sum(
            2 + (n if n <= _UNBROKEN_WIDTH else min(n, wrapped))
            for n in map(sizes.__getitem__, columns)
        )

    for at in table.optional:
        # A drawing is not worth wrapping a sentence for.
        is_drawing = isinstance(lines[0].cells[at], Span)
        if needed(width if is_drawing else _WRAPPED_WIDTH) > width + 2:
            columns.pop(at, None)
    fits = needed(_WRAPPED_WIDTH // 2) <= width + 2
    drawn = open_table()
    drawn.show_header = bool(table.header)
    for at in columns:
        drawn.add_column(
            heads[at],
            justify="right" if at in table.numeric else "left",
            overflow="fold",
            no_wrap=fits and sizes[at] <= _UNBROKEN_WIDTH,
        )
    for cells in zip(*columns.values(), strict=True):
        drawn.add_row(*cells)
    yield drawn
    if len(table.lines) > len(lines):
        yield Text(f"and {len(table.lines) - len(lines):,} more", MUTED)


def _widest(cells: Sequence[Text]) -> int:
    return widest([part for text in cells for part in text.plain.split("\n")], 1_000)


def _cell(content: Cell, longest: int) -> Text:
    if isinstance(content, Text):
        return Text.assemble(content)  # which may wrap, whatever the text's own setting
    if isinstance(content, Span):
        return _span(content)
    if isinstance(content, Case):
        return plain(one_line(input_of(content), _LONGEST_INPUT), MUTED)
    return _answers(content, longest) if isinstance(content, AnswerCell) else plain(content)


def _answers(answers: AnswerCell, longest: int) -> Text:
    lines = []
    for result in answers.results:
        parts = [
            Text.assemble(plain(f"{name}: ", MUTED), _words(text, answers, longest))
            for name, text in field_texts(result)
        ]
        first, *rest = parts or [_words(result.text, answers, longest)]
        lines += [Text.assemble(outcome_mark(result), " ", first), *rest]
        lines += remarks_on(result)
    return Text("\n").join(lines)


def _words(text: str, answers: AnswerCell, longest: int) -> Text:
    return highlighted(plain(one_line(text, longest)), answers.patterns)


def _span(span: Span) -> Text:
    if not span.around_zero:
        return Text(bar(span.value, _SPAN_REACH), ACCENT)
    reach = max(abs(span.low), abs(span.high)) or 1.0
    low, middle, high = (
        _SPAN_REACH + round(end / reach * _SPAN_REACH) for end in (span.low, span.value, span.high)
    )
    cells = ["─" if low <= at <= high else " " for at in range(2 * _SPAN_REACH + 1)]
    cells[_SPAN_REACH] = "┼" if span.low <= 0 <= span.high else "│"
    cells[middle] = "●"
    return Text("".join(cells), span.style or MUTED)


def _overlaid(bars: Bars, width: int) -> Iterator[Text]:
    """Bars show shares, since the two sides may differ in size."""
    sizes = [sum(counts) for counts in bars.series]
    tallest = max(max(counts) / size for counts, size in zip(bars.series, sizes, strict=True))
    digits = [len(f"{max(counts):,}") for counts in bars.series]
    label_width = widest(list(bars.labels), 20)
    room = max(1, width - label_width - sum(digits) - len("  → ") - 1)
    for label, a, b in zip(bars.labels, *bars.series, strict=True):
        before, after = (
            max(round(count / size / tallest * room), count > 0)
            for count, size in zip((a, b), sizes, strict=True)
        )
        yield Text.assemble(
            cell(label, label_width, right=True),
            (f" {a:>{digits[0]},} → {b:<{digits[1]},} ", MUTED),
            ("█" * min(before, after), ACCENT),
            ("░" * (before - after), MUTED),
            ("+" * (after - before), WARN),
        )
    first, second = (one_line(name, 40) for name in bars.names)
    key = Text.assemble(("█", ACCENT), " both  ", ("░", MUTED), f" only {first}  ", ("+", WARN))
    yield key.append(f" only {second}")
