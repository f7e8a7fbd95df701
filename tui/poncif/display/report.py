"""The boxed report that `run` and `show` print."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from poncif.analysis.classification.figures import Classification
from poncif.analysis.fields import number_of, text_fields, text_of
from poncif.analysis.report import Report
from poncif.analysis.result import Result
from poncif.analysis.versions.certainty import caveat
from poncif.display.cliches import cliche_line, count_width, highlighted
from poncif.display.entry import Entry
from poncif.display.figures import MUTED, WARN, line, number, outcome_mark, plain
from poncif.display.histogram import histogram_entries
from poncif.display.matrix import ClassTable, Matrix, pair_entries
from poncif.display.summary import figure_entries, target_entries
from poncif.engine.sheet import Sheet
from poncif.text import one_line, plural

_WIDEST = 110
_SAMPLES = 5
_MOST_CLICHES = 8
_MOST_PAIRS = 5
_MOST_CLASSES = 15
_BAR_WIDTH = 50


class BoxedReport:
    def __init__(self, sheet: Sheet, report: Report) -> None:
        self._sheet = sheet
        self._report = report

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, _WIDEST)
        body: list[RenderableType] = []
        for title, content in self._sections(width - 4):
            body += [Text()] * bool(body) + [line(title, "bold")] * bool(title) + [content]
        yield Panel(Group(*body), title=self._title(), title_align="left", width=width)

    def _title(self) -> Text:
        version = self._sheet.version
        parts = [self._sheet.project.name, version.name, version.recipe.generation.model]
        parts.append(plural(int(self._report.value("cases") or 0), "case"))
        parts += [f"× {version.samples}"] * (version.samples > 1)
        return line("  ".join(parts), "bold")

    def _sections(self, width: int) -> Iterator[tuple[str, RenderableType]]:
        report = self._report
        if report.missing:
            missing = f"{report.missing:,} of {len(self._sheet.rows):,} answers are missing"
            yield "", Text(f"Partial: {missing}. Run it to complete them.", WARN)
        if note := self._sheet.version.note:
            yield "Note", plain(note)
        if report.targets:
            yield "Targets", Group(*_targets(report))
        if not report.results:
            return
        yield "Figures", _texts(figure_entries(report))
        if report.classification:
            yield from _classification(report, report.classification, width)
        elif report.count("ok"):
            yield from _generation(report, width)
        if report.count("ok"):
            yield "First valid samples", _samples(report)


def _texts(entries: Iterable[Entry]) -> Group:
    return Group(*(entry.text for entry in entries))


def _targets(report: Report) -> Iterator[Text]:
    for status, entry in zip(report.targets, target_entries(report), strict=True):
        unmeasured = status.value is None and report.results
        remark = "no answer gives it a value: missed" if unmeasured else caveat(status, report)
        yield Text.assemble(entry.text, "  ", (remark, MUTED))


def _generation(report: Report, width: int) -> Iterator[tuple[str, RenderableType]]:
    numbers = [h for h in report.histograms if h.spec.kind == "number"]
    for histogram in numbers or report.histograms[:1]:
        yield histogram.name, _texts(histogram_entries(histogram, min(width, _BAR_WIDTH)))
    if text_fields(report.fields):
        yield "Clichés", Group(*_cliches(report)) if report.cliches else Text("None found.", MUTED)


def _cliches(report: Report) -> Iterator[RenderableType]:
    several_fields = len(text_fields(report.fields)) > 1
    for rank, cliche in enumerate(report.cliches):
        if rank < _MOST_CLICHES or cliche.flagged:
            field = line(f"in {cliche.field}", MUTED) if several_fields and cliche.members else ""
            yield Text.assemble(cliche_line(cliche), "  ", field)
            if cliche.origin:
                advice = Text.assemble((f"{cliche.origin}. ", WARN), (cliche.advice, MUTED))
                yield Padding.indent(advice, count_width(cliche) + 1)


def _classification(
    report: Report, figures: Classification, width: int
) -> Iterator[tuple[str, RenderableType]]:
    from poncif.analysis.classification.advice import advise

    if not figures.scored:
        return
    if figures.pairs:
        yield (
            "Most confused (expected → answered)",
            _texts(pair_entries(figures.pairs[:_MOST_PAIRS])),
        )
    table = ClassTable(figures, width)
    rows = [table.header(), *(entry.text for entry in table.entries()[:_MOST_CLASSES])]
    if (hidden := len(figures.classes) - _MOST_CLASSES) > 0:
        rows.append(Text(f"and {hidden} better ones; --json has them all", MUTED))
    yield "Classes, worst first", Group(*rows)
    matrix = Matrix(figures, width)
    shown = min(len(matrix.rows), matrix.columns_shown)
    part = "" if matrix.fits else f" among {shown} of the {len(matrix.rows)} classes"
    title = f"Confusion{part} (expected ↓, answered →)"
    yield title, Group(matrix.header(), *map(matrix.row, range(shown)))
    if advice := advise(figures, report.results, report.source):
        steps = Table.grid(padding=(0, 1))
        for rank, step in enumerate(advice, 1):
            words = Text.assemble(plain(step.title), "\n", plain(step.evidence, MUTED))
            steps.add_row(Text(f"{rank}."), words)
        yield "Try next, cheapest first", steps


def _samples(report: Report) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(max_width=20, no_wrap=True)
    for result in islice((r for r in report.results if r.status == "ok"), _SAMPLES):
        table.add_row(line(result.case.id, MUTED), outcome_mark(result), _sample(report, result))
    return table


def _sample(report: Report, result: Result) -> Text:
    if report.classification:
        wanted = f" (expected {' or '.join(result.case.expected)})" * (result.correct is False)
        return plain(f"{one_line(result.case.text, 120)} → {result.label}{wanted}")
    lines = []
    for spec in report.fields:
        text = text_of(result, spec.name)
        value = number(number_of(result, spec.name)) if text is None else one_line(text, 300)
        patterns = [c.pattern for c in report.cliches if c.field == spec.name]
        name = plain(f"{spec.name}: ", MUTED) if len(report.fields) > 1 else ""
        lines.append(Text.assemble(name, highlighted(plain(value), patterns)))
    return Text("\n").join(lines)
