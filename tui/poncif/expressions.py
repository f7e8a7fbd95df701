"""Regular expressions that users write, on an engine with a time limit."""

import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING

from poncif import limits
from poncif.errors import PoncifError
from poncif.text import one_line

if TYPE_CHECKING:
    import regex

_SECONDS_A_SEARCH = 0.002
_SECONDS_A_CHARACTER = 0.00001
# An escape, a set of characters, a count such as {2,5}, or any other character.
_TOKEN = re.compile(
    r"\\[pPN]\{[^{}]*+\}|\\.|\[\^?+\]?+(?>\\.|[^\[\]\\])*+\]|\{(?=[\d,])(\d*+),?\d*+\}|.", re.DOTALL
)


class Expression:
    """Get one from `expression()`, so that all its searches share one allowance of time.

    The allowance grows a little with each search and shrinks by the time that it takes. A thousand
    slow texts therefore end as soon as one does, and any number of quick ones never do.
    """

    def __init__(self, source: str) -> None:
        import regex

        self.source = source
        self._seconds_left = limits.EXPRESSION_SECONDS
        try:
            self._pattern = regex.compile(_as_python_reads_it(source))
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            hint = "In YAML, put it in single quotes."
            raise PoncifError(f"Invalid regular expression: {error}.", hint=hint) from None

    def search(self, text: str) -> "regex.Match[str] | None":
        """The first match. Raises `PoncifError` when the expression is too slow."""
        earned = _SECONDS_A_SEARCH + _SECONDS_A_CHARACTER * len(text)
        allowed = min(self._seconds_left + earned, limits.EXPRESSION_SECONDS)
        start = time.thread_time()
        try:
            return self._pattern.search(text, timeout=allowed)
        except (TimeoutError, MemoryError):
            raise PoncifError(
                f"The regular expression '{one_line(self.source, 60)}' takes too long "
                f"on the answer '{one_line(text, 40)}'.",
                hint="Avoid a repeat inside a repeat, as in (a+)+, and choices that overlap. "
                "Stored answers are read again with no call.",
            ) from None
        finally:
            self._seconds_left = max(allowed - (time.thread_time() - start), 0)


@lru_cache(maxsize=256)
def expression(source: str) -> Expression:
    """Raises `PoncifError` when `source` is not a valid expression."""
    return Expression(source)


def _as_python_reads_it(source: str) -> str:
    """With plain braces escaped: the engine would take `{id}` for a fuzzy match.

    It also writes out each counted repeat in memory, so their size is checked here.
    """
    pieces = []
    groups, last = [0], 0  # the size of each open group, and of the item that a count repeats
    for token in _TOKEN.finditer(source):
        pieces.append(r"\{" if token[0] == "{" else token[0])
        if token[0] == "(":
            groups.append(0)
            continue
        if token[0] == ")" and len(groups) > 1:
            last = groups.pop()
        elif token[1]:
            last *= max(int(token[1]), 1)
        else:
            last = 1
        groups[-1] += last
        if groups[-1] > limits.EXPRESSION_ITEMS:
            raise OverflowError(f"written out, it has over {limits.EXPRESSION_ITEMS:,} parts")
    return "".join(pieces)
