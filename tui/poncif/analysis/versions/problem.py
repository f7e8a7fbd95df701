"""A version's main problem, in a few words."""

from collections import Counter
from collections.abc import Iterator

from poncif.analysis.mistakes import by_label
from poncif.analysis.report import Report
from poncif.analysis.run_cliches import Cliche, is_style
from poncif.analysis.targets import TargetStatus
from poncif.analysis.versions.variety import Variety, variety_of
from poncif.scoring.fields import text_fields
from poncif.scoring.result import LABEL, LABELS, MATCH
from poncif.scoring.validity import FALLBACK_RATE
from poncif.text import one_line

_MANY_FALLBACKS = 0.2
_COMMON_CLICHE = 0.2
_FAILURES = {"unparsed": "unparsed", "refused": "refused", "error": "failed"}
_WORDS = 60


def main_problem(report: Report, variety: Variety | None = None) -> str:
    """Empty when nothing stands out. Pass its `variety` if that is known already."""
    return one_line(next(_problems(report, variety or variety_of(report)), ""), _WORDS)


def _problems(report: Report, variety: Variety) -> Iterator[str]:
    """The gravest first."""
    if not report.results:
        yield "no answers"
    if variety.empty:
        yield variety.empty
    fallbacks = report.value(FALLBACK_RATE) or 0.0
    if fallbacks >= _MANY_FALLBACKS:
        yield _fallback(report)
    cliche = _main_cliche(report)
    repeated = f"“{cliche.pattern}” in {cliche.share:.0%}" if cliche else ""
    if cliche and cliche.discovered and cliche is not report.top_cliche:
        repeated += f" of {cliche.field}"
    if cliche and cliche.share >= _COMMON_CLICHE:
        yield repeated
    missed = [status for status in report.targets if not status.met]
    mistakes = Counter(
        (result.truth, result.label)
        for result in report.results
        if result.correct is False and result.label
    )
    confusions = [f"{pair[0]} taken for {pair[1]} ×{n}" for pair, n in mistakes.most_common(1)]
    if missed:
        worst = max(missed, key=_distance)
        if worst.metric and worst.metric.spec.score == LABEL and not worst.metric.spec.label:
            yield from confusions
        yield _missed(worst)
    yield from confusions
    failed = Counter(
        name for r in report.results for name, score in r.scores.items() if score.passed is False
    )
    for name in (LABEL, MATCH, LABELS):
        del failed[name]
    for name, count in failed.most_common(1):
        yield f"{count:,} failed {name}".replace(f"failed {MATCH}.", "wrong ")
    if report.scoring.task == "multilabel" and (row := by_label(report)[0]).missed + row.added:
        yield f"{row.label} missed ×{row.missed}, added ×{row.added}"
    if report.scoring.task == "match" and (n := sum(r.correct is False for r in report.results)):
        yield f"{n:,} wrong"
    if repeated:
        yield repeated
    if fallbacks:
        yield _fallback(report)


def _main_cliche(report: Report) -> Cliche | None:
    """The top one, which `cliche_share` counts, unless it is a style that the prompt asks for."""
    fields = text_fields(report.fields)
    held = (cliche for cliche in report.cliches if cliche.members and not cliche.offered)
    unasked = (
        c for c in held if c.flagged or not is_style(c, report.results, fields, report.source)
    )
    return next(unasked, None)


def _fallback(report: Report) -> str:
    (status, cause), count = report.fallbacks.most_common(1)[0]
    explained = cause and cause != _FAILURES[status]
    return f"{count:,} {_FAILURES[status]}" + (f": {cause}" if explained else "")


def _distance(status: TargetStatus) -> float:
    if status.metric is None or status.value is None:
        return -1.0
    scale = 1.0 if status.metric.spec.unit == "share" else abs(status.target.threshold) or 1.0
    return abs(status.value - status.target.threshold) / scale


def _missed(status: TargetStatus) -> str:
    target = status.target
    if status.value is None:
        return f"no value for {target.metric}"
    if status.metric and status.metric.is_thin:
        return f"{status.metric.gap} for {target.metric}"
    too_low = target.comparator.startswith(">") or status.value < target.threshold
    return f"{target.metric} too {'low' if too_low else 'high'}"
