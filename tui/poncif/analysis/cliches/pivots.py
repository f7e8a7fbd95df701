"""Finds the templates that rest on a choice of words: `… says/screams …`."""

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import END
from poncif.analysis.cliches.vocabulary import ARTICLES, PAUSES, Role

_LONGEST_SUBJECT = 3
_MOST_VERBS = 5
_LEAST_SHARE = 0.2


def find_pivot(sample: Sample) -> Slot | None:
    """Words that keep coming straight after a short subject, whatever that subject is."""
    uses = {
        token: positions
        for token, positions in sample.corpus.positions.items()
        if len(positions) > 1 and sample.vocabulary.role[token] is Role.CONTENT
    }
    sentences = len(sample.sentence_starts)
    enough = max(sample.support + 2, _LEAST_SHARE * sample.size, _LEAST_SHARE / 2 * sentences)
    verbs: list[str] = []
    needed = enough
    for token in sorted(uses, key=lambda token: -len(uses[token])):
        room = _MOST_VERBS - len(verbs)
        if not room or room * len(uses[token]) < needed:
            break
        if _is_pivot(uses[token], sample):
            verbs.append(token)
            needed -= len(uses[token])
    verbs = [verb for verb in verbs if 4 * len(uses[verb]) >= len(uses[verbs[0]])]
    support = len(sample.holders((at,) for verb in verbs for at in uses[verb]))
    if support < max(enough, 2 * len(verbs) + 1):
        return None
    return Slot(tuple((verb,) for verb in verbs))


def _is_pivot(positions: list[int], sample: Sample) -> bool:
    tokens, role = sample.corpus.tokens, sample.vocabulary.role
    subjects, others = [], 0
    for at in positions:
        if role[tokens[at - 1]] in ARTICLES:
            return False  # a noun
        if _follows_subject(at, sample):
            subjects.append(tokens[at - 1])
            continue
        others += 1
        if len(positions) - others < 0.7 * len(positions):
            return False
    return len(set(subjects)) > 0.6 * len(subjects)


def _follows_subject(position: int, sample: Sample) -> bool:
    tokens, role = sample.corpus.tokens, sample.vocabulary.role
    if role[tokens[position - 1]] is not Role.CONTENT or tokens[position + 1] in (".", END):
        return False
    start = position - 1
    while role[tokens[start - 1]] not in PAUSES:
        start -= 1
        if position - start > _LONGEST_SUBJECT + 1:
            return False
    return role[tokens[start]] in (*ARTICLES, Role.GRAMMAR)
