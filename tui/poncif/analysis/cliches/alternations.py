"""Spells out a gap or an edge that only a few words ever fill: `se encuentra/une/funde con`."""

from collections.abc import Sequence

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.vocabulary import PAUSES, Role

_MOST_OPTIONS = 3
_KEPT = 0.9
_KEPT_BY_LONE_WORD = 0.8
_SHORT = 3


def with_alternations(slots: Sequence[Slot], sample: Sample) -> list[Slot]:
    slots = list(slots)
    if slots[0].options == ((START,),) and not slots[1].after_gap:
        anchored, free = (sample.corpus.holders(part).bit_count() for part in (slots, slots[1:]))
        slots = slots[1:] if anchored >= _KEPT * free else slots
    for at in reversed(range(len(slots))):
        if slots[at].after_gap and (filler := _gap_filler(slots, at, sample)):
            slots[at : at + 1] = [filler, Slot(slots[at].options)]
    sequel = _sequel(slots, sample)
    return [*slots, sequel] if sequel else slots


def _sequel(slots: list[Slot], sample: Sample) -> Slot | None:
    """What completes a pattern that is very short, or that stops at an article."""
    vocabulary = sample.vocabulary
    *_, after = sample.corpus.trail(slots)
    if vocabulary.is_article(slots[-1].options[0][0]):
        return _choice(after, _KEPT, _MOST_OPTIONS, sample)
    words = sum(vocabulary.role[slot.options[0][0]] not in PAUSES for slot in slots)
    if not 0 < words < _SHORT:
        return None
    return _choice(after, _KEPT if words > 1 else _KEPT_BY_LONE_WORD, 2, sample)


def _gap_filler(slots: list[Slot], at: int, sample: Sample) -> Slot | None:
    corpus = sample.corpus
    *_, after = corpus.trail(slots[:at])
    rest = [Slot(slots[at].options), *slots[at + 1 :]]
    fillers = after & corpus.mask(slots[at].options[0][0]) >> 1
    filler = _choice(fillers, _KEPT, _MOST_OPTIONS, sample)
    if filler is None:
        return None
    kept = corpus.holders([*slots[:at], filler, *rest]).bit_count()
    return filler if kept >= _KEPT * corpus.holders(slots).bit_count() else None


def _choice(hits: int, kept: float, most: int, sample: Sample) -> Slot | None:
    """The few words that fill nearly all of these positions, if there are such."""
    role = sample.vocabulary.role
    counts = sample.tokens_at(hits)
    options = [
        token
        for token, count in counts.most_common(most)
        if (count > 1 or len(counts) <= most)
        and role[token] not in (*PAUSES, Role.DETERMINER)
        and not is_unspaced(token)
    ]
    covered = sum(counts[token] for token in options)
    mixed = len({role[token] is Role.CONTENT for token in options}) != 1
    if mixed or covered < max(kept * counts.total(), 2 * len(options)):
        return None
    return Slot(tuple((token,) for token in options))
