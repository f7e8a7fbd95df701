"""A report's figures as tables of plain text, which Markdown and HTML both lay out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from poncif.analysis.classification.advice import advise
from poncif.analysis.classification.figures import Classification
from poncif.analysis.histograms import Histogram
from poncif.analysis.metrics import Metric
from poncif.analysis.report import Report
from poncif.analysis.versions.certainty import caveat
from poncif.display.figures import in_units, number, percent
from poncif.export.subject import Subject

_MOST_CAUSES = 10
_ONE_WORD = 20  # characters
_MOST_CONFUSIONS = 10
_ALWAYS_OF_INTEREST = ("accuracy", "macro_f1", "judge.mean", "rating.up_rate")


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Collection[int] = ()
    """The columns to align on the right."""

    def trimmed(self) -> "Table":
        """Without the columns that are empty in every row."""
        kept = [at for at in range(len(self.header)) if any(row[at] for row in self.rows)]
        return Table(
            [self.header[at] for at in kept],
            [[row[at] for at in kept] for row in self.rows],
            [place for place, at in enumerate(kept) if at in self.numeric],
        )


def value_of(metric: Metric | None) -> str:
    return in_units(metric, metric.value) if metric else number(None)


def charted(report: Report) -> list[Histogram]:
    """Without the lengths of labels and of one-word fields, which say nothing."""
    filled = [histogram for histogram in report.histograms if any(histogram.counts)]
    if report.classification:
        return [histogram for histogram in filled if histogram.spec.kind == "number"]
    telling = [
        histogram
        for histogram in filled
        if histogram.spec.kind != "text" or (report.value(f"{histogram.name}.max") or 0) > _ONE_WORD
    ]
    return telling or filled


def headline_metrics(report: Report) -> list[Metric]:
    """The metrics that sum a version up, those with a target first."""
    names = [status.metric.name for status in report.targets if status.metric]
    names += [*_ALWAYS_OF_INTEREST, *(f"check.{name}" for name in report.scoring.checks)]
    names += ["majority_baseline" if report.classification else "cliche_share"]
    names += ["flagged_share"] * bool(report.scoring.flagged)
    names += [f"{histogram.name}.mean" for histogram in charted(report)]
    names += ["fallback_rate", "cost", "duration.mean"]
    return [report.metrics[name] for name in dict.fromkeys(names) if report.value(name) is not None]


def overview(subjects: Sequence[Subject]) -> Table:
    """A row for each version."""
    names = [metric.name for metric in headline_metrics(subjects[-1].report)]
    one_model = len({subject.model for subject in subjects}) == 1
    rows = [
        [
            subject.name,
            "" if one_model else subject.model,
            _targets_met(subject.report),
            *(value_of(subject.report.metrics.get(name)) for name in names),
            subject.sheet.version.note,
        ]
        for subject in subjects
    ]
    return Table(["Version", "Model", "Targets", *names, "Note"], rows, range(3, 3 + len(names)))


def _targets_met(report: Report) -> str:
    met, total = sum(status.met for status in report.targets), len(report.targets)
    return f"{'✓' if met == total else '✗'} {met} of {total}" if total else ""


def targets(report: Report) -> Table:
    rows = [
        (
            "✓ met" if status.met else "✗ missed",
            status.target.text,
            value_of(status.metric),
            f"{status.metric.size if status.metric else 0:,}",
            caveat(status, report),
        )
        for status in report.targets
    ]
    return Table(("Result", "Target", "Value", "Answers", "Caveat"), rows, (2, 3))


def metrics(chosen: Sequence[Metric]) -> Table:
    rows = [(m.name, value_of(m), f"{m.size:,}") for m in chosen if m.value is not None]
    return Table(("Metric", "Value", "Answers"), rows, (1, 2))


def fallbacks(report: Report) -> Table:
    causes = report.fallbacks.most_common(_MOST_CAUSES)
    rows = [(status, cause, f"{count:,}") for (status, cause), count in causes]
    return Table(("Status", "Cause", "Answers"), rows, (2,))


def cliches(report: Report) -> Table:
    rows = [
        (
            cliche.pattern,
            cliche.field,
            f"{len(cliche.members):,}/{cliche.total:,}",
            "; ".join(filter(None, ("flagged" * cliche.flagged, cliche.origin))),
        )
        for cliche in report.cliches
    ]
    return Table(("Pattern", "Field", "Answers", "Note"), rows, (2,))


def classes(figures: Classification) -> Table:
    rows = [
        (
            row.label,
            f"{row.support:,}",
            percent(row.recall if row.support else None),
            percent(row.precision if row.answered else None),
            f"{row.f1:.2f}",
        )
        for row in figures.classes
    ]
    return Table(("Label", "Answers", "Recall", "Precision", "F1"), rows, (1, 2, 3, 4))


def confusions(figures: Classification) -> Table:
    pairs = figures.pairs[:_MOST_CONFUSIONS]
    rows = [(pair.expected, pair.answered, f"{pair.count:,}") for pair in pairs]
    return Table(("Expected", "Answered", "Answers"), rows, (2,))


def advice(report: Report, figures: Classification) -> Table:
    steps = advise(figures, report.results, report.source)
    return Table(("Try next, cheapest first", "Why"), [(s.title, s.evidence) for s in steps])


def accuracy_sentence(figures: Classification) -> str:
    low, high = map(percent, figures.interval)
    return (
        f"{figures.right:,} of {figures.scored:,} right: {percent(figures.accuracy)}"
        f" (95% interval {low} to {high}). Always answering {figures.majority_label}"
        f" would give {percent(figures.majority_baseline)}."
    )
