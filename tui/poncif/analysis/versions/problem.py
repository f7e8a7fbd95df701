"""A version's main problem, in a few words."""

import re
from collections import Counter
from collections.abc import Iterator

from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus
from poncif.scoring.fields import text_fields, text_of
from poncif.scoring.result import LABEL
from poncif.scoring.validity import FALLBACK_RATE
from poncif.text import one_line

_MANY_FALLBACKS = 0.2
_COMMON_CLICHE = 0.2
_FAILURES = {"unparsed": "unparsed", "refused": "refused", "error": "failed"}
_WORDS = 60
_FEWEST_TO_TELL = 3
_NEARLY_ALL = 0.8
_FEW_TEXTS = 3
_WORD = re.compile(r"\w+")


def main_problem(report: Report) -> str:
    """Empty when nothing stands out."""
    return one_line(next(_problems(report), ""), _WORDS)


def says_nothing(report: Report) -> str:
    """Words for generated answers that are empty of content, and so win on any length or cliché."""
    texts = _commonest_texts(report)
    empty = [(text, count) for text, count in texts if len(_WORD.findall(text)) < 2]
    # One word for each case may be what is asked for, when the cases are told apart otherwise.
    if any(_WORD.search(text) for text, _ in empty) and _has_varying_number(report):
        return ""
    return _nearly_all(report, empty)


def says_one_thing(report: Report) -> str:
    """Words for generated answers that are the same whatever the case."""
    return "" if _has_varying_number(report) else _nearly_all(report, _commonest_texts(report)[:1])


def _commonest_texts(report: Report) -> list[tuple[str, int]]:
    """None where answers are graded against what each case expects."""
    fields = text_fields(report.fields)
    valid = [result for result in report.results if result.status == "ok"]
    # Varied answers, the usual kind, show in the first few.
    opening = valid[: int(len(valid) * (1 - _NEARLY_ALL)) + _FEW_TEXTS + 2]
    if fields and len({text_of(result, fields[0]) for result in opening}) == len(opening) < len(
        valid
    ):
        return []
    graded = any(score.wanted is not None for r in valid for score in r.scores.values())
    if not fields or graded or report.scoring.task != "generate":
        return []
    if (report.value("cases") or 0) < _FEWEST_TO_TELL:
        return []
    columns = [[text_of(result, field) or "" for result in valid] for field in fields]
    texts = Counter(map(" ".join, zip(*columns, strict=True)))
    return [(text, count) for text, count in texts.most_common(_FEW_TEXTS) if count > 1]


def _has_varying_number(report: Report) -> bool:
    return any(report.value(f"{spec.name}.variance") for spec in report.fields)


def _nearly_all(report: Report, texts: list[tuple[str, int]]) -> str:
    share = sum(count for _, count in texts) / max(report.count("ok"), 1)
    if share < _NEARLY_ALL:
        return ""
    quoted = " or ".join(f"“{one_line(text, 24)}”" for text, _ in texts)
    return f"{'every' if share == 1 else 'nearly every'} answer is {quoted}"


def _problems(report: Report) -> Iterator[str]:
    """The gravest first."""
    if not report.results:
        yield "no answers"
    if empty := says_nothing(report):
        yield empty
    fallbacks = report.value(FALLBACK_RATE) or 0.0
    if fallbacks >= _MANY_FALLBACKS:
        yield _fallback(report)
    wordings = (cliche for cliche in report.cliches if not cliche.offered)
    cliche = max(wordings, key=lambda cliche: cliche.share, default=None)
    repeated = f"“{cliche.pattern}” in {cliche.share:.0%}" if cliche and cliche.members else ""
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
    yield from (f"{n:,} failed {name}" for name, n in failed.most_common(1) if name != LABEL)
    if repeated:
        yield repeated
    if fallbacks:
        yield _fallback(report)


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
        return f"{status.metric.unscored:,} unscored for {target.metric}"
    too_low = target.comparator.startswith(">") or status.value < target.threshold
    return f"{target.metric} too {'low' if too_low else 'high'}"
