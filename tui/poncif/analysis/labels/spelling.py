"""When two spellings are the same label."""

import re

from poncif.text import fold

_SEPARATORS = re.compile(r"[\s_‐‑–]+|(?<=\w)-+")


def label_key(text: str) -> str:
    """`text` without case, accents, or any difference between spaces, hyphens and underscores."""
    return _SEPARATORS.sub(" ", fold(text).replace("’", "'")).strip()
