"""Finds where a text says that it gives its answer, whatever that answer is.

There are three ways: a sentence (`the answer is …`), a field (`Label: …`) and a box
(`\\boxed{…}`, `[[…]]`, `#### …`). Labels, sets of labels and values are all read from these.
"""

from collections.abc import Sequence
from typing import NamedTuple

from poncif.reading import words
from poncif.reading.keys import KeyRole, role_of_words
from poncif.reading.tokens import BOX

_COPULAS = ("is", "est", "are", "sont")
_LONGEST_BARE_ANSWER = 5
_LONGEST_KEY = 10
_LONGEST_BRACKET = 40


class Conclusion(NamedTuple):
    start: int
    """The token at which the answer begins."""
    role: KeyRole
    """`HEADLINE`, `ANSWER` or `FINAL`: how plainly it is called the answer."""
    opener: str
    """The token that announces it, such as `is`, `:` or `BOX`."""


def conclusions_in(said: Sequence[str]) -> list[Conclusion]:
    found = []
    for at, word in enumerate(said):
        if word == BOX:
            role = KeyRole.FINAL
        elif word == "]" and at > 1 and said[at - 2] == "[":  # `[RESULT] 4`
            role = role_of_words(said[at - 1 : at])
        elif (
            word == ":"
            or word in _COPULAS
            or (word == "be" and words.FINAL.within(said[max(0, at - 3) : at]))
        ):
            role = _role_before(said, at)
        else:
            continue
        if role >= KeyRole.HEADLINE:
            start = at + 1
            while start < len(said) and said[start] in (":", "\n", "–"):
                start += 1
            found.append(Conclusion(start, role, word))
    return found


def key_before(said: Sequence[str], at: int) -> list[str]:
    """The words of the clause that ends at `at`, less what is in brackets."""
    key: list[str] = []
    while (at := at - 1) >= 0 and len(key) <= _LONGEST_KEY:
        word = said[at]
        if word in ")]":
            opened = (n for n in range(at, max(-1, at - _LONGEST_BRACKET), -1) if said[n] in "([")
            at = next(opened, 0)
        elif word in words.STOPS or word in words.MARKS or word in words.NEW_CLAUSE:
            break
        else:
            key.insert(0, word)
    return key


def _role_before(said: Sequence[str], at: int) -> KeyRole:
    key = key_before(said, at)
    if len(key) > _LONGEST_KEY or words.SUPPOSES.within(key) or words.NOT.within(key):
        return KeyRole.UNKNOWN
    if said[at] == ":":
        is_a_name = len(key) <= 4 or words.ANSWER.ends(key) or words.ANSWER_ITSELF.within(key)
        return role_of_words(key) if is_a_name else KeyRole.UNKNOWN
    if not words.ANSWER_ITSELF.within(key) and not words.ANSWER.ends(key):
        return KeyRole.UNKNOWN
    role = role_of_words(key[-6:])
    return role if role <= KeyRole.REASONING else max(role, KeyRole.ANSWER)


def own_part(said: Sequence[str]) -> int:
    """How many tokens come before the model, having answered, makes up another case."""
    openings = [
        at
        for at in range(1, len(said))
        if said[at - 1] == "\n" and ":" in said[at + 1 : at + 3]
        if said[at] in words.INPUT or said[at] in ("q", "question")
    ]
    if not openings:
        return len(said)
    before = said[: openings[0]]
    if len(before) <= _LONGEST_BARE_ANSWER and ":" not in before:
        return openings[0]
    answers = (found.start for found in conclusions_in(said) if found.role >= KeyRole.ANSWER)
    answered = next(answers, len(said))
    return next((at for at in openings if at > answered), len(said))
