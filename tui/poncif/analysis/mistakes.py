"""What goes wrong most where values or sets of labels are expected, and what to try about it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from poncif.analysis.classification.advice import Advice, advise
from poncif.analysis.report import Report
from poncif.analysis.table import Metric
from poncif.reading.spelling import label_key
from poncif.scoring.match import shown
from poncif.scoring.result import LABELS, MATCH, Result
from poncif.scoring.score import Score
from poncif.text import plural

_DIGITS = re.compile(r"\d{1,18}")
_FEWEST_ERRORS = 2  # one may be chance, or a slip in the cases
_MOST_ADVICE = 3
_REMEDIES = {
    "missing": "Ask for {} by name, with an example of the whole answer",
    "not wanted": "Say what to give for {} when the input has none",
    "wrapped in more words": "Ask for {} alone, and show its format",
    "another format": "Say how to write {}, with an example",
    "another value": "Define {}, or ask for the reasoning first",
}


@dataclass(frozen=True, slots=True)
class FieldMistakes:
    name: str
    metric: Metric
    wrong: list[tuple[Result, Score]]


@dataclass(frozen=True, slots=True)
class LabelMistakes:
    label: str
    missed: int
    added: int


def scored(report: Report, name: str) -> Iterator[tuple[Result, Score]]:
    for result in report.results:
        if (score := result.scores.get(name)) and score.value is not None:
            yield result, score


def by_field(report: Report) -> list[FieldMistakes]:
    """The worst first."""
    rows = []
    for name in report.scoring.expecting.fields:
        wrong = [(r, score) for r, score in scored(report, f"{MATCH}.{name}") if not score.passed]
        wrong.sort(key=lambda pair: pair[0].status != "ok")
        rows.append(FieldMistakes(name, report.metrics[f"accuracy.{name}"], wrong))
    return sorted(rows, key=lambda row: (row.metric.value is None, row.metric.value))


def by_label(report: Report) -> list[LabelMistakes]:
    """The most often missed or added first."""
    missed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    for _, score in scored(report, LABELS):
        if not score.passed:
            missed.update(label for label in score.wanted if label not in score.got)
            added.update(label for label in score.got if label not in score.wanted)
    rows = (LabelMistakes(label, missed[label], added[label]) for label in report.scoring.labels)
    return sorted(rows, key=lambda row: -row.missed - row.added)


def advice_for(report: Report) -> list[Advice]:
    """For any task that has right answers."""
    if report.classification:
        return advise(report.classification, report.results, report.source)
    if report.scoring.task == "generate":
        return []
    steps = _on_labels(report) if report.scoring.task == "multilabel" else _on_values(report)
    return [*_on_shape(report), *steps][:_MOST_ADVICE]


def _on_shape(report: Report) -> Iterator[Advice]:
    for (status, cause), count in report.fallbacks.most_common(1):
        if status == "unparsed":
            title = "Raise max_tokens" if cause == "cut off" else "Show the format of the answer"
            yield Advice("extraction", title, f"{plural(count, 'answer')} unparsed: {cause}.")


def _on_labels(report: Report) -> Iterator[Advice]:
    strays = Counter(r.reading.stray for r in report.results if r.reading and r.reading.stray)
    for stray, count in strays.most_common(1):
        evidence = f"{plural(count, 'answer')} named “{shown(stray)}”, which is not a label."
        yield Advice("extraction", "List the labels, and allow no other", evidence)
    for row in by_label(report):
        if max(row.missed, row.added) >= _FEWEST_ERRORS:
            when = "applies, even beside others" if row.missed >= row.added else "does not apply"
            evidence = f"Missed {plural(row.missed, 'time')}, added {plural(row.added, 'time')}."
            yield Advice("definitions", f"Say when {row.label} {when}", evidence)


def _on_values(report: Report) -> Iterator[Advice]:
    groups = {f"“{row.name}”": row.wrong for row in by_field(report)}
    for subject, wrong in (groups or {"the final answer": list(scored(report, MATCH))}).items():
        scores = [score for result, score in wrong if result.status == "ok" and not score.passed]
        for kind, count in Counter(map(_kind_of, scores)).most_common(1):
            if count >= _FEWEST_ERRORS:
                example = next(score for score in scores if _kind_of(score) == kind)
                evidence = f"{kind.capitalize()} in {plural(count, 'answer')}: {example.reason}."
                yield Advice("definitions", _REMEDIES[kind].format(subject), evidence)


def _kind_of(score: Score) -> str:
    if score.got in (None, ""):
        return "missing"
    if score.wanted in (None, "", []):
        return "not wanted"
    if f" {label_key(str(score.wanted))} " in f" {label_key(str(score.got))} ":
        return "wrapped in more words"
    # `4 March 2025` for `2025-03-04`, or `€` for `EUR`.
    got, wanted = (set(map(int, _DIGITS.findall(str(v)))) for v in (score.got, score.wanted))
    is_sign = not any(map(str.isalnum, str(score.got)))
    is_respelt = isinstance(score.got, str) and len(wanted) > 2 and len(got) > 1 and got <= wanted
    return "another format" if is_sign or is_respelt else "another value"
