"""What goes wrong most where values or sets of labels are expected, and what to try about it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from poncif.analysis.classification.advice import Advice, AnswerKind, advise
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
_REMEDIES: dict[str, tuple[AnswerKind, str]] = {
    "missing": ("shape", "Ask for {} by name, with an example of the whole answer"),
    "not wanted": ("absent", "Say what to give for {} when the input has none"),
    "wrapped in more words": ("format", "Ask for {} alone, and show its format"),
    "another format": ("format", "Say how to write {}, with an example"),
    "another value": ("define", "Define {}, or ask for the reasoning first"),
}
_EITHER = (
    "A list of expected values accepts any one of them. To want them all, name the column "
    "`expected.FIELD` and ask for that JSON field, or set `task: multilabel`."
)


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
            evidence = f"{plural(count, 'answer')} unparsed: {cause}."
            title, scoring = "Show the format of the answer", report.scoring
            if cause == "cut off":
                yield Advice("extraction", "Raise max_tokens", evidence)
            elif scoring.task == "multilabel":
                yield Advice("list", title, evidence, scoring.labels)
            elif fields := scoring.expecting.fields:
                yield Advice("shape", title, evidence, fields)
            else:
                yield Advice("conclude", title, evidence)


def _on_labels(report: Report) -> Iterator[Advice]:
    strays = Counter(r.reading.stray for r in report.results if r.reading and r.reading.stray)
    for stray, count in strays.most_common(1):
        evidence = f"{plural(count, 'answer')} named “{shown(stray)}”, which is not a label."
        yield Advice("list", "List the labels, and allow no other", evidence, report.scoring.labels)
    for row in by_label(report):
        if max(row.missed, row.added) >= _FEWEST_ERRORS:
            kind: AnswerKind = "add" if row.missed >= row.added else "drop"
            when = "applies, even beside others" if kind == "add" else "does not apply"
            evidence = f"Missed {plural(row.missed, 'time')}, added {plural(row.added, 'time')}."
            yield Advice(kind, f"Say when {row.label} {when}", evidence, (row.label,))


def _on_values(report: Report) -> Iterator[Advice]:
    groups = {row.name: row.wrong for row in by_field(report)}
    for field, wrong in (groups or {"": list(scored(report, MATCH))}).items():
        failed = [(r, score) for r, score in wrong if r.status == "ok" and not score.passed]
        if any(len(r.case.expected) > 1 and isinstance(s.got, list) for r, s in failed):
            yield Advice("extraction", "Say that the whole list is wanted", _EITHER)
            continue
        scores = [score for _, score in failed]
        for fault, count in Counter(map(_kind_of, scores)).most_common(1):
            if count >= _FEWEST_ERRORS:
                example = next(score for score in scores if _kind_of(score) == fault)
                evidence = f"{fault.capitalize()} in {plural(count, 'answer')}: {example.reason}."
                yield _remedy(fault, field, evidence, report)


def _remedy(fault: str, field: str, evidence: str, report: Report) -> Advice:
    kind, title = _REMEDIES[fault]
    if not field:
        return Advice("conclude", title.format("the final answer"), evidence)
    fields = report.scoring.expecting.fields if kind == "shape" else (field,)
    return Advice(kind, title.format(f"“{field}”"), evidence, fields)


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
