"""The part of a run that is searched: all of a small one, a fixed random share of a large one."""

import copy
import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from poncif.analysis.cliches.corpus import Corpus, mask_of, positions_of
from poncif.analysis.cliches.tokens import END, SENTENCE_ENDS, START, is_word, tokenise
from poncif.analysis.cliches.vocabulary import PAUSES, Role, Vocabulary

_MOST_CHARACTERS = 120_000
_MOST_TEXTS = 1_000
_FEWEST_TEXTS = 30
_MOST_NEIGHBOURS = 24


class Sample:
    def __init__(self, texts: Sequence[str]) -> None:
        self.indexes = _choose(texts)
        """Where each sampled text stands in the run."""
        self.texts = [_clipped(texts[index], len(self.indexes)) for index in self.indexes]
        self.size = len(self.texts)
        self.tokenised = [tokenise(text) for text in self.texts]
        self.vocabulary = Vocabulary(self.tokenised, self.texts)
        self.literal = Corpus(self.tokenised)
        self.text_at = [at for at, text in enumerate(self.tokenised) for _ in range(len(text) + 2)]
        few = 3 if self.size < 15 else 4
        self.support = max(few, min(round(0.13 * self.size), math.ceil(3 + 0.3 * self.size**0.5)))
        """How many texts make a habit."""
        family = self.vocabulary.family
        self._lay_out([[family[token] for token in text] for text in self.tokenised])

    def _lay_out(self, texts: list[list[str]]) -> None:
        self.corpus = corpus = Corpus(texts)
        """The same positions as `literal`, with the forms of one word made equal."""
        roles = [self.vocabulary.role[token] for token in corpus.tokens]
        self.sentence_ends = sum(map(corpus.mask, (*SENTENCE_ENDS, END)))
        self.sentence_starts = (self.sentence_ends | corpus.mask(START)) << 1
        self.sentence_starts &= ~self.sentence_ends & ~corpus.mask(START)
        self.sentence_starts |= (self.sentence_starts & self._opening_marks()) << 1
        self.pauses = mask_of([at for at, role in enumerate(roles) if role in PAUSES])
        self.content = mask_of([at for at, role in enumerate(roles) if role is Role.CONTENT])
        self.determiners = mask_of([at for at, role in enumerate(roles) if role is Role.DETERMINER])
        self.links = mask_of([at for at, role in enumerate(roles) if role is Role.LINK])

    def mask_of_any(self, words: str) -> int:
        """The positions of these words, which spaces part, in the very forms given."""
        return sum(map(self.literal.mask, words.split()))

    def _opening_marks(self) -> int:
        return sum(map(self.corpus.mask, '¿¡"*#'))

    def without(self, hits: int) -> "Sample":
        """The same sample, with a full stop in each of these positions."""
        tokens = self.corpus.tokens.copy()
        for position in positions_of(hits):
            tokens[position] = "."
        edges = zip(self.corpus.positions[START], self.corpus.positions[END], strict=True)
        blanked = copy.copy(self)
        blanked._lay_out([tokens[start + 1 : end] for start, end in edges])
        return blanked

    def count(self, hits: int) -> int:
        """How many texts hold any of these positions."""
        return self.corpus.owners(hits).bit_count()

    def tokens_at(self, hits: int) -> Counter[str]:
        """What stands in the first few of these positions."""
        positions = islice(positions_of(hits & self.corpus.everywhere), _MOST_NEIGHBOURS)
        return Counter(self.corpus.tokens[at] for at in positions)

    def words_in(self, matches: list[list[range]]) -> int:
        """The positions that the matches' words take up; their marks, if they have no word."""
        tokens = self.literal.tokens
        positions = [position for match in matches for slot in match for position in slot]
        words = [at for at in positions if is_word(tokens[at])]
        return mask_of(words or [at for at in positions if tokens[at] not in (START, END)])


def _choose(texts: Sequence[str]) -> list[int]:
    filled = [index for index, text in enumerate(texts) if text and not text.isspace()]
    chosen = []
    characters = 0
    for index in random.Random(0).sample(filled, min(len(filled), _MOST_TEXTS)):
        chosen.append(index)
        characters += min(len(texts[index]), _MOST_CHARACTERS // _FEWEST_TEXTS)
        if characters >= _MOST_CHARACTERS:
            break
    return sorted(chosen)


def _clipped(text: str, among: int) -> str:
    """A long text's opening and ending, where habits gather."""
    room = _MOST_CHARACTERS // max(10, min(among, _FEWEST_TEXTS))
    if len(text) <= room:
        return text
    return f"{text[: room * 2 // 3]}\n{text[-room // 3 :]}"
