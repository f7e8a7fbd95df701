"""Cuts text into words and marks, blind to case, accents, elision and apostrophe style."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from poncif.text import fold

START = "[start]"
END = "[end]"
SENTENCE = "[new sentence]"
ELLIPSIS = "[ellipsis]"
EMOJI = "[emoji]"
SENTENCE_ENDS = (".", "!", "?")

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han: no spaces, so a character is a token.
_UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f"
)
# `\w` leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_COMBINING = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_APOSTROPHES = "'’‘ʼ`´"
_LETTERS = rf"[^\W_{_UNSPACED}]++(?>[{_COMBINING}]++[^\W_{_UNSPACED}]*+)*+"
_PIECE = re.compile(
    rf"\d++(?>[.,]\d++)++|[a-z]\.[a-z]\.|{_LETTERS}(?>[{_APOSTROPHES}]{_LETTERS})*+"
    r"|\.{3,}|[!?]++|\*++|#++|(?:(?<=\S )|(?<=\A ))-(?= )|(?<!-)--(?!-)"
    r"|\n(?<=[^\s.!?:,;。！？]\n)"
    r"|(?!(?<=\w)\.[a-z]{2})"  # the dot of `example.com` ends no sentence
    rf"[^\s\-‐‑/\\\[\]_{_APOSTROPHES}\x00-\x1f\ufe0f\u200b-\u200f]"
)
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")
_MARKS = {
    **dict.fromkeys("«»“”„「」『』", '"'),
    **dict.fromkeys(("–", "―", "-", "--"), "—"),
    **dict.fromkeys("\n。।", "."),
    **dict.fromkeys("、،", ","),
    "؟": "?",
    "…": ELLIPSIS,
}
_ELIDED = {
    **{letter: letter + "e" for letter in "cdjlmnst"},
    **{stem: stem + "e" for stem in ("qu", "jusqu", "lorsqu", "puisqu", "quelqu", "presqu")},
}
_CONTRACTED = {"re": "are", "ve": "have", "ll": "will", "m": "am", "d": "would"}
_NEGATED = {"can": "can", "won": "will", "shan": "shall", "ain": "is"}
_LONG_WORD = 16
_SUBJECTS = {"it", "that", "here", "there", "he", "she", "what", "who", "where", "how"}


class Located(NamedTuple):
    token: str
    start: int
    end: int
    """The word that holds the token: both halves of `isn't` have the same offsets."""


def tokenise(text: str) -> list[str]:
    words = text.split(" ")
    # Only a lone hyphen depends on what lies past a space, and only short words come back.
    if " - " in text or len(text) > _LONG_WORD * len(words):
        return list(_tokens_in(text))
    tokens: list[str] = []
    for word in words:
        tokens += _tokens_of_word(word)
    return tokens


def locate(text: str) -> list[Located]:
    """The same tokens as `tokenise`, with their places in `text`."""
    return [
        Located(token, *piece.span())
        for piece in _PIECE.finditer(text)
        for token in _normal(piece[0])
    ]


def is_word(token: str) -> bool:
    return token[0].isalnum() or token == "'s" or is_unspaced(token)


def is_emoji(token: str) -> bool:
    return _EMOJI.match(token) is not None


def is_unspaced(token: str) -> bool:
    return _UNSPACED_CHARACTER.match(token) is not None


def _tokens_in(text: str) -> Iterator[str]:
    return chain.from_iterable(map(_normal, _PIECE.findall(text)))


@lru_cache(maxsize=1 << 13)
def _tokens_of_word(word: str) -> tuple[str, ...]:
    return tuple(_tokens_in(word))


@lru_cache(maxsize=1 << 16)
def _normal(piece: str) -> tuple[str, ...]:
    if piece in _MARKS:
        return (_MARKS[piece],)
    if is_unspaced(piece):
        return (piece,)
    if piece.startswith("..."):
        return (ELLIPSIS,)
    if piece[0] in "!?*#":
        return ("?" if "?" in piece else piece[0],)
    folded = (fold(part).replace("œ", "oe") for part in _APOSTROPHE.split(piece))
    parts = [unicodedata.normalize("NFC", part) for part in folded]
    return tuple(filter(None, _expand(parts) if len(parts) > 1 else parts))


def _expand(parts: list[str]) -> list[str]:
    """Spell out `d'un` and `isn't`, so that they equal `de un` and `is not`."""
    *heads, last = parts
    head = heads[-1]
    if last == "t" and head.endswith("n"):
        return [*heads[:-1], _NEGATED.get(head, head[:-1]), "not"]
    if last == "s":
        return [*heads, "is" if head in _SUBJECTS else "'s"]
    if last in _CONTRACTED:
        return [*heads, _CONTRACTED[last]]
    if head == "s" and last in ("il", "ils"):
        return ["si", last]
    if head == "t" and last in ("as", "es", "avais", "etais", "aurais"):
        return ["tu", last]
    return [*(_ELIDED.get(part, part) for part in heads), last]
