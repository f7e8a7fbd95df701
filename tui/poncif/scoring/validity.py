"""Whether an answer came, and has the declared shape."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from poncif import limits
from poncif.expressions import Expression, expression
from poncif.reading.json_finder import find_object
from poncif.records import FieldSpec
from poncif.scoring.calls import arguments_of, tool_labels
from poncif.scoring.conformity import schema_fault
from poncif.scoring.fields import ShapeError, conform, flatten
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring

FALLBACK_RATE = "fallback_rate"
_STARTS_AS_JSON = re.compile(r'\s*(?:```\w*\s*)?\{\s*"')
_STARTS_AS_LIST = re.compile(r'\s*(?:```\w*\s*)?\[\s*[{"]')
_DECLINES = re.compile(
    r"\b(?:I (?:can['’]?t|cannot|won['’]t|will not)|I['’]m (?:not able|unable|not going)"
    r"|je ne (?:peux|vais) pas|je préfère ne pas)\b",
    re.IGNORECASE,
)
_OPENING_CHARACTERS = 120


class Validity(Scorer):
    """Reads an answer's fields, and counts the answers by status."""

    def __init__(self, scoring: Scoring) -> None:
        super().__init__(scoring)
        self._keys = {spec.name.partition(".")[0] for spec in scoring.fields}
        if scoring.task == "match":
            self._keys |= {name.partition(".")[0] for name in scoring.expecting.fields}
        # A classifier's `extract` finds its label, which the label reader does.
        self._is_classifier = scoring.task in ("classify", "multilabel")
        # Where calling no tool is one of the choices, declared fields are those of the calls.
        self._takes_prose = bool(tool_labels(scoring)) and not scoring.schema
        self._extract = None
        if scoring.extract and not self._is_classifier:
            self._extract = expression(scoring.extract)

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield MetricSpec("cases", "answers", "cases", role="count")
        yield MetricSpec("answers", "answers", "count", role="count")
        yield rate("pass_rate", 1)
        yield rate(FALLBACK_RATE, -1, "quality")
        yield from (rate(f"{status}_rate", -1) for status in ("unparsed", "refused", "error"))

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        if score == "answers":
            return [1] * len(results)
        if score == "pass_rate":
            return [not result.fails if result.counts else None for result in results]
        if score == FALLBACK_RATE:
            return [result.status != "ok" for result in results]
        status = score.removesuffix("_rate")
        return [result.status == status for result in results]

    def assumes(self, score: str, results: Sequence[Result]) -> int:
        """An answer that a judge has neither passed nor failed does not fail, but it might."""
        names = [judge.name for judge in self.scoring.judges if judge.scale is None]
        if score != "pass_rate" or not names:
            return 0
        passing = (result for result in results if result.counts and not result.fails)
        return sum(any(n in r.scores and r.scores[n].value is None for n in names) for r in passing)

    def judged_by(self, score: str, results: Sequence[Result]) -> set[str]:
        if score != "pass_rate" or not self.scoring.judges:
            return set()
        verdicts = (s for r in results for s in r.scores.values() if s.passed is not None)
        return {verdict.judged_by for verdict in verdicts} - {""}

    def read(self, result: Result) -> None:
        text = result.text
        if result.answer.stop == "cut_off":
            raise ShapeError("cut off")
        if len(text) > limits.ANSWER_CHARACTERS:
            raise ShapeError("too long")
        if result.answer.tool_calls:
            # Each tool has its own arguments, so a declared field need not be there.
            fields = flatten(arguments_of(result.answer.tool_calls))
            result.fields = conform(fields, (f for f in self.scoring.fields if f.name in fields))
            return
        if self._extract and text.strip():
            text = _extracted(self._extract, text)
        if not text.strip():
            raise ShapeError("reasoning, and no answer" if result.reasoning else "empty")
        if self._takes_prose:
            result.fields = {"text": text.strip()}
            return
        result.fields = self._fields_in(text)
        if self.scoring.fields:
            result.fields = conform(result.fields, self.scoring.fields)

    def _fields_in(self, text: str) -> dict[str, Any]:
        found = find_object(text, self._keys) if "{" in text else None
        if found is not None:
            if self.scoring.schema and (fault := schema_fault(found, self.scoring.schema)):
                raise ShapeError(fault.cause)
            return flatten(found)
        # A classifier's label may still be readable in JSON that is not valid.
        if _STARTS_AS_JSON.match(text) and (self._keys or not self._is_classifier):
            raise ShapeError("broken JSON")
        if self._keys and _STARTS_AS_LIST.match(text):
            raise ShapeError("a list, not an object")
        if self._keys or self.scoring.schema:
            raise ShapeError(cause_of(text, "no JSON object"))
        return {"text": text.strip()}


def _extracted(pattern: Expression, text: str) -> str:
    if (match := pattern.search(text)) is None:
        raise ShapeError(cause_of(text, "`extract` does not match"))
    return next((group for group in match.groups() if group is not None), match[0])


def cause_of(text: str, otherwise: str) -> str:
    return "declined in words" if _DECLINES.search(text[:_OPENING_CHARACTERS]) else otherwise
