"""Small helpers for text that users and models wrote."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

_ESCAPE_SEQUENCE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # colours, cursor moves
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles, links, the clipboard
)
# Control characters but tab and newline, direction overrides, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
# The same, with the two characters that XML also forbids.
_UNWRITABLE = re.compile(f"{_UNPRINTABLE.pattern}|[\ufffe\uffff]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def printable(text: str) -> str:
    """`text` without anything that a terminal would obey. All displayed text goes through it."""
    return _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", text))


def encodable(text: str) -> str:
    """`text` with � for each half of a surrogate pair, which JSON can carry and UTF-8 cannot.

    Two halves that came apart, as they do between the pieces of a stream, are joined again.
    """
    if text.isascii() or not _HALF_PAIR.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encodable_json(value: Any) -> Any:
    """Decoded JSON with each of its texts made `encodable`. Lists and objects change in place."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, list):
        value[:] = map(encodable_json, value)
    elif isinstance(value, dict):
        pairs = [(encodable(key), encodable_json(item)) for key, item in value.items()]
        value.clear()
        value.update(pairs)
    return value


def visible(text: str) -> str:
    """`text` with each control character as its picture, such as ␛, for files: none is hidden."""
    return _UNWRITABLE.sub(_picture, text.replace("\r\n", "\n"))


def _picture(found: re.Match[str]) -> str:
    code = ord(found[0])
    return chr(0x2400 + code) if code < ord(" ") else f"\\u{code:04x}"


def one_line(text: str, width: int = 400) -> str:
    """Printable `text` on a single line of at most `width` characters."""
    line = " ".join(printable(text[: width * 4]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def fold(text: str) -> str:
    """`text` without case or accents, for comparing."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 case`, `2 cases`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """`a, b, c and 4 more`."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
