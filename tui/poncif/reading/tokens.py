"""Cuts text into folded words and punctuation, without its markup."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from poncif.reading.spelling import label_key
from poncif.text import fold

BOX = "□"
"""Stands for the marks that set a final answer apart: `\\boxed{`, `[[` and `####`."""

_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"""(?P<number>(?:(?<![\w%)])[-+−–])?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|0,\d+|\d++)(?>\.\d+)*+
        (?![^\W_{_IDEOGRAPHS}]))
    |(?P<negation>(?<=[nN])['’][tT]\b)
    |(?P<word>[{_IDEOGRAPHS}]|(?>[^\W_{_IDEOGRAPHS}]|[\u0300-\u036f])++(?:[#+]++(?!\w))?)
    |(?P<box>\\boxed\b|\[\[|\#{{4}}(?=\ *[-$]?[\d,.]++\ *$))
    |(?P<colon>-++>|=++>?|[→⇒➜➡：])
    |(?P<markup>(?<=\w)[-‐‑](?=\w)|</?[a-z]\w*+/?>|^>|\\(?:text|math)\w*|\\[()\[\]]
        |[#*_`"'’‘«»“”„\\{{}}$\ufe0f])
    |(?P<dash>(?<!\w)-++|[–—•])
    |(?P<stop>\.++|[…。])
    |\n|\S""",
    re.VERBOSE | re.MULTILINE,
)
_WORDS = ("word", "number", "negation")
_CANONICAL = {"box": BOX, "negation": "'t", "colon": ":", "dash": "–", "stop": "."}
# An answer is given at the start or at the end, so the middle of a very long text is skipped.
_EDGE_CHARACTERS = 6000


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_word: bool


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind != "markup":
            spelt = label_key(match[0]) if kind == "number" else fold(match[0])
            tokens.append(Token(_CANONICAL.get(kind, spelt), *match.span(), kind in _WORDS))
    return tokens


def words_of(text: str) -> list[str]:
    return [token.text for token in tokens_of(text)]


def without_middle(text: str) -> str:
    """The edges of a very long text, cut between sentences so that no word loses its `not`."""
    text = text.strip()
    if len(text) <= 2 * _EDGE_CHARACTERS:
        return text
    head, tail = text[:_EDGE_CHARACTERS], text[-_EDGE_CHARACTERS:]
    head = head[: max(head.rfind(". "), head.rfind("\n")) + 1]
    stops = [at for at in (tail.find(". "), tail.find("\n")) if at >= 0]
    return f"{head}\n{tail[min(stops, default=-1) + 1 :]}"


class Phrases:
    """A set of words and phrases, written as folded tokens: `Phrases("not, never, free of")`."""

    def __init__(self, listed: str) -> None:
        self._phrases = {tuple(phrase.split()) for phrase in listed.split(",")}
        self._firsts = {phrase[0] for phrase in self._phrases}
        self._longest = max(map(len, self._phrases))

    def __contains__(self, word: str) -> bool:
        return (word,) in self._phrases

    def at(self, words: Sequence[str], start: int = 0) -> int:
        """The length of the longest phrase that begins at `start`; 0 if none does."""
        if start >= len(words) or words[start] not in self._firsts:
            return 0
        sizes = range(min(self._longest, len(words) - start), 0, -1)
        return next((n for n in sizes if tuple(words[start : start + n]) in self._phrases), 0)

    def within(self, words: Sequence[str]) -> bool:
        return any(self.at(words, at) for at, word in enumerate(words) if word in self._firsts)

    def ends(self, words: Sequence[str]) -> bool:
        return any(tuple(words[-n:]) in self._phrases for n in range(1, self._longest + 1))

    def after_last(self, words: Sequence[str]) -> Sequence[str]:
        """What follows the last phrase in `words`; all of them if there is none."""
        for at in reversed(range(len(words))):
            if size := self.at(words, at):
                return words[at + size :]
        return words
