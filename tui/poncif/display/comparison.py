"""The report of a comparison: two versions, or one version on two sets of cases."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.display import contrasts
from poncif.display.changes import changes_table, legend
from poncif.display.figures import MUTED, WARN, plain
from poncif.display.sections import Section, marked, stacked
from poncif.text import listed, plural

_MOST_CASES = 6
_FEW_CLASSES = 6
_BY_CLASS = ("recall.", "precision.", "f1.")
_DETAILS = ("unparsed_rate", "refused_rate", "error_rate", "tokens.in", "tokens.out")


class ComparisonReport:
    """`everything` also lists the minor metrics that did not move."""

    def __init__(
        self, comparison: Comparison, *, answers: bool = False, everything: bool = False
    ) -> None:
        self._comparison = comparison
        self._answers = answers
        self._everything = everything

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from stacked(self._sections(options.max_width))

    def _heading(self) -> str:
        comparison = self._comparison
        paired = f", paired on {plural(comparison.shared, 'case')}" * bool(comparison.shared)
        return " → ".join(comparison.names) + paired

    def _sections(self, width: int) -> Iterator[Section]:
        comparison = self._comparison
        yield "", Group(plain(self._heading(), "bold"), *_findings(comparison))
        if comparison.paired:
            yield "Prompt", Group(*_prompt(comparison))
        if comparison.changes:
            yield "Metrics", Group(*self._metrics(width))
        if comparison.b.classification is None and comparison.histograms:
            yield "Histograms", contrasts.histograms(comparison, width)
        if any(comparison.matrix.values()):
            title = f"Confusion, {comparison.names[1]} minus {comparison.names[0]}"
            yield title, contrasts.matrix_change(comparison.matrix, width)
        if comparison.cliches:
            yield "Clichés", contrasts.cliche_table(comparison)
        if self._answers and comparison.pairs:
            yield "Answers", Group(*contrasts.answer_pairs(comparison, width))
        else:
            yield from _shifted_cases(comparison, width)

    def _metrics(self, width: int) -> Iterator[RenderableType]:
        comparison = self._comparison
        targeted = {status.metric.name for status in comparison.b.targets if status.metric}
        ordered = {c.name: c for c in (*comparison.watched, *comparison.changes.values())}
        shown = [
            change
            for change in ordered.values()
            if self._everything or change.name in targeted or not _is_minor(change, comparison)
        ]
        if shown:
            yield changes_table(comparison, shown, width)
        remarks = [legend(shown, width)]
        remarks += [f"{c.name}: {c.note}." for c in shown if c.note and not c.constant]
        if hidden := len(ordered) - len(shown):
            remarks.append(f"Not shown: {plural(hidden, 'minor metric')} with little or no change.")
        yield from (plain(remark, MUTED) for remark in remarks if remark)


class SetsReport(ComparisonReport):
    """For `compare_sets`: where a second cases file gives other figures."""

    def _heading(self) -> str:
        comparison = self._comparison
        sizes = (int(side.value("cases") or 0) for side in (comparison.a, comparison.b))
        pairs = zip(comparison.names, sizes, strict=True)
        return " → ".join(f"{name} ({plural(size, 'case')})" for name, size in pairs)


def _is_minor(change: Change, comparison: Comparison) -> bool:
    if change.name == "duration.mean":
        return change.is_imperceptible
    if change.verdict != "noise" or change.name == "accuracy":
        return False
    metric, labels = comparison.b.metrics[change.name], comparison.b.scoring.labels
    if labels and change.name.startswith(_BY_CLASS):
        return len(labels) > _FEW_CLASSES or not change.name.startswith("recall.")
    if labels and ".length." in change.name:
        return True
    return change.constant or change.name in _DETAILS or metric.kind in ("min", "max", "p95")


def _findings(comparison: Comparison) -> Iterator[RenderableType]:
    if comparison.conclusion:
        yield plain(comparison.conclusion)
    if preference := comparison.preference:
        yield plain(preference.sentence)
        if preference.warning:
            yield marked(Text("⚠", WARN), plain(preference.warning, WARN))
    yield from (plain(note, MUTED if comparison.changes else "") for note in comparison.notes)


def _prompt(comparison: Comparison) -> Iterator[Text]:
    for name, *values in comparison.settings:
        before, after = ("default" if value in (None, "") else value for value in values)
        yield Text.assemble((f"{name}: ", MUTED), plain(f"{before} → {after}"))
    if any(piece.kind != "same" for piece in comparison.diff):
        yield contrasts.prompt_diff(comparison.diff)
    else:
        yield Text("The text is the same.", MUTED)


def _shifted_cases(comparison: Comparison, width: int) -> Iterator[Section]:
    fixed, broken = comparison.fixed, comparison.broken
    lines = []
    for pairs in (broken, fixed):
        lines += [contrasts.case_heading(pair, width) for pair in pairs[:_MOST_CASES]]
        if rest := [pair.case.id for pair in pairs[_MOST_CASES:]]:
            lines.append(plain(f"  also {pairs[0].shift}: {listed(rest)}", MUTED))
    if lines:
        yield f"Cases: {len(fixed):,} fixed, {len(broken):,} broken", Group(*lines)
