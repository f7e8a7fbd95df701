"""The part of a run that is searched: all of a small one, a fixed random share of a large one."""

import math
import random
from collections.abc import Iterable, Sequence

from poncif.analysis.cliches.corpus import Corpus, Slot, positions_of
from poncif.analysis.cliches.layouts import prose_of
from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.cliches.vocabulary import Vocabulary

Match = tuple[int, ...]
"""The positions of a pattern's tokens in one place where it is used."""

FEWEST_TEXTS = 3
_MOST_CHARACTERS = 320_000
_MOST_TEXTS = 300
_LONGEST_TEXT = 8_000


class Sample:
    def __init__(self, texts: Sequence[str]) -> None:
        self.indexes = _choose(texts)
        """Where each sampled text stands in the run."""
        self.written = [_clipped(texts[index]) for index in self.indexes]
        """The texts as they were given; `texts` has their prose alone."""
        self.texts = [prose_of(text) for text in self.written]
        self.size = len(self.texts)
        self.tokenised = [tokenise(text) for text in self.texts]
        lengths = sorted(map(len, self.tokenised))
        self.length = max(1, sum(lengths))
        """In tokens, all texts together."""
        self._typical = [lengths[at * self.size // 10] + 1 for at in range(1, 10, 2) if lengths]
        self.vocabulary = vocabulary = Vocabulary(self.tokenised, self.texts)
        self.literal = Corpus(self.tokenised)
        self.corpus = Corpus([vocabulary.family[at] for at in text] for text in self.tokenised)
        """The same positions as `literal`, with the forms of one word made equal."""
        self.roles = [vocabulary.role[token] for token in self.corpus.tokens]
        self.text_at = [at for at, text in enumerate(self.tokenised) for _ in range(len(text) + 2)]
        self.sentence_starts = frozenset(positions_of(self.corpus.sentence_starts))
        few = FEWEST_TEXTS if self.size < 15 else 4
        self.support = max(few, min(round(0.13 * self.size), math.ceil(3 + 0.3 * self.size**0.5)))
        """How many texts make a habit."""

    def share_holding(self, rate: float) -> float:
        """The share of the texts that would hold a thing, given its rate for each token."""
        return sum(1 - math.exp(-rate * length) for length in self._typical) / len(self._typical)

    def matches(self, slots: Sequence[Slot], *, literally: bool = False) -> list[Match]:
        """The slots hold families of words, or with `literally` their very forms."""
        found = (self.literal if literally else self.corpus).occurrences(slots)
        return [tuple(at for slot in match for at in slot) for match in found]

    def holders(self, matches: Iterable[Match]) -> set[int]:
        """The texts that these matches are in."""
        text_at = self.text_at
        return {text_at[match[0]] for match in matches}


def _choose(texts: Sequence[str]) -> list[int]:
    filled = [index for index, text in enumerate(texts) if text and not text.isspace()]
    chosen = []
    characters = 0
    for index in random.Random(0).sample(filled, min(len(filled), _MOST_TEXTS)):
        chosen.append(index)
        characters += min(len(texts[index]), _LONGEST_TEXT)
        if characters >= _MOST_CHARACTERS:
            break
    return sorted(chosen)


def _clipped(text: str) -> str:
    """A long text's opening and ending, where habits gather."""
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[: _LONGEST_TEXT * 2 // 3]}\n{text[-_LONGEST_TEXT // 3 :]}"
