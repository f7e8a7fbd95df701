"""Whether an answer states exactly the labels that its case has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from poncif.reading.reading import Reading
from poncif.records import Answer, Case, FieldSpec
from poncif.scoring.calls import tool_labels
from poncif.scoring.fields import ShapeError
from poncif.scoring.label import class_metrics
from poncif.scoring.result import LABELS, Result
from poncif.scoring.score import MetricSpec, Score
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.scoring.validity import cause_of


class LabelSet(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        from poncif.reading.label_sets import LabelSetReader

        super().__init__(scoring)
        self._reader = LabelSetReader(scoring.labels, scoring.extract)
        self._tools = tool_labels(scoring)

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.task == "multilabel" else []

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield MetricSpec("accuracy", LABELS, "rate", "share", 1, "quality")
        yield MetricSpec("micro_f1", LABELS, "micro_f1", "fraction", 1, "quality")
        yield from class_metrics(LABELS, self.scoring.labels)

    def covers(self, score: str, case: Case) -> bool:
        return case.wanted is not None

    def read(self, result: Result) -> None:
        if self._tools:
            names = [call.name for call in result.answer.tool_calls]
            stated = {self._tools[name] for name in names if name in self._tools}
            strays = ", ".join(name for name in names if name not in self._tools)
            result.reading = Reading(None, "the tools called", strays, exact=True)
        else:
            found = self._reader.read(result.text)
            result.reading = Reading(None, found.how, ", ".join(found.strays), found.from_prose)
            if found.labels is None:
                raise ShapeError(cause_of(result.text, "no list of labels"))
            stated = set(found.labels)
        result.labels = tuple(label for label in self.scoring.labels if label in stated)

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        if result.case.wanted is None:
            return {}
        wanted, got, reading = result.case.expected, result.labels, result.reading
        faults = {
            "missed": ", ".join(label for label in wanted if label not in got),
            "added": ", ".join(label for label in got if label not in wanted),
            "not a label:": reading.stray if reading else "",
        }
        reason = "; ".join(f"{fault} {labels}" for fault, labels in faults.items() if labels)
        right = result.status == "ok" and not reason
        value = None if result.in_prompt else float(right)
        return {LABELS: Score(value, right, got, wanted, reason)}
