"""From a run's texts to a short ranked list of clichés."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from poncif.analysis.cliches.alternations import with_alternations
from poncif.analysis.cliches.candidates import FAINT, Candidate, Kind, candidates, layouts
from poncif.analysis.cliches.excuses import Excuses
from poncif.analysis.cliches.pattern import GAP, Pattern, members_of
from poncif.analysis.cliches.repeats import is_categorical
from poncif.analysis.cliches.sample import FEWEST_TEXTS, Match, Sample
from poncif.analysis.cliches.tokens import END
from poncif.analysis.cliches.vocabulary import Role
from poncif.analysis.cliches.wording import Wording
from poncif.errors import PoncifError

_CLEAR = 8.5
"""The evidence, in nats, that a run's first cliché needs; a little more in much text."""
_FOR_MORE_TEXT, _USUAL_LENGTH = 0.5, 600
_STEREOTYPED = 28.0
"""Once the ranks of what is found add up to this, faint evidence is enough."""
_ONE_LANGUAGE = 12
_MOST_WRITTEN = 60
_SAME_TEXTS, _OWN_TEXTS = 0.75, 0.54
_FEWEST_KEPT, _MOST_GAINED = 0.65, 1.6
_CLOSE_RANK = 1.7
_LAST_WORDS = 40


@dataclass(frozen=True, slots=True)
class Finding:
    pattern: str
    kind: Kind
    members: tuple[int, ...]
    """The indexes of all the texts that match the pattern."""
    score: float
    """How surprising it is; it ranks the findings."""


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
    if sample.size < FEWEST_TEXTS:
        return []
    unwanted = list(dismissed)
    asked = [inputs[index] for index in sample.indexes] if inputs else []
    # Wording is judged within its own language, where the others cannot dilute it.
    groups = [group for group in sample.vocabulary.by_language if len(group) >= _ONE_LANGUAGE]
    is_mixed = len(groups) > 1 and sum(map(len, groups)) >= 0.8 * sample.size
    is_mixed = is_mixed and not is_categorical(sample)
    search = _Search(sample, Excuses(asked, prompt), unwanted)
    found = [*search.wordings(limit, with_shapes=not is_mixed), *search.layouts()]
    for group in groups if is_mixed else ():
        excuses = Excuses([asked[at] for at in group] if asked else (), prompt)
        known = unwanted + [Pattern.parse(finding.pattern) for finding in found]
        found += _Search(Sample([sample.written[at] for at in group]), excuses, known).wordings(
            limit
        )
    found = sorted(found, key=lambda finding: -finding.score)[:limit]
    if is_mixed or sample.texts != list(texts):
        members = members_of([Pattern.parse(finding.pattern) for finding in found], texts)
        found = [replace(at, members=tuple(held)) for at, held in zip(found, members, strict=True)]
    return [finding for finding in found if len(finding.members) >= FEWEST_TEXTS]


