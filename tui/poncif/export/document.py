"""A report as the JSON that `run --json` and `show --json` print."""

from dataclasses import asdict
from typing import Any

from poncif.analysis.judge_trust import Trust
from poncif.analysis.report import Figures, Report
from poncif.analysis.run_cliches import Cliche
from poncif.engine.notices import models_in, notices_of
from poncif.engine.reviewed import trust_in_judges
from poncif.engine.sheet import Measured, Sheet
from poncif.scoring.checks import CHECK
from poncif.scoring.result import LABELS, MATCH, Result
from poncif.store.answers import Stored
from poncif.store.versions import Version

Json = dict[str, Any]


def summary(version: Version, report: Figures) -> Json:
    """A version's figures, without its answers."""
    return {
        "version": version.number,
        "content_id": version.content_id,
        "model": version.recipe.generation.model,
        "metrics": {name: metric.value for name, metric in report.metrics.items()},
        "sizes": {name: metric.size for name, metric in report.metrics.items()},
        "targets": [
            {"target": status.target.text, "value": status.value, "met": status.met}
            for status in report.targets
        ],
        "missing": report.missing,
        "note": version.note,
        "tags": list(version.tags),
    }


def document(sheet: Sheet, report: Report) -> Json:
    figures = report.classification
    return {
        "prompt": sheet.project.name,
        **summary(sheet.version, report),
        "answered_by": dict(models_in(report)),
        "task": report.scoring.task,
        "expected_column": report.scoring.expecting.column or None,
        "from_prose": sum(result.from_prose for result in report.results),
        "notices": [*sheet.project.notices, *notices_of(Measured(sheet, report))],
        "histograms": {
            histogram.name: histogram.scale.by_label(histogram.counts)
            for histogram in report.histograms
        },
        "cliches": [_cliche(cliche) for cliche in report.cliches],
        "confusion": figures.confusion if figures else {},
        "judge_agreement": {trust.judge: _agreement(trust) for trust in trust_in_judges(sheet)},
        "fallbacks": [
            {"status": status, "cause": cause, "count": count}
            for (status, cause), count in report.fallbacks.most_common()
        ],
        "results": _results(sheet, report),
    }


def _results(sheet: Sheet, report: Report) -> list[Json]:
    earlier = {
        row.result.answer_id: row.earlier for row in sheet.rows if row.result and row.earlier
    }
    entries = [result_entry(result) for result in report.results]
    for entry, result in zip(entries, report.results, strict=True):
        if samples := earlier.get(result.answer_id):
            entry["earlier"] = [_earlier_entry(sample) for sample in samples]
        if ratings := sheet.other_ratings.get(result.answer_id):
            entry["other_ratings"] = [asdict(rating) for rating in ratings]
    return entries


def _earlier_entry(sample: Stored) -> Json:
    rating = sample.rating and {"up": sample.rating.up, "note": sample.note}
    return {
        "text": sample.answer.text,
        "rating": rating,
        "note": sample.note,
        "tags": [*sample.tags],
    }


def result_entry(result: Result) -> Json:
    entry = {
        "id": result.case.id,
        "sample": result.sample,
        "status": result.status,
        "text": result.answer.text,
        "fields": result.fields,
        "label": result.label,
        "expected": list(result.case.expected),
        "correct": result.correct,
        "passed": not result.fails,
        "reasoning": result.reasoning,
        "note": result.note,
        "tags": list(result.tags),
        "scores": {
            name: {"value": score.value, "passed": score.passed, "reason": score.reason}
            for name, score in result.scores.items()
        },
    }
    graded = result.scores.get(MATCH) or result.scores.get(LABELS)
    judged = result.scores.get("judge")
    checks = {
        name.removeprefix(CHECK): score.passed
        for name, score in result.scores.items()
        if name.startswith(CHECK)
    }
    optional = {
        "cause": result.cause or None,
        "in_prompt": result.in_prompt or None,
        "rating": result.rating and {"up": result.rating.up, "note": result.note},
        "judge": judged and judged.value,
        "checks": checks or None,
        "got": graded and graded.got,
        "wanted": graded and graded.wanted,
        "tool_calls": [
            {"name": call.name, "arguments": call.arguments} for call in result.answer.tool_calls
        ]
        or None,
    }
    return entry | {name: value for name, value in optional.items() if value is not None}


def _agreement(trust: Trust) -> Json:
    return {
        "against": "tag" if trust.tag else "ratings",
        "reviewed": trust.reviewed,
        "caught": len(trust.caught),
        "missed": len(trust.missed),
        "false_alarms": len(trust.false_alarms),
        "ids": list(dict.fromkeys(result.case.id for result in trust.disputed)),
        "quoted": trust.quoted,
        "unjudged": trust.unjudged,
    }


def _cliche(cliche: Cliche) -> Json:
    slices = {
        at.name: {"count": at.holders, "share": at.holders / at.total} for at in cliche.slices
    }
    return {
        "field": cliche.field,
        "pattern": cliche.pattern,
        "ids": cliche.ids,
        "count": len(cliche.members),
        "share": cliche.share,
        "flagged": cliche.flagged,
        "prompt_line": cliche.prompt_line,
        "banned": cliche.banned,
        **({"slices": slices} if slices else {}),
    }
