"""Finds the names in a list that is written as text: with commas, or one a line."""

import re

from poncif.reading import words
from poncif.reading.index import WRAPPING, LabelIndex
from poncif.reading.passage import Passage
from poncif.reading.tokens import Phrases, words_of

NONE = Phrases("none, nothing, n / a, null, aucun, aucune, neant, rien")

_BULLET = re.compile(r"^[ \t]*+(?:[-*•+]|\d{1,3}[.)])[ \t]++")
_SEPARATOR = re.compile(r"\s*+[,;|]\s*+(?:and |et )?")
_GLOSS = re.compile(r":|\s[(–—]|\s-\s")
_OFF = Phrases(
    "no, false, non, faux, absent, none, aucun, aucune, n / a, not present, not applicable,"
    " not detected, not expressed, not mentioned, not relevant, does not apply"
)
_LOW_SCORES = ("0.0", "0.1", "0.2", "0.3", "0.4")
_LONGEST_NAME = 3


def is_none(name: str) -> bool:
    said = words_of(name.strip(WRAPPING))
    return NONE.at(said) == len(said)


def names_listed(text: str, index: LabelIndex) -> list[str] | None:
    """The names of the list that opens `text`, after any line that ends in a colon."""
    lines = [line for line in text.split("\n") if line.strip()]
    while lines and lines[0].rstrip("* ").endswith(":"):
        del lines[0]
    names: list[str] = []
    for line in lines:
        if names and line[0].isspace() and not index.exactly(_BULLET.sub("", line)):
            continue  # a remark under an item
        named = _names_in(line, index)
        if named is None:
            is_unfinished = _BULLET.match(line) or words.CORRECTS.at(words_of(line[:40]))
            return None if is_unfinished else names or None
        names += named
    return names or None


def _names_in(line: str, index: LabelIndex) -> list[str] | None:
    """The names on one line, with an empty one for a label turned down; None for prose."""
    bare = _BULLET.sub("", line).strip()
    if bare[:3] in ("[x]", "[X]", "[ ]"):
        return ["" if bare[1] == " " else _GLOSS.split(bare[3:])[0]]
    if index.exactly(bare) or is_none(bare):
        return [bare]
    head, *gloss = _GLOSS.split(bare, maxsplit=1)
    if gloss and index.exactly(head) and not ("(" in bare and ")," in bare):
        return ["" if _turns_down(gloss[0]) else head]
    names = [name for item in _SEPARATOR.split(bare.strip("[].")) for name in _split(item, index)]
    others = [name for name in names if not index.exactly(name)]
    if len(others) == len(names) and not _BULLET.match(line):
        return None
    return names if all(_is_a_name(name, index) for name in others) else None


def _split(item: str, index: LabelIndex) -> list[str]:
    if index.exactly(item):
        return [item]
    return item.partition(" (")[0].replace(" et ", " and ").split(" and ")


def _turns_down(gloss: str) -> bool:
    """`joy: no`, `joy (not present)`, `joy: 0.1`; but not `anger: no one answers`."""
    said = words_of(gloss)
    if size := _OFF.at(said):
        return size > 1 or not "".join(said[size : size + 1]).isalnum()
    return said[:1] in (["0"], ["✗"], ["❌"]) or "".join(said[:1])[:3] in _LOW_SCORES


def _is_a_name(name: str, index: LabelIndex) -> bool:
    """Whether an item that is no label is still a name, and no piece of a sentence."""
    said = words_of(name)
    if len(said) > _LONGEST_NAME or ":" in said or words.COURTESY.at(said):
        return False
    return not (words.DENIES.within(said) or Passage(name, index).mentions)
