"""Completes a shape with the few words that nearly always stand in its gaps or beside it."""

from collections import Counter
from collections.abc import Sequence

from poncif.analysis.cliches.corpus import Slot, positions_of
from poncif.analysis.cliches.sample import Match, Sample
from poncif.analysis.cliches.tokens import is_unspaced
from poncif.analysis.cliches.vocabulary import ARTICLES, PAUSES, Role

_MOST_OPTIONS, _MOST_STAND_INS = 3, 4
_KEPT, _KEPT_BY_ONE_WORD = 0.9, 0.8
_SHORT = 3
_NO_BROADER = 1.3


def with_alternations(slots: Sequence[Slot], matches: list[Match], sample: Sample) -> list[Slot]:
    """`se encuentra/une/funde con` for `se … con`, and `a testament to` for `testament`."""
    slots = list(slots)
    for at in reversed(range(len(slots))):
        if slots[at].after_gap:
            gaps = [range(match[at - 1] + 1, match[at]) for match in matches]
            slots[at : at + 1] = _filled(gaps, slots[at], sample)
    for at in range(1, len(slots) - 1):
        slots[at] = _with_stand_ins(slots, at, sample)
    is_article = sample.roles[matches[0][-1]] in ARTICLES
    for step in range(1, _SHORT):
        after = [min(match[-1] + step, len(sample.roles) - 1) for match in matches]
        most = 2 if step == 1 and (is_article or len(slots) < _SHORT) else 1
        if not (sequel := _choice(after, len(matches), most, sample)):
            break
        if sample.vocabulary.role[sequel.options[0][0]] in (Role.DETERMINER, Role.AND):
            break
        slots.append(sequel)
    for step in range(1, 1 if slots[0].opens else _SHORT):
        before = [match[0] - step for match in matches]
        is_link = step == 1 and sample.roles[matches[0][0]] is Role.LINK
        if not (prequel := _choice(before, len(matches), _MOST_OPTIONS if is_link else 1, sample)):
            break
        slots.insert(0, prequel)
    anywhere = [slots[0]._replace(opens=False), *slots[1:]]
    members = sample.corpus.members
    if slots[0].opens and len(members(anywhere)) <= _NO_BROADER * len(members(slots)):
        return anywhere
    return slots


def _filled(gaps: list[range], after: Slot, sample: Sample) -> list[Slot]:
    """The slot after a gap, with the words that open that gap or fill it."""
    if filler := _choice(
        [gap[0] for gap in gaps if len(gap) == 1], len(gaps), _MOST_OPTIONS, sample
    ):
        return [filler, Slot(after.options)]
    first = [gap[0] for gap in gaps if gap and sample.roles[gap[0]] is not Role.DETERMINER]
    if opening := _choice(first, len(gaps), 1, sample):
        return [opening, *_filled([gap[1:] for gap in gaps], after, sample)]
    return [after]


def _with_stand_ins(slots: list[Slot], at: int, sample: Sample) -> Slot:
    """Adds the words that take this one's place in the same frame: `Il est important/utile de`."""
    role, corpus = sample.vocabulary.role, sample.corpus
    slot = slots[at]
    word, previous = slot.options[0][0], slots[at - 1].options[0][0]
    frame = sum(role[other.options[0][0]] not in PAUSES for other in slots) - 1
    if frame < _SHORT or slot.after_gap or slots[at + 1].after_gap or len(slot.options) > 1:
        return slot
    if role[previous] in ARTICLES or role[word] is not Role.CONTENT or is_unspaced(word):
        return slot
    *_, after = corpus.trail(slots[:at])
    places = positions_of(after & corpus.mask(slots[at + 1].options[0][0]) >> 1)
    others = dict.fromkeys(corpus.tokens[at] for at in places if sample.roles[at] is Role.CONTENT)
    words = [
        other
        for other in list(others)[: 3 * _MOST_STAND_INS]
        if other != word and corpus.members([*slots[:at], Slot(((other,),)), *slots[at + 1 :]])
    ]
    # With more, the frame is open to any word, and this one was the habit.
    return Slot(((word,), *zip(words))) if len(words) <= _MOST_STAND_INS else slot


def _choice(positions: list[int], total: int, most: int, sample: Sample) -> Slot | None:
    """The few words that fill these positions in nearly all of `total` matches, if any do."""
    role = sample.vocabulary.role
    counts = Counter(sample.corpus.tokens[at] for at in positions)
    for token, count in counts.most_common(1):
        if count >= _KEPT_BY_ONE_WORD * total and role[token] not in PAUSES:
            return Slot(((token,),))
    options = [
        token
        for token, count in counts.most_common(most)
        if (count > 1 or len(counts) <= most)
        and role[token] not in (*PAUSES, *ARTICLES)
        and not is_unspaced(token)
    ]
    covered = sum(counts[token] for token in options)
    mixed = len({role[token] is Role.CONTENT for token in options}) != 1
    if mixed or covered < max(_KEPT * total, 2 * len(options)):
        return None
    return Slot(tuple((token,) for token in options))
