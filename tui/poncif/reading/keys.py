"""What a field's name says of its value: in JSON, in a tag, or before a colon."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from poncif.reading import words
from poncif.text import fold

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


class KeyRole(IntEnum):
    """Ordered, so that the highest role present holds the answer."""

    ASIDE = 0
    REASONING = 1
    INPUT = 2
    """Probably repeats what the model was given."""
    UNKNOWN = 3
    HEADLINE = 4
    """A name such as `type`, too common to mark an answer."""
    ANSWER = 5
    FINAL = 6


@lru_cache(maxsize=512)
def role_of(name: str) -> KeyRole:
    return role_of_words(fold(_WORD_BREAK.sub(" ", name)).split())


def role_of_words(name: Sequence[str]) -> KeyRole:
    if words.REASONING.within(name):
        return KeyRole.REASONING
    if words.ASIDE.within(name):
        return KeyRole.ASIDE
    if words.FINAL.within(name):
        return KeyRole.FINAL
    if words.ANSWER.within(name):
        return KeyRole.ANSWER
    if len(name) <= 2 and words.HEADLINE.ends(name):
        return KeyRole.HEADLINE
    return KeyRole.INPUT if len(name) <= 2 and words.INPUT.ends(name) else KeyRole.UNKNOWN
