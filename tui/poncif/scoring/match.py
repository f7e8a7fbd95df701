"""Whether an answer gives the expected value, or each field of the expected object."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from poncif.reading.reading import Reading
from poncif.reading.spelling import name_key
from poncif.records import Answer, Case, FieldSpec
from poncif.scoring.fields import flatten
from poncif.scoring.result import MATCH, Result
from poncif.scoring.score import MetricSpec, Score
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.text import listed, one_line

_SHOWN = 80
_TRUTHS: dict[str, Any] = {"true": True, "false": False}


class Match(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        from poncif.reading import labels, matching, values

        super().__init__(scoring)
        typed = scoring.expecting.tolerance
        self._tolerance = matching.Tolerance.parse(typed) if typed else matching.EXACT
        self._same, self._read_value = matching.same_value, values.read_value
        self._extract, self._extracted = labels.compiled(scoring.extract), labels.extracted

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        """A classifier may expect fields beside its label, such as a tool's arguments."""
        return [cls(scoring)] if scoring.task == "match" or scoring.expecting.fields else []

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        if self.scoring.task == "match":
            yield MetricSpec("accuracy", MATCH, "rate", "share", 1, "quality")
        for name in self.scoring.expecting.fields:
            yield MetricSpec(f"accuracy.{name}", f"{MATCH}.{name}", "rate", "share", 1, "class")

    def covers(self, score: str, case: Case) -> bool:
        if score == MATCH or case.wanted is None:
            return case.wanted is not None
        return isinstance(case.wanted, dict) and score.partition(".")[2] in flatten(case.wanted)

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        wanted = result.case.wanted
        if isinstance(wanted, dict):
            return self._of_fields(result, wanted)
        if wanted is None or self.scoring.task != "match":
            return {}
        return {MATCH: self._of_value(result)}

    def _of_value(self, result: Result) -> Score:
        accepted = result.case.expected
        got, right = None, False
        if result.status == "ok":
            text = self._extracted(self._extract, result.text) if self._extract else result.text
            values = [_TRUTHS.get(value.lower(), value) for value in accepted]
            if is_records(result.case.wanted):
                values = [result.case.wanted]
            readings = [self._read_value(text or "", value, self._tolerance) for value in values]
            reading = next((each for each in readings if each.right), readings[0])
            got, right = reading.got, reading.right
            in_prose = reading.from_prose and not self._extract
            result.reading = Reading(None, reading.how, from_prose=in_prose)
        return _scored(result, right, got, " or ".join(accepted))

    def _of_fields(self, result: Result, wanted: dict[str, Any]) -> dict[str, Score]:
        scores = {}
        is_valid = result.status == "ok"
        for name, value in flatten(wanted).items():
            got = _field(result.fields, name) if is_valid else None
            either = value.split("|") if isinstance(value, str) and "|" in value else []
            accepted = [value, *either] if all(either) else [value]
            tolerance = self._tolerance.of_field(name)
            right = is_valid and any(self._same(got, one, tolerance) for one in accepted)
            scores[f"{MATCH}.{name}"] = _scored(result, right, got, value)
        if self.scoring.task != "match":
            return scores
        wrong = [name.partition(".")[2] for name, score in scores.items() if not score.passed]
        value = None if result.in_prompt else float(not wrong)
        reason = f"wrong in {listed(wrong)}" if wrong else ""
        return {MATCH: Score(value, not wrong, result.fields, wanted, reason), **scores}


def is_records(wanted: Any) -> bool:
    """A list of objects, such as an order's lines, is one value, and not a choice among them."""
    return isinstance(wanted, list) and any(isinstance(item, dict) for item in wanted)


def _field(fields: Mapping[str, Any], name: str) -> Any:
    """`Due date` finds `due_date`, and `address` an object that was flattened."""
    if name in fields:
        return fields[name]
    if inner := {key: value for key, value in fields.items() if key.startswith(f"{name}.")}:
        return inner
    parent = name.rpartition(".")[0]
    if parent in fields:  # a plain value where an object is wanted is no missing field
        return {parent: fields[parent]} if fields[parent] else None
    return next((value for key, value in fields.items() if name_key(key) == name_key(name)), None)


def _scored(result: Result, right: bool, got: Any, wanted: Any) -> Score:
    reason = "" if right else f"got {shown(got)}, wanted {shown(wanted)}"
    return Score(None if result.in_prompt else float(right), right, got, wanted, reason)


def shown(value: Any) -> str:
    """A value on one short line."""
    if value is None or value == "":
        return "nothing"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return one_line(text, _SHOWN)
