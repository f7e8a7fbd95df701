"""Finds a category that an answer gives and that is not a label."""

import re

from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.keys import Role, names_input, role_of
from poncif.analysis.labels.tokens import tokens_of, word_set
from poncif.text import fold

_NAME = r"[^\W_][\w/&-]{0,40}+(?: [\w/&-]{1,30}+){0,2}+"
_MARKS = r"""[ \t*`"'«»“”\u00a0]{0,6}+"""
_FIELD = re.compile(
    rf"(?:^|(?<=[.,{{]))([^\n:.,{{]{{1,40}}+):{_MARKS}({_NAME}){_MARKS}(?:$|[.,;(}}–—-])",
    re.MULTILINE,
)
_CALLED = re.compile(
    r"\b(?:cat[eé]gor(?:y|ie)(?: is| est)?|as|comme|en|under|call (?:it|this)) "
    rf"""(?:(?:[*`"“]{{1,2}}|« ?)({_NAME})(?:[*`"”]| ?»)|([A-ZÀ-Ý_]{{4,40}}+)[.,])"""
)
_OPENING = re.compile(rf"[\s#]*+{_MARKS}({_NAME}){_MARKS}(?:\Z|[.\n(]|[-–—] )")
_OPENING_FIELD = re.compile(
    rf"{_MARKS}([^\W\d_]{{1,20}}+){_MARKS}:{_MARKS}({_NAME}){_MARKS}(?:\Z|[\n(])"
)
_COURTESIES = word_set(
    "sure ok okay certainly hello hi thanks thank sorry hmm well understood i let here it this"
    " bien bonjour merci desole voici voila voyons compris d je il ce error erreur note warning"
)
_EDGE_CHARACTERS = 2000


def stray_in(text: str, index: LabelIndex, *, alone: bool) -> str:
    """A name given as the answer. With `alone`, also one that merely opens the text."""
    text = text.strip()
    edges = text if len(text) <= _EDGE_CHARACTERS else text[-_EDGE_CHARACTERS:]
    names = [field[2] for field in _FIELD.finditer(edges) if role_of(field[1]) >= Role.ANSWER]
    if alone:
        names += [called[1] or called[2] for called in _CALLED.finditer(edges)]
        opening = _OPENING.match(text)
        if opening and role_of(opening[1]) == Role.UNKNOWN and not opening[1].isdigit():
            names.append(opening[1])
        field = _OPENING_FIELD.match(text)
        if field and _may_hold_a_category(field[1], index):
            names.append(field[2])
    return next((name for name in names if _is_new(name, index)), "")


def _may_hold_a_category(key: str, index: LabelIndex) -> bool:
    return role_of(key) == Role.UNKNOWN and not names_input(key) and _is_new(key, index)


def _is_new(name: str, index: LabelIndex) -> bool:
    if fold(name.split()[0]) in _COURTESIES:
        return False
    tokens = tokens_of(name)
    if "_" in name:
        return index.exactly(name) is None
    return not any(index.find(tokens, at) for at in range(len(tokens)))
