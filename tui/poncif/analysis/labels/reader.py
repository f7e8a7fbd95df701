"""Reads the label that an answer states, and never guesses."""

import re
from collections.abc import Sequence

from poncif.analysis.labels.spelling import label_key
from poncif.analysis.result import Reading


class LabelReader:
    def __init__(self, labels: Sequence[str], extract: str | None = None) -> None:
        self._by_key = {label_key(label): label for label in labels}
        self._extract = re.compile(extract) if extract else None

    def read(self, text: str) -> Reading:
        if self._extract and (match := self._extract.search(text)):
            text = match[match.lastindex or 0]
        label = self._by_key.get(label_key(text.strip(" \n.*\"'`")))
        return Reading(label, "the whole answer" if label else "no label named")
