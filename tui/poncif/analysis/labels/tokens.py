"""Cuts text into folded words and punctuation, without its markup."""

import re
from typing import NamedTuple

from poncif.text import fold

_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"(?P<word>(?<![\w%])[-+]\d+(?:[.,]\d+)?|\d+(?:\.\d+)+|0,\d+|[{_IDEOGRAPHS}]"
    rf"|(?:[^\W_{_IDEOGRAPHS}]|[\u0300-\u036f])+)"
    r"|(?P<colon>-+>|=+>?|[→⇒➜➡：])"
    r"""|(?P<markup>(?<=\w)[-‐‑](?=\w)|</?[a-zA-Z]\w*/?>|(?<!\w)#|[*_`"'’‘«»“”„\\{}<>\ufe0f])"""
    r"|(?P<dash>(?<!\w)-+|[–—•])"
    r"|(?P<stop>\.+|[…。])"
    r"|\n|\S"
)
_CANONICAL = {"colon": ":", "dash": "–", "stop": "."}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_word: bool


def tokenise(text: str, start: int, end: int) -> list[Token]:
    return [
        Token(_CANONICAL.get(kind or "") or fold(match[0]), *match.span(), kind == "word")
        for match in _TOKEN.finditer(text, start, end)
        if (kind := match.lastgroup) != "markup"
    ]


def tokens_of(text: str) -> list[Token]:
    return tokenise(text, 0, len(text))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
