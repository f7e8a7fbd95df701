"""Lists the wording that recurs, by growing each word into phrases and templates."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import Match, Sample
from poncif.analysis.cliches.tokens import END, SENTENCE_ENDS
from poncif.analysis.cliches.vocabulary import ARTICLES, PLAIN, Role

_MOST_TOKENS = 16
_MOST_GAPS = 3
_NARROW, _WIDE = 3, 14
_FOLLOWS = 0.4
"""What comes after a gap does so in this share of the texts, at least."""
_JOIN_SURPRISE = 4.0
_NEARLY_ALL = 0.85
_MOST_JOINS, _MOST_ALIKE = 5, 5
_MOST_SHAPES = 12_000


class Shape(NamedTuple):
    tokens: tuple[str, ...]
    roles: tuple[Role, ...]
    gaps: tuple[int, ...]
    """The indexes of the tokens that come after a gap."""
    opens: bool
    """Only its uses at the start of a sentence count."""
    matches: list[Match]
    support: int
    """How many texts hold it."""

    def width_before(self, index: int) -> int:
        """How far that token stands from the one before it, in nearly all matches."""
        widths = sorted(match[index] - match[index - 1] for match in self.matches)
        return widths[int(0.8 * (len(widths) - 1))]

    @property
    def slots(self) -> list[Slot]:
        return [
            Slot(((token,),), at in self.gaps, self.opens and at == 0)
            for at, token in enumerate(self.tokens)
        ]


def surprise(hits: float, trials: float, chance: float) -> float:
    """About -ln of the probability of so many hits; 0 if they are no more than expected."""
    share = min(hits / trials, 1.0)
    if share <= chance:
        return 0.0
    missed = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0.0
    return trials * (share * math.log(share / chance) + missed)


def find_shapes(sample: Sample, support: int, words: Sequence[str] = ()) -> list[Shape]:
    """The shapes that `support` texts hold; only those that start with one of `words`, if given."""
    growth = _Growth(sample, support)
    pending = deque(growth.seeds(words or list(sample.corpus.positions)))
    shapes: list[Shape] = []
    # Texts that are much alike have dozens of templates that end in the same places.
    alike: Counter[tuple[int, ...]] = Counter()
    while pending and len(shapes) < _MOST_SHAPES:
        shape = pending.popleft()
        if shape.gaps:
            ends = tuple(match[-1] for match in shape.matches)
            alike[ends] += 1
            if alike[ends] > _MOST_ALIKE:
                continue
        shapes.append(shape)
        if len(shape.tokens) < _MOST_TOKENS and (words or not growth.is_a_tail(shape)):
            longer = list(growth.continued(shape))
            pending += longer
            if all(len(other.matches) < len(shape.matches) for other in longer):
                pending += growth.joined(shape)
    return shapes


class _Growth:
    def __init__(self, sample: Sample, support: int) -> None:
        self._sample, self._support = sample, support
        self._tokens = tokens = sample.corpus.tokens
        self._reach = [0] * len(tokens)
        """For each position, the last that a gap from there can lead to."""
        reach = len(tokens) - 1
        for at in reversed(range(len(tokens))):
            if tokens[at] == END or tokens[at] in SENTENCE_ENDS:
                reach = at if tokens[at] == END else at + 1
            self._reach[at] = reach

    def seeds(self, words: Sequence[str]) -> Iterator[Shape]:
        sample = self._sample
        for token in dict.fromkeys(words):
            positions = sample.corpus.positions.get(token, [])
            if len(positions) < self._support or sample.roles[positions[0]] is Role.BOUNDARY:
                continue
            matches: list[Match] = [(at,) for at in positions]
            yield from self._shape((token,), (), False, matches)
            if not Role.MARK < sample.roles[positions[0]] < Role.CONTENT:
                continue
            opening = [match for match in matches if match[0] in sample.sentence_starts]
            if len(opening) < 0.8 * len(matches):
                yield from self._shape((token,), (), True, opening)

    def is_a_tail(self, shape: Shape) -> bool:
        """Whether one word always comes before it: the shape that starts there says more."""
        tokens, first = self._tokens, shape.matches[0][0] - 1
        if self._sample.roles[first] <= Role.MARK:
            return False
        return all(tokens[match[0] - 1] == tokens[first] for match in shape.matches)

    def continued(self, shape: Shape) -> Iterator[Shape]:
        following = defaultdict(list)
        for match in shape.matches:
            following[self._tokens[match[-1] + 1]].append(match)
        for token, group in following.items():
            if len(group) >= self._support and self._is_wording(token):
                matches = [(*match, match[-1] + 1) for match in group]
                yield from self._shape((*shape.tokens, token), shape.gaps, shape.opens, matches)

    def joined(self, shape: Shape) -> list[Shape]:
        """The shape, a gap, and each word that follows it far more than the run's others do."""
        roles = shape.roles
        is_slight = len(roles) < 3 and all(role in (*PLAIN, Role.MARK) for role in roles)
        is_everywhere = len(shape.matches) > 2 * self._sample.size
        if len(shape.gaps) == _MOST_GAPS or (is_slight and is_everywhere):
            return []
        is_article = len(roles) == 1 and roles[0] in ARTICLES
        widest = self._windows(shape, _NARROW if is_article else _WIDE)
        least = max(self._support, _FOLLOWS * shape.support)
        counts = Counter(chain.from_iterable(widest))
        if max(counts.values(), default=0) < least:
            return []
        searched = [(widest, counts)]
        if not is_article:
            narrow = [window[:_NARROW] for window in widest]
            searched.insert(0, (narrow, Counter(chain.from_iterable(narrow))))
        best: dict[str, tuple[float, Shape]] = {}
        for windows, counts in searched:
            for strength, joined in self._joins(shape, windows, counts, least):
                rival = best.get(joined.tokens[-1])
                if rival is None or joined.support > rival[1].support:
                    best[joined.tokens[-1]] = (strength, joined)
        ranked = sorted(best.values(), key=lambda entry: -entry[0])
        return [joined for _, joined in ranked[:_MOST_JOINS]]

    def _windows(self, shape: Shape, width: int) -> list[list[str]]:
        """For each match, the tokens that a gap after it can lead to."""
        tokens, reach = self._tokens, self._reach
        gaps = [match[-1] + 1 for match in shape.matches]
        return [
            tokens[at + 1 : (reach[at] if reach[at] < at + width else at + width) + 1]
            for at in gaps
        ]

    def _joins(
        self, shape: Shape, windows: list[list[str]], counts: Counter[str], least: float
    ) -> Iterator[tuple[float, Shape]]:
        tokens = self._tokens
        places = counts.total() / len(windows)
        for token, count in counts.items():
            if count < least or not self._is_wording(token):
                continue
            elsewhere = (len(self._sample.corpus.positions[token]) - count) / len(tokens)
            rate = max(elsewhere, self._sample.vocabulary.ordinary[token], 1 / len(tokens))
            chance = 1 - (1 - rate) ** places
            if surprise(count, len(windows), chance) < _JOIN_SURPRISE:
                continue
            matches = [
                (*match, match[-1] + 2 + window.index(token))
                for match, window in zip(shape.matches, windows, strict=True)
                if token in window
            ]
            strength = surprise(len(matches), len(windows), chance)
            if strength >= _JOIN_SURPRISE and (matches := self._led_in(matches)):
                words = tuple(tokens[at] for at in matches[0])
                gaps = (*shape.gaps, len(shape.tokens))
                for joined in self._shape(words, gaps, shape.opens, matches):
                    yield strength, joined

    def _led_in(self, matches: list[Match]) -> list[Match]:
        """Adds the words that nearly always end the new gap. Nothing, if they are all of it."""
        cut = len(matches[0]) - 1
        while True:
            last = [self._tokens[match[cut] - 1] for match in matches]
            [(token, count)] = Counter(last).most_common(1)
            if count < _NEARLY_ALL * len(matches) or not self._is_wording(token):
                return matches
            matches = [
                (*match[:cut], match[cut] - 1, *match[cut:])
                for match, before in zip(matches, last, strict=True)
                if before == token and match[cut] - 1 > match[cut - 1]
            ]
            if 2 * sum(match[cut] - match[cut - 1] > 1 for match in matches) <= count:
                return []

    def _is_wording(self, token: str) -> bool:
        return self._sample.vocabulary.role[token] is not Role.BOUNDARY

    def _shape(
        self, tokens: tuple[str, ...], gaps: tuple[int, ...], opens: bool, matches: list[Match]
    ) -> Iterator[Shape]:
        if (support := len(self._sample.holders(matches))) >= self._support:
            roles = tuple(self._sample.roles[at] for at in matches[0])
            yield Shape(tokens, roles, gaps, opens, matches, support)
