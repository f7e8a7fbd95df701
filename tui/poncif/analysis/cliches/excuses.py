"""Reasons why wording can recur without being a cliché."""

import math
import re
from collections.abc import Sequence

from poncif.analysis.cliches.origin import holds
from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.cliches.prompt_lines import passages
from poncif.analysis.cliches.tokens import EMOJI, is_emoji, is_word, locate, tokenise
from poncif.analysis.cliches.vocabulary import is_content_word
from poncif.text import fold

_MOST_CHECKED = 16
_INPUT_CHARACTERS = 20_000
_SHORT_INPUT = 100
_MARK_NAMES = {
    "?": re.compile(r"\b(?:an?|une?a?|eine[rn]?) (?:\w+ )?(?:question|pregunta|frage|domanda)\b"),
    "!": re.compile(r"exclama"),
    EMOJI: re.compile(r"\bemoji"),
}


class Excuses:
    def __init__(self, inputs: Sequence[str], prompt: str) -> None:
        self._inputs = inputs
        self._cases = len({text or index for index, text in enumerate(inputs)})
        self._input_words: dict[int, frozenset[str]] = {}
        self._passages = passages(prompt)

    def is_within_cases(self, members: Sequence[int]) -> bool:
        """Whether it only recurs because a few cases were each run several times."""
        if not self._inputs:
            return False
        cases = len({self._inputs[index] or index for index in members})
        return cases < min(len(members), self._cases, max(2, min(4, math.ceil(self._cases / 2))))

    def is_echo(self, pattern: Pattern, members: Sequence[int], *, is_value: bool) -> bool:
        """Whether most of the answers took its words from their own input."""
        if not self._inputs or not pattern.words:
            return False
        checked = members[:: len(members) // _MOST_CHECKED + 1]
        return 2 * sum(self._echoes(pattern, at, is_value) for at in checked) > len(checked)

    def is_demanded(self, pattern: Pattern, *, is_value: bool = False) -> bool:
        """Whether the prompt asks for it: a format, a label such as `Verdict:`, a name."""
        quoting = {passage.purpose for passage in self._passages if holds(passage, pattern)}
        # A prompt lists a field's values, but does not ask that one of them take over.
        if is_value or "ban" in quoting:
            return False
        if "format" in quoting or self._is_named(pattern):
            return True
        if not pattern.words:
            return self._asks_for_marks(pattern)
        if "example" in quoting:
            return False
        is_label = any(slot.options == ((":",),) for slot in pattern.slots)
        purposes = ("format", "instruction") if is_label else ("format",)
        asked = "\n".join(at.text for at in self._passages if at.purpose in purposes)
        return bool(_content(pattern)) and _covers(frozenset(tokenise(asked)), pattern)

    def _asks_for_marks(self, pattern: Pattern) -> bool:
        marks = (slot.options[0][0] for slot in pattern.slots)
        names = [_MARK_NAMES.get(EMOJI if is_emoji(mark) else mark) for mark in marks]
        if pattern.layout:
            names = [re.compile(rf"\b(?:{pattern.layout.cue})\b")]
        orders = [fold(at.text) for at in self._passages if at.purpose in ("format", "instruction")]
        return any(name.search(order) for name in names if name for order in orders)

    def _is_named(self, pattern: Pattern) -> bool:
        """Whether its content is a name or a word that the prompt gives, such as the product's."""
        name = _content(pattern)
        is_lone = len(name) == 1 and len(pattern.slots) < 3
        if (len(name) < 2 and not is_lone) or any(slot.after_gap for slot in pattern.slots):
            return False
        for passage in self._passages:
            words = [word for word in locate(passage.text) if is_word(word.token)]
            for at in range(len(words) - len(name) + 1):
                run = words[at : at + len(name)]
                if all(word.token in forms for word, forms in zip(run, name, strict=True)):
                    proper = all(passage.text[word.start].isupper() for word in run)
                    if (proper and not is_lone) or passage.purpose == "instruction":
                        return True
        return False

    def _echoes(self, pattern: Pattern, index: int, is_value: bool) -> bool:
        text = self._inputs[index][:_INPUT_CHARACTERS]
        if index not in self._input_words:
            self._input_words[index] = frozenset(tokenise(text))
        words = self._input_words[index]
        # A long input holds any few words somewhere, so there they must also be in order.
        short = len(words) < _SHORT_INPUT
        if is_value:
            return short and pattern.words <= words
        if not _covers(words, pattern):
            return False
        return (short and bool(_content(pattern))) or pattern.matches(text)


def _content(pattern: Pattern) -> list[set[str]]:
    """The forms of each word that is more than grammar."""
    slots = ({option[-1] for option in slot.options} for slot in pattern.slots)
    return [forms for forms in slots if all(map(is_content_word, forms))]


def _covers(words: frozenset[str], pattern: Pattern) -> bool:
    return all(forms & words for forms in _content(pattern))
