"""The report: every figure about one version, for the TUI, the CLI and the improve loop alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis import metrics as measure
from poncif.analysis.classification.figures import Classification, classify
from poncif.analysis.fields import discover_fields
from poncif.analysis.histograms import Histogram, histograms_of
from poncif.analysis.metrics import Metric
from poncif.analysis.result import Result, Status
from poncif.analysis.run_cliches import Cliche, Discovery, list_cliches
from poncif.analysis.scoring import Scoring
from poncif.analysis.targets import TargetStatus, check_names, judge_targets
from poncif.records import FieldSpec


@dataclass(frozen=True, slots=True)
class Report:
    scoring: Scoring
    source: str
    """The prompt file as it was for this version."""
    results: Sequence[Result]
    """The samples that have an answer or an error, in the cases' order."""
    missing: int
    """Samples with neither: the figures are partial unless it is 0."""
    fields: tuple[FieldSpec, ...]
    metrics: dict[str, Metric]
    targets: list[TargetStatus]
    histograms: list[Histogram]
    cliches: list[Cliche]
    searched: bool
    """False when cliché discovery, the slow step, was left for later."""
    classification: Classification | None
    fallbacks: Counter[tuple[Status, str]]

    def value(self, name: str) -> float | None:
        metric = self.metrics.get(name)
        return metric.value if metric else None

    def count(self, status: Status) -> int:
        failed = sum(size for (kind, _), size in self.fallbacks.items() if status in (kind, "ok"))
        return len(self.results) - failed if status == "ok" else failed

    @property
    def targets_met(self) -> bool:
        return all(status.met for status in self.targets)

    @property
    def top_cliche(self) -> Cliche | None:
        return next((cliche for cliche in self.cliches if cliche.discovered), None)


def fields_of(results: Sequence[Result], scoring: Scoring) -> tuple[FieldSpec, ...]:
    return scoring.fields or discover_fields(results) or (FieldSpec("text", "text"),)


def build_report(
    results: Sequence[Result],
    scoring: Scoring,
    source: str = "",
    *,
    missing: int = 0,
    discoveries: Sequence[Discovery] | None = None,
) -> Report:
    """Derive every figure. `discoveries` come from `discover_in`; None leaves them unknown."""
    fields = fields_of(results, scoring)
    cliches = list_cliches(results, fields, discoveries or (), scoring, source)
    figures = classify(results, scoring.labels) if scoring.task == "classify" else None
    top = next((cliche.members for cliche in cliches if cliche.discovered), ())
    flagged = [result for cliche in cliches if cliche.flagged for result in cliche.members]
    measured = [
        *measure.field_metrics(results, fields),
        *(measure.class_metrics(figures) if figures else ()),
        measure.share_metric("cliche_share", top, () if discoveries is None else results),
        measure.share_metric("flagged_share", flagged, results),
        *measure.quality_metrics(results, scoring),
        *measure.run_metrics(results),
    ]
    metrics = {metric.name: metric for metric in measured}
    return Report(
        scoring=scoring,
        source=source,
        results=results,
        missing=missing,
        fields=fields,
        metrics=metrics,
        targets=judge_targets(scoring.targets, metrics),
        histograms=histograms_of(results, fields),
        cliches=cliches,
        searched=discoveries is not None,
        classification=figures,
        fallbacks=Counter((r.status, r.cause) for r in results if r.status != "ok"),
    )


def check_targets(scoring: Scoring, report: Report | None = None) -> None:
    """Refuse a target on an unknown metric: before any call, and again once fields are known."""
    if scoring.targets:
        undiscovered = not scoring.fields and not (report and report.count("ok"))
        known = (report or build_report([], scoring)).metrics
        check_names(scoring.targets, known, open_fields=undiscovered)
