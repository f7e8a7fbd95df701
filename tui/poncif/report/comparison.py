"""The report of a comparison: two versions, or one version on two sets of cases."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Pair
from poncif.display.changes import interval_of, style_of, verdict_of
from poncif.display.style import BAD, GOOD, MUTED, WARN, plain
from poncif.report.blocks import (
    AnswerCell,
    Bars,
    Block,
    Diff,
    Line,
    Outline,
    Section,
    Sentence,
    Span,
    Table,
)
from poncif.report.version import charted
from poncif.scoring.score import EXTREMES
from poncif.text import plural
from poncif.units import number, signed

_MOST_CASES = 6
_MOST_MOVES = 12
_FEW_CLASSES = 6
_CLICHE_STATES = {"gone": ("− gone", GOOD), "new": ("+ new", WARN), "kept": ("= kept", MUTED)}
_SHIFTS = {"broken": ("✗ broken", BAD), "fixed": ("✓ fixed", GOOD), None: ("", "")}


def comparison_document(comparison: Comparison, *, answers: bool = False) -> Outline:
    """`answers` sets every shared case side by side, and not only those fixed and broken."""
    changes = {
        change.name: change for change in (*comparison.watched, *comparison.changes.values())
    }
    minor = [change for change in changes.values() if _is_minor(change, comparison)]
    main = [change for change in changes.values() if not _is_minor(change, comparison)]
    drawn = {histogram.name for histogram in charted(comparison.b)}
    sections = [
        Section("", list(_findings(comparison))),
        Section("Prompt", list(_prompt(comparison)) if comparison.paired else []),
        Section("Metrics", _metrics(comparison, main)),
        Section("Minor metrics", _metrics(comparison, minor), folded=True),
        *(
            Section(both.name, [Bars(both.scale.labels, [both.a, both.b], comparison.names)])
            for both in comparison.histograms
            if both.name in drawn
        ),
        Section("Confusions (expected → answered)", [_confusions(comparison)]),
        Section("Clichés", [_cliches(comparison)]),
        _cases(comparison, every_case=answers),
    ]
    return Outline(_title(comparison), sections)


def _title(comparison: Comparison) -> str:
    if not comparison.paired:
        sizes = (int(side.value("cases") or 0) for side in (comparison.a, comparison.b))
        pairs = zip(comparison.names, sizes, strict=True)
        return " → ".join(f"{name} ({plural(size, 'case')})" for name, size in pairs)
    paired = f", paired on {plural(comparison.shared, 'case')}" if comparison.shared else ""
    return " → ".join(comparison.names) + paired


def _findings(comparison: Comparison) -> Iterator[Sentence]:
    if comparison.conclusion:
        yield Sentence(plain(comparison.conclusion))
    if preference := comparison.preference:
        yield Sentence(plain(preference.sentence))
        if preference.warning:
            yield Sentence(plain(f"⚠ {preference.warning}", WARN))
    for note in comparison.notes:
        yield Sentence(plain(note, MUTED if comparison.changes else ""))


def _prompt(comparison: Comparison) -> Iterator[Block]:
    for name, *values in comparison.settings:
        before, after = ("default" if value in (None, "") else value for value in values)
        yield Sentence(Text.assemble((f"{name}: ", MUTED), plain(f"{before} → {after}")))
    if any(piece.kind != "same" for piece in comparison.diff):
        yield Diff(comparison.diff)
    else:
        yield Sentence(Text("The text is the same.", MUTED))


def _is_minor(change: Change, comparison: Comparison) -> bool:
    spec = change.spec
    if spec.slice and change.name not in comparison.b.targeted:
        return change.outcome is None and spec.whole not in comparison.b.watched[:1]
    if spec.role == "detail" and change.name not in comparison.b.targeted:
        # A pass rate that is the accuracy, or the cliché share of the only field, says it twice.
        figures = {(other.a, other.b, other.low, other.high) for other in comparison.watched}
        if (change.a, change.b, change.low, change.high) in figures:
            return True
    if change.verdict != "noise" or change.name in comparison.b.targeted:
        return False
    if spec.role == "class" and spec.label is None:
        return len(comparison.b.scoring.expecting.fields) > _FEW_CLASSES
    if spec.role == "class":
        return spec.statistic != "recall" or len(comparison.b.scoring.labels) > _FEW_CLASSES
    if spec.role == "detail":
        describes = comparison.b.scoring.task == "generate" and spec.unit == "number"
        return change.constant or spec.statistic in EXTREMES or not describes
    return spec.role == "usage" or (change.constant and change.name not in comparison.b.headline)


def _metrics(comparison: Comparison, changes: Sequence[Change]) -> list[Block]:
    watched = comparison.b.watched
    lines = [
        Line(
            [
                plain(change.name, "bold" if change.name in watched else ""),
                *map(change.spec.write, (change.a, change.b)),
                Text(signed(change.spec.unit, change.delta), style_of(change)),
                Text(interval_of(change), MUTED),
                Span(change.low, change.delta, change.high, style_of(change), around_zero=True),
                Text(f"{change.cases:,}", MUTED),
                verdict_of(change),
            ]
        )
        for change in changes
    ]
    level = f"{100 * comparison.confidence:g}% interval"
    header = ("", *comparison.names, "change", level, "", "cases", "verdict")
    notes = (f"{c.name}: {c.note}." for c in changes if c.note and not c.constant)
    table = Table(header, lines, (1, 2, 3, 4, 6), optional=(5, 6, 4))
    return [table, *(Sentence(plain(note, MUTED)) for note in notes)]


def _confusions(comparison: Comparison) -> Table:
    """Those that grew or shrank, the largest move first."""
    moves = [
        (move, f"{truth} → {label}")
        for truth, cells in comparison.matrix.items()
        for label, move in cells.items()
        if label != truth
    ]
    lines = [
        Line(
            [
                Text(
                    f"{number(abs(move))} {'more' if move > 0 else 'fewer'}",
                    BAD if move > 0 else GOOD,
                ),
                pair,
            ]
        )
        for move, pair in sorted(moves, key=lambda entry: -abs(entry[0]))
    ]
    return Table((), lines, (0,), most=_MOST_MOVES)


def _cliches(comparison: Comparison) -> Table:
    lines = [
        Line(
            [Text(*_CLICHE_STATES[change.state]), f"{change.a:,}", f"{change.b:,}", change.pattern]
        )
        for change in comparison.cliches
    ]
    return Table(("", *comparison.names, ""), lines, (1, 2))


def _cases(comparison: Comparison, *, every_case: bool) -> Section:
    fixed, broken = comparison.fixed, comparison.broken
    others = [pair for pair in comparison.pairs if pair.shift is None] if every_case else []
    patterns = [change.pattern for change in comparison.cliches]

    def line_of(pair: Pair) -> Line:
        name = Text.assemble(plain(pair.case.id, "bold"), " ", _SHIFTS[pair.shift])
        return Line([name, pair.case, AnswerCell(pair.a, patterns), AnswerCell(pair.b, patterns)])

    header, most = ("case", "input", *comparison.names), None if every_case else _MOST_CASES
    tables = [
        Table(header, list(map(line_of, pairs)), most=most) for pairs in (broken, fixed, others)
    ]
    return Section(f"Cases: {len(fixed):,} fixed, {len(broken):,} broken", tables)
