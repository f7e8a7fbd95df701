"""Lists what recurs: runs of words, then runs joined by gaps."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import END, START
from poncif.analysis.cliches.vocabulary import Role

Run = tuple[str, ...]

LONG_RUN = 9
"""From this many tokens, three texts are enough: they are near copies."""
_FEWEST_COPIES = 3
_LONGEST_RUN = 40
_BEAM = 120
_MOST_GAPS = 3
_GAP_COST = 1.0
_ENOUGH_RARITY = 30.0
_JOIN_SURPRISE = 5.0
_TIGHT_REACH = 2


class Shape(NamedTuple):
    runs: tuple[Run, ...]
    ends: int
    """The last position of each match."""
    starts: int
    """Where its first run occurs."""
    support: int
    rarity: float
    reaches: tuple[float, ...] = ()
    """For each gap, how many places the next run could have stood in."""

    @property
    def weight(self) -> float:
        """Breadth counts for more than length, so that a template outranks its variants."""
        return self.support * math.sqrt(min(self.rarity, _ENOUGH_RARITY) + self.rarity / 100)

    @property
    def tokens(self) -> list[str]:
        return [token for run in self.runs for token in run]

    @property
    def slots(self) -> list[Slot]:
        return [
            Slot(((token,),), after_gap=index > 0 and place == 0)
            for index, run in enumerate(self.runs)
            for place, token in enumerate(run)
        ]


def find_shapes(sample: Sample) -> list[Shape]:
    shapes = _runs(sample)
    parts = _best([shape for shape in shapes if shape.support >= sample.support])
    followers = [part for part in parts if part.runs[0][0] != START]
    growing = parts
    for _ in range(_MOST_GAPS):
        growing = _best([new for shape in growing for new in _joins(shape, followers, sample)])
        shapes += growing
    return shapes


def surprise(hits: int, trials: float, chance: float) -> float:
    """About -ln of the probability of so many hits; 0 if they are no more than expected."""
    share = min(hits / trials, 1.0)
    if share <= chance:
        return 0.0
    missed = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0.0
    return trials * (share * math.log(share / max(chance, 1e-300)) + missed)


def _best(shapes: list[Shape]) -> list[Shape]:
    return sorted(shapes, key=lambda shape: -shape.weight)[:_BEAM]


def _runs(sample: Sample) -> list[Shape]:
    shapes: dict[Run, Shape] = {}
    role, rarity = sample.vocabulary.role, sample.vocabulary.rarity
    for repeat in _repeats(sample):
        for run in _trimmed(repeat):
            if run in shapes or all(role[token] is Role.BOUNDARY for token in run):
                continue
            ends = sample.corpus.mask(run[0])
            for token in run[1:]:
                ends = ends << 1 & sample.corpus.mask(token)
            information = sum(rarity[token] for token in run)
            shapes[run] = Shape((run,), ends, ends >> len(run) - 1, sample.count(ends), information)
    return list(shapes.values())


def _trimmed(run: Run) -> Iterator[Run]:
    """The run without the full stops at its edges, then as an opener if it is one."""
    start, stop = 0, len(run)
    while start < stop and run[start] in (START, "."):
        start += 1
    while start < stop and run[stop - 1] == ".":
        stop -= 1
    yield run[start:stop]
    if run[0] == START:
        yield run[:stop]


def _repeats(sample: Sample) -> Iterator[Run]:
    """The runs in enough texts that cannot be lengthened without losing an occurrence."""
    tokens, text_at = sample.corpus.tokens, sample.text_at
    fewest = max(_FEWEST_COPIES, sample.support // 2)
    pending = [(1, starts) for token, starts in sample.corpus.positions.items() if token != END]
    while pending:
        length, starts = pending.pop()
        support = len({text_at[at] for at in starts}) if len(starts) >= fewest else 0
        if support < fewest:
            continue
        if tokens[starts[0]] != START and len({tokens[at - 1] for at in starts}) == 1:
            continue
        following = defaultdict(list)
        for at in starts:
            following[tokens[at + length]].append(at)
        closed = len(following) > 1 or END in following or length == _LONGEST_RUN
        if closed and (support >= sample.support or length >= LONG_RUN):
            yield tuple(tokens[starts[0] : starts[0] + length])
        if length < _LONGEST_RUN:
            pending += ((length + 1, group) for token, group in following.items() if token != END)


def _joins(shape: Shape, followers: list[Shape], sample: Sample) -> Iterator[Shape]:
    """`shape`, a gap, and each run that follows it far more often than chance would have it."""
    after = shape.ends << 1
    reachable = sample.corpus.across_gap(after)
    reach = reachable.bit_count() / shape.support
    for part in followers:
        hits = reachable & part.starts
        if hits.bit_count() < sample.support:
            continue
        support = sample.count(hits)
        if support < max(sample.support, 0.4 * min(shape.support, part.support)):
            continue
        if sample.count(hits & after) > 0.85 * support:
            continue  # a plain run says it better
        tight = sample.count(hits & (after | after << 1 | after << 2)) >= 0.85 * support
        places = min(reach, _TIGHT_REACH) if tight else reach
        rate = part.starts.bit_count() / len(sample.corpus.tokens)
        chance = 1 - (1 - rate) ** places
        beats_chance = support >= shape.support * min(2 * chance, 0.9)
        if beats_chance and surprise(support, shape.support, chance) >= _JOIN_SURPRISE:
            yield Shape(
                shape.runs + part.runs,
                hits << len(part.runs[0]) - 1,
                shape.starts,
                support,
                shape.rarity + part.rarity - _GAP_COST,
                (*shape.reaches, places),
            )
