"""Lists what recurs: runs of words, then runs joined by gaps."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import END, START
from poncif.analysis.cliches.vocabulary import PLAIN, Role

Run = tuple[str, ...]

LONG_RUN = 9
"""From this many tokens, three texts are enough."""
TIGHT = 2
"""A gap of at most this many tokens is a slot in a phrase."""
_FEWEST_COPIES = 3
_OWN_PHRASE, _LONGEST_RUN = 4, 30
_PHRASES, _LONE_WORDS, _TEMPLATES = 70, 20, 20
_MOST_GAPS, _MOST_ALIKE = 3, 3
_WIDTHS = (1, 2, 4, 8)
_ANY_WIDTH = 16
_LEAST_GAIN, _CLEAR_GAIN = 0.2, 1.0
_NO_NEWS, _ENOUGH_RARITY = 1.5, 24.0
_JOIN_SURPRISE = 5.0


class Gap(NamedTuple):
    width: int
    """Nearly all matches have at most this many tokens in it."""
    places: float
    """How many places a text offers to the run that follows."""


class Shape(NamedTuple):
    runs: tuple[Run, ...]
    ends: int
    """The last position of each match."""
    support: int
    rarity: float
    weight: float
    gaps: tuple[Gap, ...] = ()

    @property
    def tokens(self) -> list[str]:
        return [token for run in self.runs for token in run]

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.runs)


class _Follower(NamedTuple):
    starts: int
    shape: Shape
    widest_gap: int
    most: float
    """Most of its texts."""


def slots_of(runs: Sequence[Run]) -> list[Slot]:
    return [slot for index, run in enumerate(runs) for slot in _slots_of(run, index > 0)]


@lru_cache(maxsize=1024)
def _slots_of(run: Run, after_gap: bool) -> tuple[Slot, ...]:
    return tuple(Slot(((token,),), after_gap and at == 0) for at, token in enumerate(run))


def weigh(support: int, rarity: float) -> float:
    """Breadth counts for more than length, so that a template outranks its variants."""
    telling = min(rarity, _ENOUGH_RARITY) + rarity / 100 - _NO_NEWS
    return support * math.pow(max(telling, 0.1), 0.55)


def surprise(hits: float, trials: float, chance: float) -> float:
    """About -ln of the probability of so many hits; 0 if they are no more than expected."""
    share = min(hits / trials, 1.0)
    if share <= chance:
        return 0.0
    missed = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0.0
    return trials * (share * math.log(share / max(chance, 1e-300)) + missed)


def find_shapes(sample: Sample) -> list[Shape]:
    shapes = _runs(sample)
    lone: list[Shape] = []
    phrases: list[Shape] = []
    for shape in shapes:
        if shape.support >= sample.support:
            is_lone = len(shape.runs[0]) == 1 and shape.ends & sample.content
            (lone if is_lone else phrases).append(shape)
    growing = _best(phrases, _PHRASES) + _best(lone, _LONE_WORDS)
    followers = [
        _follower(part, sample)
        for part in growing
        if part.runs[0][0] != START and not _is_article(part, sample)
    ]
    for _ in range(_MOST_GAPS):
        joined = _distinct(new for shape in growing for new in _joins(shape, followers, sample))
        shapes += joined
        growing = _best(joined, _TEMPLATES)
    return shapes


def _follower(part: Shape, sample: Sample) -> _Follower:
    starts = part.ends >> len(part.runs[0]) - 1
    return _Follower(starts, part, _widest_gap(part, sample), _most_of(part, sample))


def _most_of(shape: Shape, sample: Sample) -> float:
    return max(sample.support, 0.6 * shape.support)


def _is_article(shape: Shape, sample: Sample) -> bool:
    words = [token for token in shape.tokens if token != START]
    return len(words) == 1 and sample.vocabulary.is_article(words[0])


def _best(shapes: list[Shape], count: int) -> list[Shape]:
    return sorted(shapes, key=lambda shape: -shape.weight)[:count]


def _distinct(shapes: Iterable[Shape]) -> list[Shape]:
    """The best few of the shapes that end in the same places: a dense text has dozens."""
    alike = defaultdict(list)
    for shape in shapes:
        alike[shape.ends].append(shape)
    return [shape for group in alike.values() for shape in _best(group, _MOST_ALIKE)]


def _runs(sample: Sample) -> list[Shape]:
    shapes: dict[Run, Shape] = {}
    for repeat in _repeats(sample):
        for run in _trimmed(repeat, sample):
            if run not in shapes:
                ends = sample.corpus.ends_of(run)
                support = sample.count(ends)
                rarity = sample.vocabulary.rarity_of(run)
                shapes[run] = Shape((run,), ends, support, rarity, weigh(support, rarity))
    return [shape for shape in shapes.values() if shape.rarity]


def _trimmed(run: Run, sample: Sample) -> Iterator[Run]:
    """The run without stray ends of the sentences around it, then as an opener if it is one."""
    role = sample.vocabulary.role
    start, stop = 0, len(run)
    if stop > 2 and run[-2] in (".", ",") and role[run[-1]] is Role.DETERMINER:
        stop -= 1
    if stop > 2 and run[stop - 2] == "." and role[run[stop - 1]] in PLAIN:
        stop -= 1
    while start < stop and run[start] in (START, "."):
        start += 1
    if stop - start > _OWN_PHRASE and run[start] in (",", ":"):
        start += 1
    while start < stop and run[stop - 1] == ".":
        stop -= 1
    if start < stop:
        yield run[start:stop]
        if run[0] == START:
            yield (START, *run[start:stop])


def _repeats(sample: Sample) -> Iterator[Run]:
    """The runs in enough texts that cannot be lengthened without losing an occurrence."""
    tokens, text_at = sample.corpus.tokens, sample.text_at
    fewest = max(_FEWEST_COPIES, sample.support // 2)
    pending = [
        (1, starts)
        for token, starts in sample.corpus.positions.items()
        if token != END and len(starts) >= fewest
    ]
    while pending:
        length, starts = pending.pop()
        support = len({text_at[at] for at in starts})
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
            pending += (
                (length + 1, group)
                for token, group in following.items()
                if token != END and len(group) >= fewest
            )


def _joins(shape: Shape, followers: list[_Follower], sample: Sample) -> Iterator[Shape]:
    """`shape`, a gap, and each run that follows it far more often than chance would have it."""
    after = shape.ends << 1
    reachable = sample.corpus.across_gap(after)
    windows = _windows(after, reachable, shape.support)
    owners, most_of_shape = sample.corpus.owners, _most_of(shape, sample)
    # An article only ever frames the one word after it: `a … year-old`.
    widest, touching = (1, 0.2) if _is_article(shape, sample) else (_ANY_WIDTH, 0.8)
    widest = min(widest, _widest_gap(shape, sample))
    for starts, part, part_widest, most_of_part in followers:
        if not (hits := reachable & starts):
            continue
        least = most_of_shape if most_of_shape < most_of_part else most_of_part
        if hits.bit_count() < least or (support := owners(hits).bit_count()) < least:
            continue
        if hits & after and owners(hits & after).bit_count() > touching * support:
            continue  # a plain run says it better
        for window, gap in windows:
            if gap.width > widest or gap.width > part_widest:
                break
            within = hits & window
            if within.bit_count() >= 0.8 * support and owners(within).bit_count() >= 0.8 * support:
                rate = starts.bit_count() / len(sample.corpus.tokens)
                if gain := _gain(shape, part, gap, support, rate):
                    rarity = max(shape.rarity, part.rarity) + gain
                    ends = hits << len(part.runs[0]) - 1
                    runs, gaps = shape.runs + part.runs, (*shape.gaps, gap)
                    yield Shape(runs, ends, support, rarity, weigh(support, rarity), gaps)
                break


def _gain(shape: Shape, part: Shape, gap: Gap, support: int, rate: float) -> float:
    """The rarity that the weaker side adds to the other; 0 if the two are not worth joining."""
    # A word that could stand anywhere in a wide gap says little, and is worth as little.
    gain = min(shape.rarity, part.rarity) - math.log(1 + gap.width)
    if gap.width > TIGHT or "," not in part.runs[0]:
        loses_texts = support < 0.75 * min(shape.support, part.support)
        if gain < (_CLEAR_GAIN if loses_texts else _LEAST_GAIN) or shape.runs == ((",",),):
            return 0.0
    chance = 1 - (1 - rate) ** gap.places
    if support < shape.support * min(2 * chance, 0.9):
        return 0.0
    is_habit = surprise(support, shape.support, chance) >= _JOIN_SURPRISE
    return max(gain, _LEAST_GAIN) if is_habit else 0.0


def _widest_gap(shape: Shape, sample: Sample) -> int:
    """A lone `is` or `it` turns up in any sentence, so it only counts close by."""
    token, vocabulary = shape.runs[0][0], sample.vocabulary
    lone = len(shape.runs) == len(shape.runs[0]) == 1 and token in vocabulary.common
    return TIGHT if lone and vocabulary.role[token] is Role.GRAMMAR else _ANY_WIDTH


def _windows(after: int, reachable: int, support: int) -> list[tuple[int, Gap]]:
    """The positions within each width of gap."""
    windows = []
    window = after
    for width in range(1, _WIDTHS[-1] + 1):
        window |= window << 1 & reachable
        if width in _WIDTHS:
            windows.append((window, Gap(width, max(1, window.bit_count() / support - 1))))
    return [*windows, (reachable, Gap(_ANY_WIDTH, reachable.bit_count() / support))]
