from collections.abc import Sequence

from poncif.analysis.cliches.discovery import discover
from poncif.analysis.cliches.pattern import Pattern


def generalise(selection: str, texts: Sequence[str]) -> str:
    found = (finding.pattern for finding in discover(texts))
    return next((text for text in found if Pattern.parse(text).matches(selection)), selection)
