"""Whether a classifier's answer states an accepted label."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from poncif.records import Answer, FieldSpec
from poncif.scoring.calls import read_calls, tool_labels
from poncif.scoring.fields import ShapeError
from poncif.scoring.result import LABEL, Result
from poncif.scoring.score import MetricSpec, Score
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.scoring.validity import cause_of

_BASELINE = "majority_baseline"


class Label(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        from poncif.reading.labels import LabelReader

        super().__init__(scoring)
        self._reader = LabelReader(scoring.labels, scoring.extract)
        self._tools = tool_labels(scoring)

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.task == "classify" else []

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield MetricSpec("accuracy", LABEL, "rate", "share", 1, "quality")
        yield MetricSpec(_BASELINE, _BASELINE, "rate", "share", role="count")
        yield from class_metrics(LABEL, self.scoring.labels)

    def read(self, result: Result) -> None:
        if self._tools:
            result.reading = read_calls(result, self._tools)
            if result.reading.label is None:
                raise ShapeError("calls an unknown tool")
            return
        calls = result.answer.tool_calls
        result.reading = self._reader.read(calls[0].arguments if calls else result.text)
        if result.reading.label is None:
            raise ShapeError(cause_of(result.text, "no single label"))

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        expected = result.case.expected
        return _scores(result.label, expected, result.in_prompt) if expected else {}

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        if score != _BASELINE:
            return super().values(score, results)
        accepted = [None if r.correct is None else r.case.expected for r in results]
        wins = Counter(label for labels in accepted if labels for label in labels)
        commonest = max(wins, key=wins.__getitem__, default="")
        return [None if labels is None else commonest in labels for labels in accepted]


def class_metrics(score: str, labels: Sequence[str]) -> Iterator[MetricSpec]:
    """For a score whose `got` and `wanted` are tuples of labels."""
    yield MetricSpec("macro_f1", score, "macro_f1", "fraction", 1, "quality")
    for label in labels:
        yield MetricSpec(f"recall.{label}", score, "recall", "share", 1, "class", label)
        yield MetricSpec(f"precision.{label}", score, "precision", "share", 1, "class", label)
        yield MetricSpec(f"f1.{label}", score, "f1", "fraction", 1, "class", label)


@functools.lru_cache(maxsize=4096)  # many answers share one, which saves their memory
def _scores(label: str | None, expected: tuple[str, ...], in_prompt: bool) -> Mapping[str, Score]:
    right = label in expected
    got = () if label is None else (label,)
    reason = "" if right else f"answered {label or 'no label'}, expected {' or '.join(expected)}"
    value = None if in_prompt else float(right)
    return {LABEL: Score(value, right, got, got if right else expected[:1], reason)}
