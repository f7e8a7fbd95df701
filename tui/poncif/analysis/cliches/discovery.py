"""From a run's texts to a short ranked list of clichés."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from poncif.analysis.cliches.alternations import with_alternations
from poncif.analysis.cliches.candidates import Candidate, Kind, candidates, kind_of
from poncif.analysis.cliches.corpus import mask_of
from poncif.analysis.cliches.evidence import is_habit
from poncif.analysis.cliches.excuses import Excuses
from poncif.analysis.cliches.pattern import Pattern, members_of
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.vocabulary import PAUSES, PLAIN
from poncif.analysis.cliches.wording import Wording
from poncif.errors import PoncifError

_FEWEST_TEXTS = 3
_OWN_SHARE = 0.6
_SAME_TEXTS = 0.75
_MOST_WRITTEN = 60
_WHOLE = ("duplicate", "value")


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


def find_cliches(texts: Iterable[str], ids: Iterable[object] | None = None) -> list[Cliche]:
    """The clichés of `texts`, best first, each with the ids (or indexes) of the texts using it."""
    listed = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise PoncifError("The texts must be a list of strings.", hint="Give one for each answer.")
    names = list(range(len(listed)) if ids is None else ids)
    if len(names) != len(listed):
        raise PoncifError(
            f"There are {len(listed)} texts but {len(names)} ids.", hint="Give one for each text."
        )
    return [
        Cliche(finding.pattern, tuple(names[index] for index in finding.members))
        for finding in discover(listed)
    ]


def discover(
    texts: Sequence[str],
    *,
    inputs: Sequence[str] | None = None,
    prompt: str = "",
    dismissed: Iterable[Pattern] = (),
    limit: int = 10,
) -> list[Finding]:
    """`inputs` are what each text answers; with `prompt`, they tell what was asked for."""
    sample = Sample(texts)
    if sample.size < _FEWEST_TEXTS:
        return []
    excuses = Excuses([inputs[index] for index in sample.indexes] if inputs else (), prompt)
    unwanted = list(dismissed)
    search = _Search(sample, excuses, unwanted)
    found = search.findings(limit)
    if search.demanded:
        # A demanded greeting would otherwise hide the cliché that always follows it.
        found = _Search(sample.without(search.demanded), excuses, unwanted).findings(limit)
    if sample.texts == list(texts):
        return found
    members = members_of([Pattern.parse(finding.pattern) for finding in found], texts)
    return [
        replace(finding, members=tuple(indexes))
        for finding, indexes in zip(found, members, strict=True)
        if len(indexes) >= _FEWEST_TEXTS
    ]


class _Search:
    """Goes down the candidates, best first, and passes over the fragments of those it has kept."""

    def __init__(self, sample: Sample, excuses: Excuses, dismissed: list[Pattern]) -> None:
        self._sample, self._excuses, self._dismissed = sample, excuses, dismissed
        self._wording = Wording(sample)
        self._taken = self._marks = self._copies = 0
        self._holders: list[int] = []
        self.demanded = 0
        """The positions of wording that the prompt asks for."""
        for pattern in dismissed:
            self._take(sample.literal.occurrences(pattern.slots))

    def findings(self, limit: int) -> list[Finding]:
        found: list[Finding] = []
        for _, candidate in zip(range(_MOST_WRITTEN), self._fresh(), strict=False):
            if finding := self._written(candidate):
                found.append(finding)
            if len(found) == limit:
                break
        return found

    def _fresh(self) -> Iterator[Candidate]:
        sample = self._sample
        for candidate in candidates(sample):
            if self._is_fragment(candidate):
                continue
            if candidate.shape is None or is_habit(candidate.shape, sample):
                yield candidate

    def _is_fragment(self, candidate: Candidate) -> bool:
        holders = candidate.holders
        count = holders.bit_count()
        # The same few texts again: the other half of a template, or more of one copy.
        for other in self._holders if 2 * count <= self._sample.size else ():
            if (holders & other).bit_count() >= _SAME_TEXTS * (holders | other).bit_count():
                return True
        if (holders & self._copies).bit_count() >= _SAME_TEXTS * count:
            return True
        if not self._taken or candidate.kind in _WHOLE:
            return False
        avoid = self._taken | self._marks if self._rests_on_marks(candidate) else self._taken
        free = self._sample.corpus.holders(candidate.slots, avoid=avoid)
        return free.bit_count() < _OWN_SHARE * count

    def _rests_on_marks(self, candidate: Candidate) -> bool:
        """`… ? … it …` says nothing once its `?` is spoken for, but `… ? Because …` does."""
        if (shape := candidate.shape) is None:
            return False
        slight = (*PAUSES, *PLAIN) if shape.gaps else PAUSES
        return all(self._sample.vocabulary.role[token] in slight for token in shape.tokens)

    def _written(self, candidate: Candidate) -> Finding | None:
        sample, excuses = self._sample, self._excuses
        slots = with_alternations(candidate.slots, sample) if candidate.shape else candidate.slots
        matches = sample.corpus.occurrences(slots)
        pattern = Pattern.try_parse(self._wording.write(slots, matches))
        members = sample.literal.members(pattern.slots) if pattern else []
        if pattern is None or len(members) < max(_FEWEST_TEXTS, candidate.holders.bit_count() / 2):
            return None
        is_value = candidate.kind == "value"
        if excuses.is_within_cases(members) or excuses.is_echo(pattern, members, is_value=is_value):
            return None
        words = sample.words_in(matches)
        if (words & self._taken).bit_count() >= _SAME_TEXTS * words.bit_count():
            return None
        self._take(matches)
        self._holders.append(candidate.holders)
        self._copies |= candidate.holders if candidate.kind in _WHOLE else 0
        if excuses.is_demanded(pattern, is_value=is_value):
            self.demanded |= _positions(matches)
            return None
        if any(map(pattern.resembles, self._dismissed)):
            return None
        kind = candidate.kind or kind_of(pattern)
        return Finding(pattern.text, kind, tuple(members), candidate.weight / sample.size)

    def _take(self, matches: list[list[range]]) -> None:
        self._taken |= self._sample.words_in(matches)
        self._marks |= _positions(matches)


def _positions(matches: list[list[range]]) -> int:
    return mask_of([position for match in matches for slot in match for position in slot])
