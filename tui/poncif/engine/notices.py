"""What a reader must know before trusting a version's figures."""

from collections import Counter

from poncif.analysis.report import Report
from poncif.analysis.versions.variety import variety_of
from poncif.analysis.weak_slices import weakest_slice
from poncif.engine.reviewed import trust_in_judges
from poncif.engine.sheet import Measured
from poncif.project.stray_settings import stray_settings
from poncif.text import listed, plural


def notices_of(measured: Measured) -> list[str]:
    sheet, report = measured
    notices = []
    if report.missing:
        missing = f"{report.missing:,} of {len(sheet.rows):,} answers are missing"
        notices.append(f"Partial: {missing}. Run it to complete them.")
    if standing := sum(row.stands_in for row in sheet.rows):
        calls = plural(standing, "call")
        notices.append(f"{calls} of a fresh draw failed; the earlier answers are shown for those.")
    if sheet.is_outdated:
        sent = "poncif 0.1.0 sent other requests for this text than today's"
        notices.append(f"These answers are out of date: {sent}. A run makes a new version.")
    notices += [*_of_models(measured), *sheet.store.database.upsets]
    if not report.scoring.may_run_code:
        notices.append("Python checks are left out. If you trust this file, pass --allow.")
    for metric in report.metrics.values():
        if metric.unscored and not metric.spec.slice:
            left_out = plural(metric.unscored, "unscored answer")
            notices.append(f"{metric.name} rests on {metric.size:,}, and leaves out {left_out}.")
    if empty := variety_of(report).empty:
        notices.append(f"The answers say nothing: {empty}.")
    notices += _of_judges(measured)
    notices += [stray.sentence for stray in stray_settings(sheet.source)]
    if weak := weakest_slice(report):
        notices.append(weak.sentence)
    return notices


def models_in(report: Report) -> Counter[str]:
    """How many answers name each model."""
    return Counter(result.answer.model for result in report.results if result.answer.model)


def _of_judges(measured: Measured) -> list[str]:
    scores = {status.metric.spec.score for status in measured.report.targets if status.metric}
    if not any(judge.name in scores for judge in measured.sheet.project.judges):
        return []
    return [
        f"A target rests on {trust.score}, which disagrees with you. {trust.sentence}"
        for trust in trust_in_judges(measured.sheet)
        if trust.objection and trust.score in scores
    ]


def _of_models(measured: Measured) -> list[str]:
    version, models = measured.sheet.version, models_in(measured.report)
    asked = version.recipe.generation.model
    if len(models) > 1:
        shares = listed([f"{model} ({count:,})" for model, count in models.most_common()])
        why = "is a gateway that mixes models" if version.served else "answered as several models"
        return [f"{asked} {why}: {shares}. The figures are those of the mix."]
    parent = measured.sheet.parent
    if parent and parent.recipe == version.recipe and parent.served and models:
        was = f"{parent.name} was answered by {parent.served}"
        return [f"{asked} answered as {version.served}, so this is a new version; {was}."]
    return []
