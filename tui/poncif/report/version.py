"""The report of one version."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from poncif.analysis.classification.figures import Classification
from poncif.analysis.histograms import Histogram
from poncif.analysis.mistakes import advice_for
from poncif.analysis.report import Report
from poncif.analysis.run_cliches import Cliche
from poncif.analysis.versions.certainty import caveat
from poncif.analysis.versions.prompt_diff import Piece
from poncif.display.cliches import matching
from poncif.display.grades import grades_of
from poncif.display.histogram import in_bucket
from poncif.display.matrix import in_cell, of_class
from poncif.display.problems import review_figures
from poncif.display.style import BAD, MUTED, WARN, plain, tick
from poncif.display.summary import against, main_figures
from poncif.engine.notices import notices_of
from poncif.engine.reviewed import trust_in_judges
from poncif.engine.sheet import Measured
from poncif.report.blocks import (
    AnswerCell,
    Bars,
    Block,
    Cell,
    Diff,
    Line,
    Matrix,
    Outline,
    Section,
    Sentence,
    Span,
    Table,
)
from poncif.report.slices import slice_sections
from poncif.scoring.fields import text_fields
from poncif.scoring.result import Result
from poncif.text import plural
from poncif.units import percent

_SAMPLES = 5
_MOST_CLICHES, _CLICHES_FOR_A_FIELD = 8, 3
_MOST_PAIRS = 5
_MOST_CLASSES = 15
_ONE_WORD = 20  # characters


def version_document(measured: Measured, *, every_case: bool = False) -> Outline:
    """`every_case` lists all the answers, in place of a few that fail and a few that pass."""
    sheet, report = measured
    version = sheet.version
    title = f"{sheet.project.name} {version.name} · {version.model}"
    sections = [Section("", list(_opening(measured))), Section("Targets", [_targets(report)])]
    if report.results:
        shown = [*main_figures(report), *review_figures(report.results, trust_in_judges(sheet))]
        lines = [Line([plain(f.topic, MUTED), f.words], f.selection) for f in shown]
        sections.append(Section("Figures", [Table((), lines)]))
    if (figures := report.classification) and figures.scored:
        sections += _classification(report, figures)
    if (grades := grades_of(report)) and report.results:
        graded = [Line(*row) for row in grades.rows]
        table = Table(grades.header, graded, grades.numeric, most=_MOST_CLASSES)
        sections.append(Section(grades.title, [table]))
    sections.append(_advice(report))
    sections += slice_sections(report)
    sections += map(_histogram, charted(report))
    if report.scoring.task == "generate" and report.count("ok") and text_fields(report.fields):
        sections.append(Section("Clichés", [_cliches(report)]))
    sections.append(Section("All metrics", [_metrics(report)], folded=True))
    # Never the front matter, where an address may hold a key.
    sections.append(Section("Prompt", [Diff([Piece("same", version.recipe.wording)])], folded=True))
    if every_case:
        sections.append(Section("Cases", [_answers(measured, report.results)]))
    else:
        for name, fails in (("Answers that fail", True), ("Answers that pass", False)):
            chosen = [result for result in report.results if result.fails == fails]
            sections.append(Section(name, [_answers(measured, chosen)]))
    return Outline(title, sections, report.results)


def overview(versions: Sequence[Measured]) -> Outline:
    """A line for each version."""
    names = versions[-1].report.main
    models = [sheet.version.model for sheet, _ in versions]
    lines = []
    for (sheet, report), model in zip(versions, models, strict=True):
        met = f" {sum(status.met for status in report.targets)} of {len(report.targets)}"
        cells: list[Cell] = [
            sheet.version.name,
            model if len(set(models)) > 1 else "",
            Text.assemble(tick(report.targets_met), met) if report.targets else Text(),
            *(report.metrics[name].written if name in report.metrics else "–" for name in names),
            sheet.version.note,
        ]
        lines.append(Line(cells))
    header = ["version", "model", "targets", *names, "note"]
    return Outline("Versions", [Section("", [Table(header, lines, range(3, 3 + len(names)))])])


def charted(report: Report) -> list[Histogram]:
    """The numbers or, where there are none, the lengths that say something."""
    filled = [histogram for histogram in report.histograms if any(histogram.counts)]
    if report.scoring.task == "match":  # the spread of right answers says nothing
        return []
    numbers = [histogram for histogram in filled if histogram.spec.kind == "number"]
    if numbers or report.scoring.task != "generate":
        return numbers
    return [h for h in filled if (report.value(f"{h.name}.max") or 0) > _ONE_WORD] or filled[:1]


def _opening(measured: Measured) -> Iterator[Sentence]:
    sheet, report = measured
    version = sheet.version
    cases = plural(len({row.case.key for row in sheet.rows}), "case")
    repeats = f" × {version.samples} samples" if version.samples > 1 else ""
    failing = sum(result.fails and result.status != "error" for result in report.results)
    errors = report.count("error")
    counts = [f"{len(report.results) - failing - errors:,} pass"]
    if failing:
        counts.append(f"{failing:,} fail")
    if errors:
        counts.append(plural(errors, "failed call"))
    if report.missing:
        counts.append(f"{report.missing:,} not run")
    tags = "".join(f"  #{tag}" for tag in version.tags)
    yield Sentence(plain(f"{cases}{repeats}: {', '.join(counts)}{tags}"))
    yield from (Sentence(plain(notice, WARN)) for notice in notices_of(measured))
    if version.note:
        yield Sentence(plain(f"Note: {version.note}"))


def _targets(report: Report) -> Table:
    lines = [
        Line(
            [
                Text.assemble(tick(status.met), " ", plain(status.target.text)),
                plain(status.metric.written if status.metric else "–", "bold"),
                Text(f"on {status.metric.size:,}" if status.metric else "", MUTED),
                plain(caveat(status, report), MUTED),
            ],
            against(status, report),
        )
        for status in report.targets
    ]
    return Table((), lines, (1,))


def _metrics(report: Report) -> Table:
    known = (metric for metric in report.metrics.values() if metric.value is not None)
    lines = [Line([metric.name, metric.written, f"{metric.size:,}"]) for metric in known]
    return Table(("metric", "value", "answers"), lines, (1, 2))


def _histogram(histogram: Histogram) -> Section:
    labels = histogram.scale.labels
    selections = [in_bucket(histogram, at, label) for at, label in enumerate(labels)]
    return Section(histogram.name, [Bars(labels, [histogram.counts], selections=selections)])


def _cliches(report: Report) -> Block:
    if not report.cliches:
        return Sentence(Text("None found.", MUTED))
    several_fields = len(text_fields(report.fields)) > 1

    def line_of(cliche: Cliche) -> Line:
        words = Text.assemble(("⚑ " if cliche.flagged else "", "magenta"), plain(cliche.pattern))
        if several_fields and cliche.members:
            words.append(plain(f"  in {cliche.field}", MUTED))
        if cliche.home:
            words.append(plain(f"  {cliche.home}", MUTED))
        if cliche.origin:
            words.append(f"\n{cliche.origin}. ", WARN).append(cliche.advice, MUTED)
        count = Text(f"{len(cliche.members):,}/{cliche.total:,}", "bold")
        return Line(
            [count, words, Span(cliche.share, cliche.share, cliche.share)], matching(cliche)
        )

    # One field's clichés must not bury another's.
    places: Counter[str] = Counter()
    shown = []
    for rank, cliche in enumerate(report.cliches):
        places[cliche.field] += 1
        is_first = places[cliche.field] <= _CLICHES_FOR_A_FIELD
        if rank < _MOST_CLICHES or is_first or cliche.flagged or cliche.home:
            shown.append(cliche)
    return Table((), list(map(line_of, shown)), (0,), optional=(2,))


def _classification(report: Report, figures: Classification) -> Iterator[Section]:
    pairs = [
        Line(
            [Text(f"×{pair.count:,}", f"bold {BAD}"), f"{pair.expected} → {pair.answered}"],
            in_cell(pair.expected, pair.answered),
        )
        for pair in figures.pairs[:_MOST_PAIRS]
    ]
    yield Section("Most confused (expected → answered)", [Table((), pairs, (0,))])
    yield Section("Classes, worst first", [_classes(figures)])
    yield Section("Confusion (expected ↓, answered →)", [Matrix(figures)])


def _advice(report: Report) -> Section:
    steps = [
        Line([f"{rank}.", Text.assemble(plain(step.title), "\n", plain(step.evidence, MUTED))])
        for rank, step in enumerate(advice_for(report), 1)
    ]
    return Section("Try next, cheapest first", [Table((), steps)])


def _classes(figures: Classification) -> Table:
    def rate(value: float, size: int, ends: tuple[float, float]) -> list[str | Text]:
        interval = Text(f"({ends[0] * 100:.0f}–{ends[1] * 100:.0f})", MUTED)
        return [percent(value), interval] if size else ["–", ""]

    lines = [
        Line(
            [
                row.label,
                *rate(row.recall, row.support, row.recall_interval),
                Span(row.recall_interval[0], row.recall, row.recall_interval[1]),
                *rate(row.precision, row.answered, row.precision_interval),
                f"{row.f1:.2f}",
                f"{row.support:,}",
            ],
            of_class(row.label),
        )
        for row in figures.classes
    ]
    header = ("class", "recall", "(95%)", "", "precision", "(95%)", "F1", "n")
    return Table(header, lines, (1, 4, 6, 7), (3, 5, 2), _MOST_CLASSES)


def _answers(measured: Measured, results: Sequence[Result]) -> Table:
    repeated = measured.sheet.version.samples > 1
    patterns = [cliche.pattern for cliche in measured.report.cliches]
    lines = []
    for result in results:
        name = f"{result.case.id} ({result.sample + 1})" if repeated else result.case.id
        lines.append(Line([plain(name, MUTED), result.case, AnswerCell([result], patterns)]))
    return Table(("case", "input", "answer"), lines, most=_SAMPLES)
