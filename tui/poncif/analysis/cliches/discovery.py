"""From a run's texts to a short ranked list of clichés."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.evidence import is_habit
from poncif.analysis.cliches.excuses import Excuses
from poncif.analysis.cliches.pattern import GAP, Pattern, members_of
from poncif.analysis.cliches.pivots import find_pivot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import LONG_RUN, find_shapes
from poncif.analysis.cliches.tokens import END, START, is_word
from poncif.analysis.cliches.wording import Wording
from poncif.errors import PoncifError

Kind = Literal["phrase", "opener", "ending", "template", "punctuation", "duplicate", "value"]

_PIVOT_RARITY = 7.0
_FRAGMENT_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class Finding:
    pattern: str
    kind: Kind
    members: tuple[int, ...]
    """The indexes of all the texts that match the pattern."""
    score: float
    """The share of texts, weighted by how specific the pattern is."""


@dataclass(frozen=True, slots=True)
class Cliche:
    pattern: str
    ids: tuple[object, ...]


class Candidate(NamedTuple):
    slots: Sequence[Slot]
    ends: int
    weight: float


def find_cliches(texts: Iterable[str], ids: Iterable[object] | None = None) -> list[Cliche]:
    """The clichés of `texts`, best first, each with the ids (or indexes) of the texts using it."""
    texts = list(texts)
    names = list(range(len(texts)) if ids is None else ids)
    if len(names) != len(texts):
        raise PoncifError(
            f"There are {len(texts)} texts but {len(names)} ids.", hint="Give one id for each text."
        )
    return [
        Cliche(finding.pattern, tuple(names[index] for index in finding.members))
        for finding in discover(texts)
    ]


def discover(
    texts: Sequence[str],
    *,
    inputs: Sequence[str] | None = None,
    prompt: str = "",
    dismissed: Iterable[Pattern] = (),
    limit: int = 10,
) -> list[Finding]:
    sample = Sample(texts)
    if sample.size < 3:
        return []
    excuses = Excuses([inputs[index] for index in sample.indexes] if inputs else (), prompt)
    chosen = list(islice(_distinct(sample, excuses, list(dismissed)), limit))
    members = members_of([pattern for pattern, _, _ in chosen], texts)
    return [
        Finding(pattern.text, kind, tuple(found), weight / sample.size)
        for (pattern, kind, weight), found in zip(chosen, members, strict=True)
    ]


def _candidates(sample: Sample) -> Iterator[Candidate]:
    for shape in find_shapes(sample):
        if is_habit(shape, sample):
            yield Candidate(shape.slots, shape.ends, shape.weight)
    if pivot := find_pivot(sample):
        ends = sum(sample.corpus.mask(verb) for (verb,) in pivot.options)
        yield Candidate([pivot], ends, sample.count(ends) * math.sqrt(_PIVOT_RARITY))


def _distinct(
    sample: Sample, excuses: Excuses, dismissed: list[Pattern]
) -> Iterator[tuple[Pattern, Kind, float]]:
    wording = Wording(sample)
    taken = 0
    for pattern in dismissed:
        taken |= sample.words_in(sample.literal.occurrences(pattern.slots))
    for slots, ends, weight in sorted(_candidates(sample), key=lambda found: -found.weight):
        members = sample.texts_of(ends)
        if excuses.is_within_cases(members):
            continue
        matches = sample.corpus.occurrences(slots)
        words = sample.words_in(matches)
        if sample.count(words & taken) >= _FRAGMENT_SHARE * len(members):
            continue
        pattern = Pattern.parse(wording.write(slots, matches))
        if excuses.is_echo(pattern, members):
            continue
        taken |= words
        if not excuses.is_demanded(pattern) and not any(map(pattern.resembles, dismissed)):
            yield pattern, "phrase", weight
