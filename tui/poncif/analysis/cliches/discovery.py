"""From a run's texts to a short ranked list of clichés."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from poncif.analysis.cliches.alternations import with_alternations
from poncif.analysis.cliches.candidates import Candidate, Kind, candidates, kind_of
from poncif.analysis.cliches.evidence import Habits
from poncif.analysis.cliches.excuses import Excuses
from poncif.analysis.cliches.fragments import Claimed, positions_in
from poncif.analysis.cliches.pattern import Pattern, members_of
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.wording import Wording
from poncif.errors import PoncifError

_FEWEST_TEXTS = 3
_MOST_WRITTEN = 60
_MANY = 4
_SLIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Finding:
    pattern: str
    kind: Kind
    members: tuple[int, ...]
    """The indexes of all the texts that match the pattern."""
    score: float
    """The share of texts, halved for punctuation and for a lone word that is no opener."""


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
    if sample.texts != list(texts):
        found = _recounted(found, texts, sample)
    return sorted(found, key=lambda finding: -finding.score)


def _recounted(found: list[Finding], texts: Sequence[str], sample: Sample) -> list[Finding]:
    """From the sample's counts to those of all the texts."""
    members = members_of([Pattern.parse(finding.pattern) for finding in found], texts)
    recounted = []
    for finding, indexes in zip(found, members, strict=True):
        growth = len(indexes) / len(texts) * sample.size / len(finding.members)
        if len(indexes) >= _FEWEST_TEXTS:
            recounted.append(replace(finding, members=tuple(indexes), score=finding.score * growth))
    return recounted


class _Search:
    """Goes down the candidates, best first, and passes over the fragments of those it has kept."""

    def __init__(self, sample: Sample, excuses: Excuses, dismissed: list[Pattern]) -> None:
        self._sample, self._excuses, self._dismissed = sample, excuses, dismissed
        self._wording = Wording(sample)
        self._claimed = Claimed(sample)
        self.demanded = 0
        """The positions of wording that the prompt asks for."""
        for pattern in dismissed:
            self._claimed.add(sample.literal.occurrences(pattern.slots))

    def findings(self, limit: int) -> list[Finding]:
        listed = candidates(self._sample)
        habits = Habits(self._sample, (candidate.shape for candidate in listed if candidate.shape))
        found: list[Finding] = []
        written = 0
        for candidate in listed:
            shape = candidate.shape
            # Among many habits, the faintest are mostly their words meeting by chance.
            if shape and len(found) >= _MANY and shape.support <= self._sample.support:
                continue
            if self._claimed.has_fragment(candidate) or (shape and not habits.is_one(shape)):
                continue
            if finding := self._written(candidate):
                found.append(finding)
            written += 1
            if len(found) == limit or written == _MOST_WRITTEN:
                break
        return found

    def _written(self, candidate: Candidate) -> Finding | None:
        sample, excuses = self._sample, self._excuses
        slots = with_alternations(candidate.slots, sample) if candidate.shape else candidate.slots
        matches = sample.corpus.occurrences(slots)
        if self._claimed.overlaps(matches):
            return None
        pattern = Pattern.try_parse(self._wording.write(slots, matches))
        members = sample.literal.members(pattern.slots) if pattern else []
        if pattern is None or len(members) < max(_FEWEST_TEXTS, candidate.holders.bit_count() / 2):
            return None
        is_value = candidate.kind == "value"
        if excuses.is_within_cases(members) or excuses.is_echo(pattern, members, is_value=is_value):
            return None
        self._claimed.add(matches, candidate)
        if excuses.is_demanded(pattern, is_value=is_value):
            self.demanded |= positions_in(matches)
            return None
        if any(map(pattern.resembles, self._dismissed)):
            return None
        kind = candidate.kind or kind_of(pattern)
        is_slight = kind == "punctuation" or (len(slots) == 1 and kind in ("phrase", "ending"))
        score = len(members) / sample.size * (_SLIGHT if is_slight else 1)
        return Finding(pattern.text, kind, tuple(members), score)
