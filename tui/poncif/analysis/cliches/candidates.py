"""Everything that might be a cliché, with the evidence for it and its rank."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from poncif.analysis.cliches.chance import chance_of, opens_sentences
from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.layouts import LAYOUTS, Layout, laid_out
from poncif.analysis.cliches.pivots import find_pivot
from poncif.analysis.cliches.repeats import favourite_values, is_categorical, near_copies
from poncif.analysis.cliches.sample import Match, Sample
from poncif.analysis.cliches.shapes import Shape, find_shapes, surprise
from poncif.analysis.cliches.tokens import is_unspaced
from poncif.analysis.cliches.topic import Topic
from poncif.analysis.cliches.vocabulary import ARTICLES, PLAIN, Role

Kind = Literal[
    "phrase", "opener", "ending", "template", "word", "name", "closing",
    "punctuation", "layout", "duplicate", "value",
]  # fmt: skip

FAINT = 4.5
"""The least evidence, in nats. It is enough only in a run that has clear habits too."""
CERTAIN = 100.0
_CLEAR_LIFT, _LEAST_LIFT = 8.8, 3.45
"""How many times its ordinary rate a shape must have, to be more than faint, or to count at all."""
_STRAY, _RANKING_STRAY = 0.001, 0.0067
"""Any wording may turn up in this share of texts. Ranking takes more, so that breadth wins."""
_USUAL_SIZE = 40
_LONE_EVIDENCE, _SLIGHT, _LONE_AMONG_SUBJECTS, _FRAME = 0.43, 0.55, 0.22, 1.2
_FRAME_RANK = 1.1
_LAYOUT_CHANCE, _CHOICE_CHANCE, _ONE_VERB_CHANCE = 0.09, 0.003, 0.02
_FOR_EACH_WORD = 0.03
_BROADER = 1.5
_NEARBY, _BOUND = 4, 0.85


class Candidate(NamedTuple):
    rank: float
    evidence: float
    slots: Sequence[Slot]
    matches: list[Match]
    kind: Kind | None = None
    """Unless it can be read off the pattern."""

    @property
    def is_whole(self) -> bool:
        return self.kind in ("duplicate", "value")


def candidates(sample: Sample, *, with_shapes: bool) -> list[Candidate]:
    """Best first."""
    return sorted(_all(sample, with_shapes), key=lambda candidate: -candidate.rank)


def layouts(sample: Sample) -> Iterator[tuple[Layout, list[int], float]]:
    """The layout of each family that too many texts have, with those texts and its rank."""
    best: dict[str, tuple[Layout, list[int], float]] = {}
    texts = laid_out(sample.written)
    for layout in LAYOUTS:
        members = layout.among(texts)
        rank = _SLIGHT * _surprise(len(members), _LAYOUT_CHANCE, _RANKING_STRAY, sample)
        rival = best.get(layout.family)
        if rank >= FAINT and (rival is None or len(members) > _BROADER * len(rival[1])):
            best[layout.family] = (layout, members, rank)
    yield from best.values()


def _all(sample: Sample, with_shapes: bool) -> Iterator[Candidate]:
    for slots in favourite_values(sample):
        yield _certain(slots, 0.0, "value", sample)
    if is_categorical(sample):
        return
    for slots in near_copies(sample):
        yield _certain(slots, 0.0, "duplicate", sample)
    if pivot := find_pivot(sample):
        # One verb alone gives way to any fuller template that holds it.
        chance = _CHOICE_CHANCE if len(pivot.options) > 1 else _ONE_VERB_CHANCE
        yield _certain([pivot], chance, "template", sample)
    if not with_shapes:
        return
    topic = Topic(sample)
    broadest: dict[tuple[str, ...], int] = {}
    judged = []
    for shape in find_shapes(sample, sample.support):
        if candidate := _judged(shape, sample, topic):
            broadest[shape.tokens] = max(shape.support, broadest.get(shape.tokens, 0))
            judged.append((shape, candidate))
    for shape, candidate in judged:
        # A template gives way to one of its halves that is a habit of many more texts.
        halves = (half for gap in shape.gaps for half in (shape.tokens[:gap], shape.tokens[gap:]))
        broader = max((broadest.get(half, 0) for half in halves), default=0)
        if broader >= _BROADER * shape.support:
            yield candidate._replace(rank=_SLIGHT * candidate.rank)
        else:
            yield candidate


def _certain(slots: Sequence[Slot], chance: float, kind: Kind, sample: Sample) -> Candidate:
    matches = sample.matches(slots)
    rank = _surprise(len(sample.holders(matches)), chance, _RANKING_STRAY, sample)
    # A whole answer comes before its own parts.
    return Candidate(rank if chance else 2 * rank, CERTAIN, slots, matches, kind)


def _judged(shape: Shape, sample: Sample, topic: Topic) -> Candidate | None:
    is_name = topic.names.issuperset(shape.tokens)
    proof, interest = (1.0, 1.0) if is_name else _weights(shape, sample, topic)
    # Most shapes are in too few texts to count, however rare their words are.
    at_best = proof * _surprise(shape.support, 0.0, _STRAY, sample)
    if at_best < FAINT or not _is_readable(shape, sample, topic):
        return None
    chance, share = chance_of(shape, sample, topic), shape.support / sample.size
    if share < 1 - (1 - chance.as_formula) ** _LEAST_LIFT:
        return None
    evidence = proof * _surprise(shape.support, chance.as_formula, _STRAY, sample)
    if evidence < FAINT:
        return None
    if share < 1 - (1 - chance.as_formula) ** _CLEAR_LIFT:
        evidence = FAINT
    # Being a formula is proof, but no reason to outrank a broader wording of the same habit.
    rank = _surprise(shape.support, chance.share, _RANKING_STRAY, sample)
    rank *= interest * (5 * share) ** 0.1
    # Between near equals the fuller wording wins, unless it only adds an article or a stray word.
    fullness = len(shape.roles) - 1.1 * shape.roles.count(Role.DETERMINER) - 1.3 * len(shape.gaps)
    rank *= 1 + _FOR_EACH_WORD * fullness
    return Candidate(rank, evidence, shape.slots, shape.matches, "name" if is_name else None)


def _weights(shape: Shape, sample: Sample, topic: Topic) -> tuple[float, float]:
    """How far its surprise counts as proof, and how much a reader would care: a word says less."""
    roles = shape.roles
    if roles == (Role.MARK,):
        return 1.0, _SLIGHT
    if len(roles) == 1 and topic.has_articles and opens_sentences(shape, sample):
        return 1.0, _SLIGHT
    words = tuple(role for role in roles if role is not Role.MARK)
    is_idiom = words in ((Role.MARKED, Role.LINK), (Role.MARKED, Role.GRAMMAR))  # `such as`
    is_grammar = is_idiom or words == (Role.GRAMMAR, Role.GRAMMAR)
    if roles == (Role.MARKED,) or (
        is_grammar and not shape.gaps and not opens_sentences(shape, sample)
    ):
        return _LONE_EVIDENCE, _SLIGHT
    if len(roles) == 1 or roles == (Role.DETERMINER, Role.CONTENT):
        return _LONE_EVIDENCE, _SLIGHT + _LONE_AMONG_SUBJECTS * (1 - topic.one_subject)
    if not shape.gaps:
        return 1.0, 1.0
    if topic.names.intersection(shape.tokens[: shape.gaps[0]]):
        return 1.0, _SLIGHT
    is_bare = len(roles) - roles.count(Role.DETERMINER) <= len(shape.gaps) + 1
    if is_bare and Role.CONTENT in roles and not shape.opens:
        return _FRAME, _FRAME_RANK
    return 1.0, _SLIGHT if roles[shape.gaps[-1] :] == (Role.CONTENT,) else 1.0


def _is_readable(shape: Shape, sample: Sample, topic: Topic) -> bool:
    """Whether a person could quote it: it is not all glue, and stops at no `and` or stray `the`."""
    roles = shape.roles
    if roles == (Role.MARK,):
        return shape.tokens[0] not in ",:;"
    if set(roles) <= {Role.MARK, Role.AND, *ARTICLES}:
        return False
    if shape.gaps:
        last = shape.tokens[shape.gaps[-1] :]
        if topic.names.issuperset(last) or topic.names.issuperset(shape.tokens[: shape.gaps[0]]):
            return False
        return not _trails_off(shape, sample)
    if roles == (Role.CONTENT,):
        before = Counter(sample.corpus.tokens[match[0] - 1] for match in shape.matches)
        [(word, count)] = before.most_common(1)
        # `steel` is only half of `stainless steel`.
        return count < 0.7 * before.total() or sample.vocabulary.role[word] is not Role.CONTENT
    # Without spaces, one small word often takes two characters.
    is_one_word = len(roles) <= (2 if is_unspaced(shape.tokens[0][0]) else 1)
    return roles[-1] is not Role.AND and not (is_one_word and set(roles) <= set(PLAIN))


def _trails_off(shape: Shape, sample: Sample) -> bool:
    """Whether a template ends on small words that any sentence has somewhere: `sat … in`."""
    cut = shape.gaps[-1]
    head, tail = shape.roles[:cut], set(shape.roles[cut:])
    if not tail <= set(PLAIN) or Role.CONTENT not in head:
        return tail <= set(ARTICLES)
    if shape.roles == (Role.CONTENT, Role.LINK) and shape.width_before(cut) < _NEARBY:
        # Unless the word is hardly ever without it: `pairs … with`.
        return len(shape.matches) < _BOUND * len(sample.corpus.positions[shape.tokens[0]])
    is_stray = len(shape.roles) == cut + 1 and Role.AND not in tail
    if tail <= set(ARTICLES) or (is_stray and (len(head) == 1 or len(shape.gaps) > 1)):
        return True
    if len(shape.gaps) == 1 and opens_sentences(shape, sample):
        return False
    return shape.width_before(cut) > _NEARBY


def _surprise(holders: int, chance: float, stray: float, sample: Sample) -> float:
    """In a large run the faintest leaning is significant, so it counts as a much smaller one."""
    trials = min(sample.size, _USUAL_SIZE * (sample.size / _USUAL_SIZE) ** 0.3)
    chance = min(chance + stray * _USUAL_SIZE / trials, 0.999)
    return surprise(holders / sample.size * trials, trials, chance)
