"""Reads the label that an answer states, and never guesses."""

from collections.abc import Sequence
from dataclasses import replace

from poncif.expressions import Expression, expression
from poncif.reading import structured, words
from poncif.reading.index import LabelIndex
from poncif.reading.prose import read_prose
from poncif.reading.reading import Reading
from poncif.reading.tokens import without_middle, words_of


def compiled(extract: str | None) -> Expression | None:
    return expression(extract) if extract else None


def extracted(pattern: Expression, text: str) -> str | None:
    """The first match's group `label`, or else its first group that took part, or all of it."""
    match = pattern.search(text)
    if match is None:
        return None
    groups = (number for number in range(1, match.re.groups + 1) if match[number] is not None)
    return match[match.re.groupindex.get("label") or next(groups, 0)] or ""


class LabelReader:
    def __init__(self, labels: Sequence[str], extract: str | None = None) -> None:
        self._index = LabelIndex(labels)
        self._exact = {label: Reading(label, "the whole answer") for label in labels}
        self._extract = compiled(extract)

    def read(self, text: str) -> Reading:
        """`text` is the answer alone, without the model's reasoning."""
        if not self._exact:
            return Reading(None, "no labels are known")
        if self._extract:
            return self._extracted(self._extract, text)
        return self._exact.get(text) or self._read(text)

    def _extracted(self, pattern: Expression, text: str) -> Reading:
        if (piece := extracted(pattern, text)) is None:
            return Reading(None, "`extract` does not match")
        reading = self._read(piece)
        if reading.label is None:
            return reading
        return replace(reading, how="matched by `extract`", from_prose=False)

    def _read(self, text: str) -> Reading:
        if label := self._index.exactly(text):
            return self._exact[label]
        if (found := structured.json_in(text)) is not None:
            parts = structured.json_parts(found, self._index)
            if reading := structured.read_parts(parts, self._index, "JSON field"):
                return self._revised(reading, text.rpartition("}")[2] if "}" in text else "")
            bare = structured.unfenced(text)
            if bare[0] + bare[-1] == "{}":
                return Reading(None, "no JSON field holds a label")
        if "<" in text:
            if reading := structured.read_parts(structured.tag_parts(text), self._index, "tag"):
                return self._revised(reading, text.rpartition(">")[2])
            text = structured.without_asides(text)
        return read_prose(text, self._index)

    def _revised(self, reading: Reading, rest: str) -> Reading:
        """The reading of a field, unless the text after it takes it back."""
        said = words_of(without_middle(rest))
        if reading.label is None or not (words.CORRECTS.within(said) or words.FINAL.within(said)):
            return reading
        revised = read_prose(f"Answer: {reading.label}.\n{rest}", self._index)
        return reading if revised.label == reading.label else revised