class _Search:
    """Goes down the candidates, best first, and passes over the fragments of those it has kept."""

    def __init__(self, sample: Sample, excuses: Excuses, dismissed: list[Pattern]) -> None:
        self._sample, self._excuses, self._dismissed = sample, excuses, dismissed
        self._wording = Wording(sample)
        self._taken: set[int] = set()
        """The positions of the wording that is spoken for."""
        self._taken_words: set[int] = set()
        """The same, less its marks: `Why did …?` leaves `…? Because` to be found."""
        self._holders: list[set[int]] = []
        self._copies: set[int] = set()
        for pattern in dismissed:
            if pattern.slots:
                self._take(sample.matches(pattern.slots, literally=True))

    def wordings(self, limit: int, *, with_shapes: bool = True) -> list[Finding]:
        clear = _CLEAR + _FOR_MORE_TEXT * math.log(self._sample.length / _USUAL_LENGTH)
        found: list[Finding] = []
        written = 0
        for candidate in candidates(self._sample, with_shapes=with_shapes):
            # One name or mark says little of the rest: people's news has both.
            slight = ("name", "punctuation")
            proof = sum(min(at.score, clear) if at.kind in slight else at.score for at in found)
            doubt = max(0.0, 1 - proof / _STEREOTYPED)
            if candidate.evidence < FAINT + (clear - FAINT) * doubt:
                continue
            if not self._is_fragment(candidate.matches):
                written += 1
                if finding := self._written(candidate):
                    found = _with(finding, found)
            if len(found) == limit or written == _MOST_WRITTEN:
                break
        return found

    def layouts(self) -> Iterator[Finding]:
        for layout, members, rank in layouts(self._sample):
            pattern = Pattern.parse(layout.pattern)
            is_wanted = pattern in self._dismissed or self._excuses.is_demanded(pattern)
            if not is_wanted and not self._excuses.is_within_cases(members):
                kind: Kind = "closing" if layout.family == "closing" else "layout"
                yield Finding(pattern.text, kind, tuple(members), rank)

    def _is_fragment(self, matches: list[Match]) -> bool:
        sample = self._sample
        holders = sample.holders(matches)
        # The same few texts again: the other half of a template, or more of one copy.
        for other in self._holders if 2 * len(holders) <= sample.size else ():
            if len(holders & other) >= _SAME_TEXTS * len(holders | other):
                return True
        if len(holders & self._copies) >= _SAME_TEXTS * len(holders):
            return True
        tokens, roles = sample.corpus.tokens, sample.roles
        words = [tokens[at] for at in matches[0] if roles[at] > Role.DETERMINER]
        is_lone = len(words) == 1 and END not in (tokens[at] for at in matches[0])
        if is_lone and not self._taken.isdisjoint(sample.corpus.positions[words[0]]):
            return True
        taken = self._taken_words if words else self._taken
        own = sample.holders(at for at in matches if taken.isdisjoint(range(at[0], at[-1] + 1)))
        return len(own) < max(_OWN_TEXTS * len(holders), min(len(holders), sample.support))

    def _take(self, matches: list[Match]) -> None:
        roles = self._sample.roles
        for match in matches:
            self._taken.update(match)
            self._taken_words.update([at for at in match if roles[at] > Role.MARK] or match)

    def _written(self, candidate: Candidate) -> Finding | None:
        sample, excuses = self._sample, self._excuses
        slots, holders = candidate.slots, sample.holders(candidate.matches)
        if not candidate.is_whole:
            slots = with_alternations(slots, candidate.matches, sample)
        matches = sample.matches(slots)
        if not matches or self._is_fragment(matches):
            return None
        pattern = Pattern.try_parse(self._wording.write(slots))
        members = sample.literal.members(pattern.slots) if pattern else []
        if pattern is None or len(members) < max(FEWEST_TEXTS, _FEWEST_KEPT * len(holders)):
            return None
        if any(slot.after_gap for slot in slots) and len(members) > _MOST_GAINED * len(holders):
            return None  # the habit has narrow gaps, which a pattern cannot say
        is_value = candidate.kind == "value"
        if excuses.is_within_cases(members) or excuses.is_echo(pattern, members, is_value=is_value):
            return None
        self._take(matches + candidate.matches)
        if excuses.is_demanded(pattern, is_value=is_value):
            return None
        self._holders.append(holders)
        if candidate.is_whole:
            self._copies |= holders
        if any(map(pattern.resembles, self._dismissed)):
            return None
        kind = candidate.kind or ("closing" if self._closes(matches) else _kind_of(pattern))
        return Finding(pattern.text, kind, tuple(members), candidate.rank)

    def _closes(self, matches: list[Match]) -> bool:
        """Whether it is how long answers take their leave: `Let me know if …`."""
        sample = self._sample
        ends = sample.corpus.positions[END]
        late = sum(ends[sample.text_at[at[0]]] - at[0] <= _LAST_WORDS for at in matches)
        return sample.length > 3 * _LAST_WORDS * sample.size and late >= 0.8 * len(matches)


def _with(finding: Finding, found: list[Finding]) -> list[Finding]:
    """Adds it, in the place of a narrower variant that ranks little higher, if there is one."""
    pattern = Pattern.parse(finding.pattern)
    for at, other in enumerate(found):
        is_narrower = set(other.members) <= set(finding.members) and pattern.matches(other.pattern)
        if is_narrower and pattern.words and other.score < _CLOSE_RANK * finding.score:
            return [*found[:at], replace(finding, score=other.score), *found[at + 1 :]]
    return [*found, finding]


def _kind_of(pattern: Pattern) -> Kind:
    if not pattern.words:
        return "punctuation"
    if any(slot.after_gap for slot in pattern.slots):
        return "template"
    opens, closes = not pattern.text.startswith(GAP), not pattern.text.endswith(GAP)
    if len(pattern.slots) == 1 and not opens:
        return "word"
    return "phrase" if opens == closes else "opener" if opens else "ending"
