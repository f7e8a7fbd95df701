"""Reasons why wording can recur without being a cliché."""

import math
from collections.abc import Sequence

from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.cliches.prompt_lines import passages
from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.cliches.vocabulary import is_function_word

_MOST_CHECKED = 16
_INPUT_CHARACTERS = 20_000


class Excuses:
    def __init__(self, inputs: Sequence[str], prompt: str) -> None:
        self._inputs = inputs
        self._cases = len({text or index for index, text in enumerate(inputs)})
        self._input_words: dict[int, frozenset[str]] = {}
        self._passages = passages(prompt)
        demands = [passage.text for passage in self._passages if passage.purpose == "format"]
        self._demanded = frozenset(tokenise("\n".join(demands)))

    def is_within_cases(self, members: Sequence[int]) -> bool:
        """Whether it only recurs because a few cases were each run several times."""
        if not self._inputs:
            return False
        cases = len({self._inputs[index] or index for index in members})
        return cases < min(len(members), max(2, min(4, math.ceil(self._cases / 2))))

    def is_echo(self, pattern: Pattern, members: Sequence[int]) -> bool:
        """Whether most of the answers took its words from their own input."""
        if not self._inputs or not pattern.words:
            return False
        checked = members[:: len(members) // _MOST_CHECKED + 1]
        return 2 * sum(self._echoes(pattern, index) for index in checked) > len(checked)

    def is_demanded(self, pattern: Pattern) -> bool:
        """Whether the prompt asks for it, as a format or as a label such as `Verdict:`."""
        quoting = {passage.purpose for passage in self._passages if pattern.matches(passage.text)}
        if "ban" in quoting:
            return False
        if "instruction" in quoting and pattern.key.endswith(" :"):
            return True
        telling = _telling(pattern)
        return "format" in quoting or (
            "example" not in quoting and bool(telling) and _covers(self._demanded, pattern)
        )

    def _echoes(self, pattern: Pattern, index: int) -> bool:
        text = self._inputs[index][:_INPUT_CHARACTERS]
        if index not in self._input_words:
            self._input_words[index] = frozenset(tokenise(text))
        words = self._input_words[index]
        if not _covers(words, pattern):
            return False
        # A long input holds any few words somewhere, so there they must also be in order.
        return (len(words) < 100 and bool(_telling(pattern))) or pattern.matches(text)


def _telling(pattern: Pattern) -> list[tuple[tuple[str, ...], ...]]:
    """The options of each slot that is more than grammar."""
    return [
        slot.options
        for slot in pattern.slots
        if slot.options[0][-1] in pattern.words and not is_function_word(slot.options[0][-1])
    ]


def _covers(words: frozenset[str], pattern: Pattern) -> bool:
    return all(any(option[-1] in words for option in options) for options in _telling(pattern))
