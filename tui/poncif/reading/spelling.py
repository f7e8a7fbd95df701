"""When two spellings are the same label."""

import re

from poncif.text import fold

# A hyphen at either end is a sign or a grade: `-1` is not `1`, nor `A-` `A`.
_SEPARATORS = re.compile(r"(?<=[^\W_])[\s_‐‑–-]++(?=[^\W_])|[\s_]+")
_WHOLE_NUMBER = re.compile(r"(?:\+|([-−–]))?(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.0+)?")


def name_key(text: str) -> str:
    """`text` without case, accents, or any difference between spaces, hyphens and underscores.

    The keys of stored cases rest on it, through the names of columns: it must not change.
    """
    return _SEPARATORS.sub(" ", fold(text).replace("’", "'")).strip()


def label_key(text: str) -> str:
    """As `name_key`, with one spelling for a whole number: `1.0` is `1`. `01` is a code."""
    key = name_key(text)
    if number := _WHOLE_NUMBER.fullmatch(key):
        return ("-" if number[1] else "") + number[2].replace(",", "")
    return key
