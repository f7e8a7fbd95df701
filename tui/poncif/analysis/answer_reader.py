"""Turns a raw answer into a result: its status, fields and label."""

import re
from typing import Any

from poncif import limits
from poncif.analysis.fields import ShapeError, conform, flatten
from poncif.analysis.json_finder import find_object
from poncif.analysis.result import Result
from poncif.analysis.scoring import Scoring
from poncif.records import Answer, Case

_STARTS_AS_JSON = re.compile(r'\s*(?:```\w*\s*)?\{\s*"')
_STARTS_AS_LIST = re.compile(r'\s*(?:```\w*\s*)?\[\s*[{"]')
_DECLINES = re.compile(
    r"\b(?:I (?:can['’]?t|cannot|won['’]t|will not)|I['’]m (?:not able|unable|not going)"
    r"|je ne (?:peux|vais) pas|je préfère ne pas)\b",
    re.IGNORECASE,
)
_OPENING_CHARACTERS = 120


class AnswerReader:
    def __init__(self, scoring: Scoring) -> None:
        self._specs = scoring.fields
        self._keys = {spec.name.partition(".")[0] for spec in scoring.fields}
        self._labels = self._extract = None
        if scoring.task == "classify":
            from poncif.analysis.labels.reader import LabelReader

            self._labels = LabelReader(scoring.labels, scoring.extract)
        elif scoring.extract:
            self._extract = re.compile(scoring.extract)

    def read(self, case: Case, sample: int, answer: Answer) -> Result:
        result = Result(case, sample, answer, "ok")
        if answer.stop == "error":
            result.status, result.cause = "error", answer.detail or "no answer"
        elif answer.stop == "refused":
            result.status, result.cause = "refused", "the model refused"
        else:
            try:
                self._parse(result)
            except ShapeError as error:
                result.status, result.cause = "unparsed", str(error)
        return result

    def _parse(self, result: Result) -> None:
        text = result.answer.text
        if result.answer.stop == "cut_off":
            raise ShapeError("cut off")
        if len(text) > limits.ANSWER_CHARACTERS:
            raise ShapeError("too long")
        if self._extract and text.strip():
            text = _extracted(self._extract, text)
        if not text.strip():
            raise ShapeError("empty")
        result.fields = self._fields_in(text)
        if self._specs:
            result.fields = conform(result.fields, self._specs)
        if self._labels:
            result.reading = self._labels.read(text)
            if result.reading.label is None:
                raise ShapeError(_cause(text, "no single label"))

    def _fields_in(self, text: str) -> dict[str, Any]:
        found = find_object(text, self._keys) if "{" in text else None
        if found is not None:
            return flatten(found)
        # A classifier's label may still be readable in JSON that is not valid.
        if _STARTS_AS_JSON.match(text) and (self._specs or not self._labels):
            raise ShapeError("broken JSON")
        if self._specs:
            listed = _STARTS_AS_LIST.match(text)
            raise ShapeError("a list, not an object" if listed else _cause(text, "no JSON object"))
        return {"text": text.strip()}


def _extracted(pattern: re.Pattern[str], text: str) -> str:
    if (match := pattern.search(text)) is None:
        raise ShapeError(_cause(text, "`extract` does not match"))
    return next((group for group in match.groups() if group is not None), match[0])


def _cause(text: str, otherwise: str) -> str:
    return "declined in words" if _DECLINES.search(text[:_OPENING_CHARACTERS]) else otherwise
