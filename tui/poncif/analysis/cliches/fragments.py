"""Remembers the wording already reported, to tell a new cliché from a piece of a known one."""

from poncif.analysis.cliches.candidates import Candidate
from poncif.analysis.cliches.corpus import mask_of
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.vocabulary import PAUSES, PLAIN

Matches = list[list[range]]

_OWN_SHARE = 0.6
_SAME_TEXTS = 0.75
_BROADER = 1.4


class Claimed:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._words = self._marks = self._copies = self._broadest = 0
        self._holders: list[int] = []

    def add(self, matches: Matches, candidate: Candidate | None = None) -> None:
        """With no `candidate`, they are those of a dismissed pattern."""
        self._words |= self._sample.words_in(matches)
        positions = positions_in(matches)
        self._marks |= positions
        self._broadest = max(self._broadest, self._sample.count(positions))
        if candidate:
            self._holders.append(candidate.holders)
            self._copies |= candidate.holders if candidate.is_whole else 0

    def has_fragment(self, candidate: Candidate) -> bool:
        holders = candidate.holders
        count = holders.bit_count()
        # The same few texts again: the other half of a template, or more of one copy.
        for other in self._holders if 2 * count <= self._sample.size else ():
            if (holders & other).bit_count() >= _SAME_TEXTS * (holders | other).bit_count():
                return True
        if count < self._sample.support and any(not holders & ~other for other in self._holders):
            return True
        if (holders & self._copies).bit_count() >= _SAME_TEXTS * count:
            return True
        if not self._words or candidate.is_whole:
            return False
        least = _OWN_SHARE * count
        if count >= _BROADER * self._broadest and not self._rests_on_marks(candidate):
            # A long variant must not hide the habit that far more texts share.
            least = min(least, max(self._sample.support, count - self._broadest))
        if candidate.shape and self._sample.count(candidate.shape.ends & ~self._words) < least:
            return True
        avoid = self._words | self._marks if self._rests_on_marks(candidate) else self._words
        return self._sample.corpus.holders(candidate.slots, avoid=avoid).bit_count() < least

    def overlaps(self, matches: Matches) -> bool:
        """Whether the matches reuse known wording, or only wrap it in their gaps."""
        words = self._sample.words_in(matches)
        if (words & self._words).bit_count() >= _SAME_TEXTS * words.bit_count():
            return True
        spans = ((1 << match[-1].stop) - (1 << match[0].start) for match in matches)
        in_gaps = self._words & ~words
        return sum(bool(span & in_gaps) for span in spans) >= _OWN_SHARE * len(matches)

    def _rests_on_marks(self, candidate: Candidate) -> bool:
        """`… ? … it …` says nothing once its `?` is spoken for, but `… ? Because …` does."""
        if (shape := candidate.shape) is None:
            return False
        slight = (*PAUSES, *PLAIN) if shape.gaps else PAUSES
        return all(self._sample.vocabulary.role[token] in slight for token in shape.tokens)


def positions_in(matches: Matches) -> int:
    return mask_of([position for match in matches for slot in match for position in slot])
