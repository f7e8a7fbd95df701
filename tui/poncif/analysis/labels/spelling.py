"""When two spellings are the same label."""

import re

from poncif.text import fold

# A hyphen at either end is a sign or a grade: `-1` is not `1`, nor `A-` `A`.
_SEPARATORS = re.compile(r"(?<=[^\W_])[\s_‐‑–-]++(?=[^\W_])|[\s_]+")


def label_key(text: str) -> str:
    """`text` without case, accents, or any difference between spaces, hyphens and underscores."""
    return _SEPARATORS.sub(" ", fold(text).replace("’", "'")).strip()
