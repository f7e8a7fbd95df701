"""Finds the templates that rest on a choice of words: `… says/screams …`."""

from collections import Counter

from poncif.analysis.cliches.corpus import Slot, positions_of
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import Shape
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.vocabulary import PAUSES, Role

_LONGEST_SUBJECT = 3
_MOST_VERBS = 5
_LEAST_SHARE = 0.2
_MOST_CHOICES = 4
_NEARLY_ALL = 0.85


def find_pivot(sample: Sample) -> Slot | None:
    """Words that keep coming straight after a short subject, whatever that subject is."""
    uses = {
        token: positions
        for token, positions in sample.corpus.positions.items()
        if len(positions) > 1 and sample.vocabulary.role[token] is Role.CONTENT
    }
    verbs = [token for token, positions in uses.items() if _is_pivot(positions, sample)]
    verbs = sorted(verbs, key=lambda verb: -len(uses[verb]))[:_MOST_VERBS]
    verbs = [verb for verb in verbs if 4 * len(uses[verb]) >= len(uses[verbs[0]])]
    support = sample.count(sum(map(sample.corpus.mask, verbs)))
    sentences = sample.sentence_starts.bit_count()
    enough = max(sample.support + 2, _LEAST_SHARE * sample.size, _LEAST_SHARE / 2 * sentences)
    if support < max(enough, 2 * len(verbs) + 1):
        return None
    return Slot(tuple((verb,) for verb in verbs))


def with_lead_in(shape: Shape, sample: Sample) -> list[Slot] | None:
    """Small words or a mark with the few words that bring them in: `Perfect/Ideal for those`."""
    corpus, role = sample.corpus, sample.vocabulary.role
    if shape.gaps or shape.support <= sample.support or shape.runs[0][0] == START:
        return None
    if any(role[token] is Role.CONTENT for token in shape.tokens):
        return None
    before = shape.ends >> len(shape.runs[0]) & sample.content
    if sample.count(before) < _NEARLY_ALL * shape.support:
        return None
    counts = Counter(corpus.tokens[at] for at in positions_of(before))
    words = [
        word
        for word, count in counts.most_common(_MOST_CHOICES)
        if count >= max(2, _NEARLY_ALL * len(corpus.positions[word]))
        and not corpus.mask(word) & sample.determiners << 1
    ]
    if len(words) < 2 or any(map(is_unspaced, words)):
        return None
    slots = [Slot(tuple(zip(words))), *shape.slots]
    return slots if corpus.holders(slots).bit_count() >= _NEARLY_ALL * shape.support else None


def _is_pivot(positions: list[int], sample: Sample) -> bool:
    tokens, role = sample.corpus.tokens, sample.vocabulary.role
    if any(role[tokens[at - 1]] is Role.DETERMINER for at in positions):
        return False  # a noun
    subjects = [tokens[at - 1] for at in positions if _follows_subject(at, sample)]
    return len(subjects) >= 0.7 * len(positions) and len(set(subjects)) > 0.6 * len(subjects)


def _follows_subject(position: int, sample: Sample) -> bool:
    tokens, role = sample.corpus.tokens, sample.vocabulary.role
    if (
        role[tokens[position - 1]] is not Role.CONTENT
        or role[tokens[position + 1]] is Role.BOUNDARY
    ):
        return False
    start = position - 1
    while role[tokens[start - 1]] not in PAUSES:
        start -= 1
        if position - start > _LONGEST_SUBJECT + 1:
            return False
    return role[tokens[start]] in (Role.DETERMINER, Role.GRAMMAR)
