"""Texts laid end to end, with each set of positions held as the bits of one integer.

Following a word or crossing a gap is then a few integer operations over all the texts at once,
and nothing ever backtracks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from poncif.analysis.cliches.tokens import EMOJI, END, SENTENCE_ENDS, START, is_emoji

_OPENING_MARKS = '¿¡"*#•'


class Slot(NamedTuple):
    """One step of a pattern: any of `options`, each a run of tokens."""

    options: tuple[tuple[str, ...], ...]
    after_gap: bool = False
    opens: bool = False
    """It must be the first word of a sentence."""


class Corpus:
    def __init__(self, texts: Iterable[Sequence[str]], only: set[str] | None = None) -> None:
        """Naming the `only` tokens that will be looked for saves listing where the others are."""
        self.tokens: list[str] = []
        for text in texts:
            self.tokens += (START, *text, END)
        self.positions: dict[str, list[int]] = defaultdict(list)
        placed: Iterable[tuple[int, str]] = enumerate(self.tokens)
        if only is not None and EMOJI not in only:
            listed = {*only, START, END, *SENTENCE_ENDS, *_OPENING_MARKS}
            placed = compress(placed, map(listed.__contains__, self.tokens))
        for position, token in placed:
            self.positions[token].append(position)
        self.everywhere = (1 << len(self.tokens)) - 1
        self._masks: dict[str, int] = {}
        self._ends = self.mask(END)
        self._inside = self.everywhere ^ self._ends
        self._stops = sum(map(self.mask, SENTENCE_ENDS))
        self._passable = self._inside ^ self._stops
        starts = (self._stops | self.mask(START)) << 1
        openers = sum(map(self.mask, _OPENING_MARKS))
        self.sentence_starts = starts | ((starts & openers) + openers) ^ openers

    def mask(self, token: str) -> int:
        if token not in self._masks:
            same = filter(is_emoji, self.positions) if token == EMOJI else ()
            places = [at for one in (token, *same) for at in self.positions.get(one, ())]
            self._masks[token] = mask_of(places)
        return self._masks[token]

    def across_gap(self, cursors: int) -> int:
        """Where a gap can lead: along its sentence, and up to the first word of the next."""
        # The carry of the addition runs along the sentence and stops at its end.
        reached = (((cursors & self._passable) + self._passable) ^ self._passable) | cursors
        return reached | (reached & self._stops) << 1

    def trail(self, slots: Sequence[Slot]) -> Iterator[int]:
        """For each slot, the positions just after it in a match of the pattern up to there."""
        cursors = self.everywhere
        for slot in slots:
            if slot.after_gap:
                cursors = self.across_gap(cursors)
            if slot.opens:
                cursors &= self.sentence_starts
            before, cursors = cursors, 0
            for option in slot.options:
                moved = before
                for token in option:
                    moved = (moved & self.mask(token)) << 1
                cursors |= moved
            yield cursors

    def members(self, slots: Sequence[Slot]) -> list[int]:
        """The indexes of the texts that match."""
        *_, after = self.trail(slots)
        hits = after >> 1
        # The carry of the addition runs from each hit to the end of its text.
        found = (((hits & self._inside) + self._inside) | hits) & self._ends
        bits = f"{found:0{len(self.tokens)}b}"[::-1]
        return [index for index, end in enumerate(self.positions[END]) if bits[end] == "1"]

    def occurrences(self, slots: Sequence[Slot]) -> list[list[range]]:
        """The tightest matches that do not overlap, each as the positions of its slots."""
        trail = [f"{cursors:b}"[::-1] for cursors in self.trail(slots)]
        found: list[list[range]] = []
        free = 0
        end = trail[-1].find("1")
        while end >= 0:
            match = self._walk_back(slots, trail, end)
            if match[0].start >= free:
                found.append(match)
                free = end
            end = trail[-1].find("1", end + (1 if free == end else len(slots)))
        return found

    def _walk_back(self, slots: Sequence[Slot], trail: list[str], end: int) -> list[range]:
        match = []
        for index in reversed(range(len(slots))):
            slot = slots[index]
            if len(slot.options) == 1 and not slot.after_gap:
                start = previous = end - len(slot.options[0])
            else:
                starts = [
                    end - len(option)
                    for option in slot.options
                    if len(slot.options) == 1
                    or tuple(self.tokens[end - len(option) : end]) == option
                ]
                start = previous = min(starts)
                if index:
                    before = trail[index - 1]
                    previous, start = max((before.rfind("1", 0, at + 1), at) for at in starts)
            match.append(range(start, end))
            end = previous
        return match[::-1]


def mask_of(positions: Sequence[int]) -> int:
    bits = bytearray(max(positions, default=0) // 8 + 1)
    for position in positions:
        bits[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(bits, "little")


def positions_of(mask: int) -> Iterator[int]:
    bits = f"{mask:b}"[::-1]
    position = bits.find("1")
    while position >= 0:
        yield position
        position = bits.find("1", position + 1)
