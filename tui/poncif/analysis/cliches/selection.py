"""Turns the words that a user selected in one answer into the pattern behind them."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poncif.analysis.cliches.alternations import with_alternations
from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.cliches.pivots import find_pivot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import weigh
from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.cliches.vocabulary import PAUSES, Role
from poncif.analysis.cliches.wording import Wording

_MOST_TOKENS = 60
_BEAM = 24
_MOST_GAPS = 3
_FEWEST_TEXTS = 3
_WHOLE_BONUS = 1.6
_SYNTAX = re.compile(r"[\[\]/]")


class _Draft(NamedTuple):
    """Some of the selected tokens, in order."""

    slots: tuple[Slot, ...]
    last: int
    """The place of its last token in the selection."""
    cursors: int
    support: int
    rarity: float

    @property
    def weight(self) -> float:
        # The answer that the selection came from matches anything, so it proves nothing.
        return weigh(self.support - 1, self.rarity)


def generalise(selection: str, texts: Sequence[str]) -> str:
    """The selection less what other answers vary, as a pattern; itself if they share nothing."""
    literal = " ".join(_SYNTAX.sub(" ", selection).split())
    sample = Sample(texts)
    family = sample.vocabulary.family
    tokens = [family.get(token, "") for token in tokenise(selection)[:_MOST_TOKENS]]
    slots = _best_slots(tokens, sample) if sample.size >= _FEWEST_TEXTS else None
    if not slots:
        return literal
    for wanted in (with_alternations(slots, sample), slots):
        written = Wording(sample).write(wanted, sample.corpus.occurrences(wanted))
        if (pattern := Pattern.try_parse(written)) and pattern.matches(selection):
            return written
    return literal


def _best_slots(tokens: list[str], sample: Sample) -> Sequence[Slot] | None:
    words = sum(sample.vocabulary.role.get(token) not in PAUSES for token in tokens)
    choices: list[tuple[float, Sequence[Slot]]] = []
    for draft in _drafts(tokens, sample):
        kept = [slot.options[0][0] for slot in draft.slots]
        roles = [sample.vocabulary.role[token] for token in kept]
        whole = sum(role not in PAUSES for role in roles) == words
        if whole or _says_enough(kept, roles, draft, sample):
            choices.append((draft.weight * (_WHOLE_BONUS if whole else 1), draft.slots))
    pivot = find_pivot(sample)
    if pivot and any((token,) in pivot.options for token in tokens):
        choices.append((weigh(sample.corpus.holders([pivot]).bit_count(), 8.0), [pivot]))
    return max(choices, key=lambda choice: choice[0])[1] if choices else None


def _says_enough(kept: list[str], roles: list[Role], draft: _Draft, sample: Sample) -> bool:
    """Nobody selects a sentence to point at its `the` or its `is a`."""
    if roles[-1] is Role.BOUNDARY or roles[0] is Role.BOUNDARY:
        return False
    unusual = sum(token not in sample.vocabulary.common for token in kept)
    if Role.CONTENT in roles or Role.MARKED in roles:
        return draft.rarity > 4
    return unusual > 0 and draft.rarity > 5


def _drafts(tokens: list[str], sample: Sample) -> Iterator[_Draft]:
    beam: list[_Draft] = []
    for place, token in enumerate(tokens):
        if not token:
            continue
        empty = _Draft((), place - 1, sample.corpus.everywhere, sample.size, 0.0)
        grown = [new for old in (empty, *beam) if (new := _grown(old, token, place, sample))]
        grown = sorted(grown, key=lambda draft: -draft.weight)[:_BEAM]
        yield from grown
        beam = grown + sorted(beam, key=lambda draft: -draft.weight)[:_BEAM]


def _grown(draft: _Draft, token: str, place: int, sample: Sample) -> _Draft | None:
    skipped = place - draft.last - 1
    if skipped and sum(slot.after_gap for slot in draft.slots) == _MOST_GAPS:
        return None
    corpus = sample.corpus
    hits = (corpus.across_gap(draft.cursors) if skipped else draft.cursors) & corpus.mask(token)
    support = sample.count(hits)
    if support < _FEWEST_TEXTS:
        return None
    rarity = draft.rarity + sample.vocabulary.rarity[token]
    rarity -= 1 + math.log(1 + skipped) if skipped else 0
    slots = (*draft.slots, Slot(((token,),), bool(skipped)))
    return _Draft(slots, place, hits << 1, support, rarity)
