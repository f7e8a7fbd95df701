"""The spellings of each label, and a search for them among tokens."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from poncif.reading.spelling import label_key
from poncif.reading.tokens import Token, tokens_of

Spelling = tuple[str, ...]
Key = TypeVar("Key", str, Spelling)

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEGATING_PREFIX = re.compile(r"(?:not|non|no|pas(?: de)?) ")
# With a third label, what is not `safe` need not be `unsafe`.
_NEGATING_PREFIX_OF_TWO = re.compile(r"(?:not|non|no|pas(?: de)?) |un|non|i[nmlr]")
WRAPPING = " \t\r\n*_`\"'«»“”‘’.!\u00a0\u202f\ufeff\u200b"
_ENDINGS = (
    ("", "s"),
    ("", "e"),
    ("", "es"),
    ("s", ""),
    ("y", "ies"),
    ("if", "ive"),
    ("if", "ives"),
    ("el", "elle"),
    ("eux", "euse"),
    ("al", "aux"),
)
_SHORTEST_INFLECTED = 3


class LabelIndex:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = frozenset(labels)
        self._by_key = _unambiguous(labels, lambda label: [label_key(label)])
        self._spellings = _unambiguous(labels, _variants) | _unambiguous(labels, _as_declared)
        self._prefixes = {
            spelling[:size] for spelling in self._spellings for size in range(1, len(spelling) + 1)
        }
        self._longest = max(map(len, labels), default=0)
        negating = _NEGATING_PREFIX_OF_TWO if len(self.labels) == 2 else _NEGATING_PREFIX
        self._opposites = {
            self._by_key[key[prefix.end() :]]: label
            for key, label in self._by_key.items()
            if (prefix := negating.match(key)) and key[prefix.end() :] in self._by_key
        }

    def exactly(self, text: str) -> str | None:
        """The label that `text` is, spelling and wrapping aside."""
        for bare in (text.strip(), text.strip(WRAPPING), text.strip(WRAPPING + "()[]")):
            if bare in self.labels:
                return bare
            if 0 < len(bare) <= 4 * self._longest + 8 and (
                label := self._by_key.get(label_key(bare))
            ):
                return label
        return None

    def opposite(self, label: str) -> str | None:
        """`not_spam` for `spam`: the label that denying this one states."""
        return self._opposites.get(label)

    def find(self, tokens: Sequence[Token], first: int) -> tuple[str, int] | None:
        """The longest label that starts at `first`, and the index just after it."""
        found = None
        spelling: Spelling = ()
        for last in range(first, len(tokens)):
            spelling += (tokens[last].text,)
            if spelling not in self._prefixes:
                break
            if spelling in self._spellings:
                found = self._spellings[spelling], last + 1
        return found


def _unambiguous(labels: Iterable[str], spell: Callable[[str], Iterable[Key]]) -> dict[Key, str]:
    """Spelling → label, without the spellings that two labels share."""
    owners: dict[Key, set[str]] = {}
    for label in labels:
        for spelling in filter(None, spell(label)):
            owners.setdefault(spelling, set()).add(label)
    return {spelling: owner.pop() for spelling, owner in owners.items() if len(owner) == 1}


def _as_declared(label: str) -> list[Spelling]:
    return [tuple(token.text for token in tokens_of(label))]


def _variants(label: str) -> Iterator[Spelling]:
    """The label without its punctuation, in or out of CamelCase, and inflected."""
    spaced = _CAMEL_HUMP.sub(" ", label).replace("&", " and ")
    words = tuple(token.text for token in tokens_of(spaced) if token.is_word)
    if len("".join(words)) < _SHORTEST_INFLECTED:
        if label.startswith("(") and label.endswith(")"):  # the option `(B)` is also `B`
            yield words
        return
    yield from (words, ("".join(words),))
    *head, last = words
    if head and head[0].endswith("s"):  # French puts the noun first: `un fait divers`
        yield (head[0][:-1], *words[1:])
    if last.isalpha() and len(last) >= _SHORTEST_INFLECTED and last not in ("yes", "non", "oui"):
        for ending, inflected in _ENDINGS:
            if last.endswith(ending):
                yield (*head, last.removesuffix(ending) + inflected)
