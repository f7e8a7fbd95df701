"""The part of a run that is searched: all of a small one, a fixed random share of a large one."""

import math
import random
from collections.abc import Sequence

from poncif.analysis.cliches.corpus import Corpus, mask_of, positions_of
from poncif.analysis.cliches.tokens import END, SENTENCE_ENDS, START, tokenise
from poncif.analysis.cliches.vocabulary import Vocabulary

_MOST_CHARACTERS = 120_000
_MOST_TEXTS = 1_000
_FEWEST_TEXTS = 30


class Sample:
    def __init__(self, texts: Sequence[str]) -> None:
        self.indexes = _choose(texts)
        """Where each sampled text stands in the run."""
        self.texts = [_clipped(texts[index], len(self.indexes)) for index in self.indexes]
        self.size = len(self.texts)
        tokenised = [tokenise(text) for text in self.texts]
        self.vocabulary = Vocabulary(tokenised)
        family = self.vocabulary.family
        self.literal = Corpus(tokenised)
        self.corpus = Corpus([family[token] for token in text] for text in tokenised)
        """The same positions as `literal`, with the forms of one word made equal."""
        self.text_at = [at for at, text in enumerate(tokenised) for _ in range(len(text) + 2)]
        stops = sum(map(self.corpus.mask, SENTENCE_ENDS))
        self.sentence_starts = (stops | self.corpus.mask(START)) << 1
        self.sentence_ends = stops | self.corpus.mask(END)
        self.support = max(4, math.ceil(min(0.13 * self.size, 3 + math.sqrt(self.size) * 0.6)))
        """How many texts make a habit."""

    def count(self, hits: int) -> int:
        """How many texts hold any of these positions."""
        return self.corpus.owners(hits).bit_count()

    def texts_of(self, hits: int) -> list[int]:
        return [self.text_at[end] for end in positions_of(self.corpus.owners(hits))]

    def words_in(self, matches: list[list[range]]) -> int:
        """The positions that the matches' words take up; their marks, if they have no word."""
        positions = [position for match in matches for slot in match for position in slot]
        words = [at for at in positions if self.corpus.tokens[at][0].isalnum()]
        return mask_of(words or [at for at in positions if self.corpus.tokens[at] != START])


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
    room = _MOST_CHARACTERS // min(among, _FEWEST_TEXTS)
    if len(text) <= room:
        return text
    return f"{text[: room * 2 // 3]}\n{text[-room // 3 :]}"
