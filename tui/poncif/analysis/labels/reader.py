"""Reads the label that an answer states, and never guesses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from poncif.analysis.json_finder import find_object
from poncif.analysis.labels import structured
from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.prose import read_prose, read_revision
from poncif.analysis.labels.reading import Reading
from poncif.analysis.labels.thinking import split_thinking
from poncif.errors import PoncifError

_ONLY_JSON = re.compile(r"\s*+(?:```\w*+\s*+)?\{.*\}\s*+(?:```\s*+)?", re.DOTALL)
_LIST_OF_OBJECTS = re.compile(r"\s*+(?:```\w*+\s*+)?(\[\s*+\{.*\])[\s`]*+", re.DOTALL)


class LabelReader:
    def __init__(self, labels: Sequence[str], extract: str | None = None) -> None:
        self._index = LabelIndex(labels)
        self._exact = {
            label: Reading(label, "the whole answer", (0, len(label))) for label in labels
        }
        try:
            self._extract = re.compile(extract) if extract else None
        except re.error as error:
            raise PoncifError(f"`extract` is not a regular expression: {error}.") from None

    def read(self, text: str) -> Reading:
        if not self._exact:
            return Reading(None, "no labels are known")
        if self._extract:
            return self._extracted(self._extract, text)
        return self._exact.get(text) or self._read(text)

    def _extracted(self, pattern: re.Pattern[str], text: str) -> Reading:
        """The first match's group `label`, or else its first group that took part, or all of it."""
        match = pattern.search(text)
        if match is None:
            return Reading(None, "`extract` does not match")
        groups = (number for number in range(1, pattern.groups + 1) if match[number] is not None)
        group = pattern.groupindex.get("label") or next(groups, 0)
        reading = structured.shifted(self._read(match[group] or ""), match.start(group))
        return reading if reading.label is None else replace(reading, how="matched by `extract`")

    def _read(self, text: str) -> Reading:
        answer, thinking = split_thinking(text) if "<" in text else (text, "")
        if label := self._index.exactly(answer):
            span = len(answer) - len(answer.lstrip()), len(answer.rstrip())
            return Reading(label, "the whole answer", span, thinking)
        reading, reasoning = self._in_parts(answer)
        reading = reading or read_prose(answer, self._index)
        reasoning = reasoning or thinking
        return replace(reading, reasoning=reasoning) if reasoning else reading

    def _in_parts(self, answer: str) -> tuple[Reading | None, str]:
        """The reading of the answer's JSON or tags, if they hold one, and its reasoning field."""
        reading, reasoning = None, ""
        if "{" in answer and (found := _json_in(answer)) is not None:
            parts = structured.json_parts(found, answer, self._index)
            reasoning = structured.reasoning_in(parts)
            if reading := structured.read_parts(parts, self._index, "JSON field"):
                return self._revised(answer, answer.rfind("}") + 1) or reading, reasoning
            if _ONLY_JSON.fullmatch(answer):
                return Reading(None, "no JSON field holds a label"), reasoning
        if "<" in answer:
            reading = structured.read_parts(structured.tag_parts(answer), self._index, "tag")
        if reading is None:
            return None, reasoning
        return self._revised(answer, answer.rfind(">") + 1) or reading, reasoning

    def _revised(self, answer: str, start: int) -> Reading | None:
        rest = answer[start:]
        revision = read_revision(rest, self._index) if rest.strip("` \n") else None
        return structured.shifted(revision, start) if revision else None


def _json_in(answer: str) -> dict[str, Any] | None:
    """A list of candidates is kept whole, so that their scores can be ranked."""
    listed = _LIST_OF_OBJECTS.fullmatch(answer)
    return find_object(f'{{"": {listed[1]}}}' if listed else answer)
