"""Spells out a gap or an edge that only a few words ever fill: `se encuentra/une/funde con`."""

from collections.abc import Sequence

from poncif.analysis.cliches.corpus import Slot, mask_of
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.vocabulary import PAUSES, Role

_MOST_OPTIONS, _MOST_STAND_INS = 3, 4
_KEPT = 0.9
_KEPT_BY_ONE_WORD, _KEPT_BY_TOPIC = 0.8, 0.65
_SHORT = 3


def with_alternations(slots: Sequence[Slot], sample: Sample) -> list[Slot]:
    slots = list(slots)
    if slots[0].options == ((START,),) and not slots[1].after_gap:
        anchored, free = (sample.corpus.holders(part).bit_count() for part in (slots, slots[1:]))
        slots = slots[1:] if anchored >= _KEPT_BY_ONE_WORD * free else slots
    for at in reversed(range(len(slots))):
        if slots[at].after_gap and (filler := _gap_filler(slots, at, sample)):
            slots[at : at + 1] = [filler, Slot(slots[at].options)]
    for at in range(1, len(slots) - 1):
        slots[at] = _with_stand_ins(slots, at, sample)
    if sequel := _sequel(slots, sample):
        slots.append(sequel)
    prequel = _prequel(slots, sample)
    return [prequel, *slots] if prequel else slots


def _with_stand_ins(slots: list[Slot], at: int, sample: Sample) -> Slot:
    """Adds the words that take this one's place in the same frame: `Il est important/utile de`."""
    vocabulary, corpus = sample.vocabulary, sample.corpus
    slot = slots[at]
    word, previous = slot.options[0][0], slots[at - 1].options[0][0]
    frame = sum(vocabulary.role[other.options[0][0]] not in PAUSES for other in slots) - 1
    if frame < _SHORT or slot.after_gap or slots[at + 1].after_gap or len(slot.options) > 1:
        return slot
    is_noun = word in vocabulary.topics or vocabulary.role[previous] is Role.DETERMINER
    if is_noun or vocabulary.role[word] is not Role.CONTENT or is_unspaced(word):
        return slot
    *_, after = corpus.trail(slots[:at])
    places = after & sample.content & corpus.mask(slots[at + 1].options[0][0]) >> 1
    words = [
        other
        for other in sample.tokens_at(places)
        if other != word and corpus.holders([*slots[:at], Slot(((other,),)), *slots[at + 1 :]])
    ]
    # With more, the frame is open to any word, and this one was the habit.
    return Slot(((word,), *zip(words))) if len(words) <= _MOST_STAND_INS else slot


def _prequel(slots: list[Slot], sample: Sample) -> Slot | None:
    """The article or verb that a pattern comes after: `The rooms were`, `fait preuve de`."""
    vocabulary = sample.vocabulary
    first = slots[0].options[0][0]
    if vocabulary.role[first] in PAUSES:
        return None
    before = mask_of([match[0].start - 1 for match in sample.corpus.occurrences(slots)])
    counts = sample.tokens_at(before)
    [(token, count)] = counts.most_common(1)
    if (
        vocabulary.is_article(token)
        and len(slots) <= _SHORT
        and vocabulary.role[first] is Role.CONTENT
    ):
        kept = _KEPT_BY_TOPIC if first in vocabulary.topics else _KEPT_BY_ONE_WORD
        return Slot(((token,),)) if count >= kept * counts.total() else None
    is_verb = vocabulary.role[token] is Role.CONTENT
    return _choice(before, _KEPT, _MOST_OPTIONS, sample) if is_verb else None


def _sequel(slots: list[Slot], sample: Sample) -> Slot | None:
    """What completes a pattern that is very short, or that stops at an article."""
    vocabulary = sample.vocabulary
    *_, after = sample.corpus.trail(slots)
    if vocabulary.is_article(slots[-1].options[0][0]):
        return _choice(after, _KEPT, _MOST_OPTIONS, sample)
    words = sum(vocabulary.role[slot.options[0][0]] not in PAUSES for slot in slots)
    if not 0 < words < _SHORT:
        return None
    return _choice(after, _KEPT if words > 1 else _KEPT_BY_ONE_WORD, 2, sample)


def _gap_filler(slots: list[Slot], at: int, sample: Sample) -> Slot | None:
    corpus = sample.corpus
    *_, after = corpus.trail(slots[:at])
    rest = [Slot(slots[at].options), *slots[at + 1 :]]
    fillers = after & corpus.mask(slots[at].options[0][0]) >> 1
    filler = _choice(fillers, _KEPT, _MOST_OPTIONS, sample)
    if filler is None:
        return None
    kept = corpus.holders([*slots[:at], filler, *rest]).bit_count()
    least = _KEPT if len(filler.options) > 1 else _KEPT_BY_ONE_WORD
    return filler if kept >= least * corpus.holders(slots).bit_count() else None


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
