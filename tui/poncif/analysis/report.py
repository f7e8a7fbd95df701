"""The report: every figure about one version, for the TUI, the CLI and the improve loop alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from poncif.analysis.classification.figures import Classification, classify
from poncif.analysis.cliche_shares import ClicheShares
from poncif.analysis.columns import Column
from poncif.analysis.histograms import Histogram, histograms_of
from poncif.analysis.run_cliches import Cliche, Discovery, list_cliches
from poncif.analysis.table import Metric, ScoreTable
from poncif.analysis.targets import Goal, TargetStatus, refuse_unknown_metrics, target_statuses
from poncif.records import FieldSpec
from poncif.scoring.fields import fields_of
from poncif.scoring.grader import Grader
from poncif.scoring.result import Result, Status
from poncif.scoring.score import Role
from poncif.scoring.settings import Scoring

_HEADLINE: tuple[Role, ...] = ("quality", "opinion", "summary")


@dataclass(frozen=True, slots=True)
class Figures:
    """A version's metrics and targets: plain data, which holds no answer."""

    metrics: dict[str, Metric]
    targets: list[TargetStatus]
    missing: int
    """Samples with neither an answer nor an error: the figures are partial unless it is 0."""

    def value(self, name: str) -> float | None:
        metric = self.metrics.get(name)
        return metric.value if metric else None

    def goal(self, name: str) -> Goal:
        targets = (s.target for s in self.targets if s.metric and s.metric.name == name)
        return Goal(self.metrics[name].spec, tuple(targets))

    def named(self, *roles: Role) -> list[str]:
        """The metrics of these roles that have a value."""
        metrics = self.metrics.values()
        return [m.name for m in metrics if m.spec.role in roles and m.value is not None]

    @property
    def targets_met(self) -> bool:
        return all(status.met for status in self.targets)

    @property
    def targeted(self) -> list[str]:
        return list(dict.fromkeys(status.metric.name for status in self.targets if status.metric))

    @property
    def watched(self) -> list[str]:
        """The metrics that say which version is better: those with a target, then of quality."""
        return list(dict.fromkeys([*self.targeted, *self.named("quality", "opinion")]))

    @property
    def headline(self) -> list[str]:
        """The few metrics that stand for a version."""
        return self.targeted or self.named(*_HEADLINE)

    @property
    def main(self) -> list[str]:
        """The metrics that sum a version up, those with a target first."""
        return list(dict.fromkeys([*self.targeted, *self.named(*_HEADLINE)]))


@dataclass(frozen=True, slots=True)
class Report(Figures):
    scoring: Scoring
    source: str
    """The prompt file as it was for this version."""
    table: ScoreTable
    fields: tuple[FieldSpec, ...]
    histograms: list[Histogram]
    cliches: list[Cliche]
    searched: bool
    """False when cliché discovery, the slow step, was left for later."""
    classification: Classification | None
    fallbacks: Counter[tuple[Status, str]]

    @property
    def results(self) -> Sequence[Result]:
        """The samples that have an answer or an error, in the cases' order."""
        return self.table.results

    def column(self, name: str) -> Column | None:
        """None for a metric with no value of its own, and for one that describes the cases."""
        metric = self.metrics.get(name)
        if metric is None or metric.value is None or metric.spec.role == "count":
            return None
        return None if metric.is_assumed else self.table.column(name)

    def count(self, status: Status) -> int:
        failed = sum(size for (kind, _), size in self.fallbacks.items() if status in (kind, "ok"))
        return len(self.results) - failed if status == "ok" else failed

    @property
    def top_cliche(self) -> Cliche | None:
        return next((cliche for cliche in self.cliches if cliche.discovered), None)

    def likely_to_change(self) -> set[str]:
        """The keys of the cases that fail or hold a main cliché: an edit is aimed at those."""
        top = self.top_cliche
        watched = (c for c in self.cliches if c is top or c.flagged or c.banned)
        failing = {result.case.key for result in self.results if result.fails}
        return failing | {result.case.key for cliche in watched for result in cliche.members}


def build_report(
    results: Sequence[Result],
    grader: Grader,
    source: str = "",
    *,
    missing: int = 0,
    discoveries: Sequence[Discovery] | None = None,
) -> Report:
    """Derive every figure. `discoveries` come from `discover_in`; None leaves them unknown."""
    scoring, searched = grader.scoring, discoveries is not None
    fields = fields_of(results, scoring.fields)
    cliches = list_cliches(results, fields, discoveries or (), scoring, source)
    shares = ClicheShares(scoring, cliches, fields, searched=searched)
    table = ScoreTable(results, grader.with_scorer(shares), fields, scoring.slices)
    metrics = table.metrics()
    return Report(
        metrics=metrics,
        targets=target_statuses(scoring.targets, metrics),
        missing=missing,
        scoring=scoring,
        source=source,
        table=table,
        fields=fields,
        histograms=histograms_of(table, fields),
        cliches=cliches,
        searched=searched,
        classification=classify(results, scoring.labels) if scoring.task == "classify" else None,
        fallbacks=Counter((r.status, r.cause) for r in results if r.status != "ok"),
    )


def validate_targets(scoring: Scoring, report: Report | None = None) -> None:
    """Refuse a target on an unknown metric: before any call, and again once fields are known."""
    if scoring.targets:
        undiscovered = not scoring.fields and not (report and report.count("ok"))
        known = (report or build_report([], Grader(replace(scoring, may_run_code=False)))).metrics
        refuse_unknown_metrics(scoring.targets, known, open_fields=undiscovered)
