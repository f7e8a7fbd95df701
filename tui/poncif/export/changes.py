"""A comparison as tables of plain text."""

from collections.abc import Sequence

from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison, compare
from poncif.display.changes import signed
from poncif.display.figures import in_units, number
from poncif.export.subject import Subject
from poncif.export.tables import Table, headline_metrics
from poncif.text import plural

_MOST_MOVES = 10


def between(a: Subject, b: Subject) -> Comparison:
    recipes = (a.sheet.version.recipe, b.sheet.version.recipe)
    return compare(a.report, b.report, names=(a.name, b.name), recipes=recipes, picks=b.picks)


def split_changes(comparison: Comparison) -> tuple[list[Change], list[Change]]:
    """Those that sum the versions up, and the others."""
    names = [metric.name for metric in headline_metrics(comparison.b)]
    main = [comparison.changes[name] for name in names if name in comparison.changes]
    return main, [change for change in comparison.changes.values() if change.name not in names]


def findings(comparison: Comparison) -> list[str]:
    """The comparison in a few sentences."""
    sentences = []
    if comparison.changes:
        sentences.append(f"Paired on {plural(comparison.shared, 'shared case')}. ")
        sentences[0] += comparison.conclusion
    if comparison.fixed or comparison.broken:
        fixed = plural(len(comparison.fixed), "case")
        sentences.append(f"{fixed} fixed, {len(comparison.broken):,} broken.")
    for name, before, after in comparison.settings:
        sentences.append(f"{name} went from {_setting(before)} to {_setting(after)}.")
    if comparison.preference:
        sentences += filter(None, (comparison.preference.sentence, comparison.preference.warning))
    return [*sentences, *comparison.notes]


def changes_table(comparison: Comparison, changes: Sequence[Change]) -> Table:
    rows = []
    for change in changes:
        metric = comparison.b.metrics[change.name]
        delta, low, high = (signed(metric, end) for end in (change.delta, change.low, change.high))
        values = (in_units(metric, value) for value in (change.a, change.b))
        rows.append((change.name, *values, delta, f"{low} to {high}", _verdict(change)))
    header = ("Metric", *comparison.names, "Change", "95% interval", "Verdict")
    return Table(header, rows, (1, 2, 3, 4))


def matrix_table(comparison: Comparison) -> Table:
    """The confusions that grew or shrank, the largest move first."""
    moves = [
        (truth, label, move)
        for truth, cells in comparison.matrix.items()
        for label, move in cells.items()
        if label != truth
    ]
    moves.sort(key=lambda cell: -abs(cell[2]))
    rows = [
        (
            truth,
            label,
            f"{'✗' if move > 0 else '✓'} {number(abs(move))} {'more' if move > 0 else 'fewer'}",
        )
        for truth, label, move in moves[:_MOST_MOVES]
    ]
    return Table(("Expected", "Answered", "Cases"), rows, (2,))


def cliches_table(comparison: Comparison) -> Table:
    rows = [(c.pattern, f"{c.a:,}", f"{c.b:,}", c.state) for c in comparison.cliches]
    return Table(("Pattern", *comparison.names, "Change"), rows, (1, 2))


def _verdict(change: Change) -> str:
    if change.outcome:
        return "✓ better" if change.outcome == "better" else "✗ worse"
    if change.constant:
        return "same"
    if change.cases_needed:
        return f"noise; about {change.cases_needed:,} cases would tell"
    return change.verdict


def _setting(value: str | float | None) -> str:
    return "the default" if value in (None, "") else str(value)
