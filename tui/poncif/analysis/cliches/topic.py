"""Judges a shape that has content words, granting that they may only name the task's topic.

`stainless steel` recurs because the products are steel, and then stands in a different frame each
time. A cliché brings its frame along: the same words around it, or the same place in the sentence.
"""

import math
from collections.abc import Sequence

from poncif.analysis.cliches.epithets import is_epithet, is_indefinite
from poncif.analysis.cliches.nouns import has_articles, is_adverb, names_nothing
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import TIGHT, Shape, surprise
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.vocabulary import PAUSES, PLAIN, Role

# The chance that ordinary prose puts a given token of this kind right beside a topic's name.
_BESIDE = {
    Role.BOUNDARY: 0.35,
    Role.COMMA: 0.25,
    Role.MARK: 0.1,
    Role.FLOURISH: 0.03,
    Role.DETERMINER: 0.3,
    Role.LINK: 0.22,
    Role.GRAMMAR: 0.15,
    Role.MARKED: 0.05,
    Role.CONTENT: 0.03,
}
_OWN_DETERMINER, _OWN_PREPOSITION = 0.6, 0.5
_ACROSS_TIGHT_GAP, _ACROSS_WIDE_GAP = 0.1, 0.3
_OPENS_SENTENCE, _OPENS_CLAUSE, _IS_SUBJECT = 0.15, 0.3, 0.6
_ENDS_SENTENCE, _ENDS_CLAUSE = 0.26, 0.55
_IDIOM = 0.3
_REGULAR_COMPANY, _REGULAR_SHARE = 0.2, 0.65
_NO_NOUN, _FORMULA = 0.5, 0.2
_PET_WORD, _PET_ADVERB = (8, 0.3), (6, 0.15)  # the fewest texts, and the least share
_LONGEST_NAME = 3
_JOINTS: list[list[Role]] = [[], [Role.LINK], [Role.LINK, Role.DETERMINER]]
_MOSTLY = 0.8
_ANDS = frozenset(f"{word}~{Role.LINK.value}" for word in ("and", "et", "y", "und"))
_GENITIVES = frozenset(f"{word}~{Role.LINK.value}" for word in ("of", "de", "di", "von", "van"))


def frame_surprise(shape: Shape, sample: Sample) -> float:
    """How surprising it would be for a mere topic to stand so often in this frame."""
    tokens = shape.tokens
    names = {name: tokens[name.start : name.stop] for name in _names(shape, sample)}
    if any(_length(words, sample) > _LONGEST_NAME for words in names.values()):
        return math.inf
    if len(tokens) == 1 and _is_pet_word(shape, sample):
        return math.inf
    if len(tokens) > 1 and range(len(tokens)) in names and is_epithet(shape, sample):
        return math.inf
    uses = {name: sample.corpus.ends_of(words) for name, words in names.items()}
    name = min(uses, key=lambda name: uses[name].bit_count())
    chance = _words_chance(shape, name, sample) * _place_chance(shape, sample)
    chance *= _company_chance(shape, sample)
    if _is_idiom(names[name], uses[name], sample):
        chance *= _IDIOM
    elif len(tokens) > 1 and names_nothing(names[name], uses[name], sample):
        chance *= _FORMULA if len(name) > 1 else _NO_NOUN
    if len(name) == 1 and len(shape.runs) == 1:
        chance *= _IDIOM if name.start == 0 and _leads_on(shape, sample) else 1.0
        chance *= _hinge_chance(shape, name, sample)
    elif len(name) == len(tokens) and is_indefinite(shape, sample):
        chance *= _hinge_chance(shape, name, sample)
    found = surprise(shape.support, uses[name].bit_count(), chance)
    return 0.0 if found and _is_cut_from_name(shape, sample) else found


def _words_chance(shape: Shape, name: range, sample: Sample) -> float:
    role, tokens = sample.vocabulary.role, shape.tokens
    own = name.start - (name.start > 0 and role[tokens[name.start - 1]] is Role.DETERMINER)
    widths = _gap_widths(shape, name)
    chance = 1.0
    for at, token in enumerate(tokens):
        if own <= at < name.stop or token == START:
            continue
        rate = len(sample.corpus.positions[token]) / len(sample.corpus.tokens)
        usual = _BESIDE[role[token]] ** _size(token)
        if at in widths:
            if role[token] is not Role.DETERMINER:
                floor = _ACROSS_TIGHT_GAP if widths[at] <= TIGHT else _ACROSS_WIDE_GAP
                chance *= max(1 - (1 - rate) ** widths[at], floor, min(0.6, usual * widths[at] / 2))
        elif at == own - 1 and role[token] is Role.LINK:
            chance *= _OWN_PREPOSITION
        else:
            chance *= max(rate, usual)
    return chance * _OWN_DETERMINER if own < name.start and chance < _OWN_PREPOSITION else chance


def _place_chance(shape: Shape, sample: Sample) -> float:
    """For standing at the start of a sentence or clause, or at the end of one."""
    role, tokens = sample.vocabulary.role, shape.tokens
    enough = _MOSTLY * shape.support
    first = role[tokens[tokens[0] == START]]
    chance = 1.0
    if first not in PAUSES:
        slots, holders = shape.slots, sample.corpus.holders
        if tokens[0] == START or holders(slots, sample.sentence_starts).bit_count() >= enough:
            chance = _OPENS_SENTENCE if first is Role.CONTENT else _OPENS_CLAUSE
        elif holders(slots, sample.pauses << 1).bit_count() >= enough:
            chance = _OPENS_CLAUSE if first is Role.CONTENT else _IS_SUBJECT
        if first is Role.DETERMINER and chance < 1:
            chance = _IS_SUBJECT
    if role[tokens[-1]] in PAUSES or sample.count(shape.ends & sample.pauses >> 1) < enough:
        return chance
    final = sample.count(shape.ends & sample.sentence_ends >> 1) >= enough
    return chance * (_ENDS_SENTENCE if final and not shape.gaps else _ENDS_CLAUSE)


def _company_chance(shape: Shape, sample: Sample) -> float:
    """For a few words that keep leading up to it: `thrilled/excited to announce`."""
    role, run = sample.vocabulary.role, shape.runs[0]
    if shape.gaps or role[run[0]] not in PLAIN:
        return 1.0
    before = sample.tokens_at(shape.ends >> len(run))
    regulars = [n for word, n in before.most_common(3) if n > 1 and role[word] is Role.CONTENT]
    is_habit = len(regulars) > 1 and sum(regulars) >= _REGULAR_SHARE * before.total()
    return _REGULAR_COMPANY if is_habit else 1.0


def _hinge_chance(shape: Shape, name: range, sample: Sample) -> float:
    """For words always followed by an open slot, as in `… meets …` or `your inner …`."""
    tokens = shape.tokens
    if name.stop < len(tokens) or is_unspaced(tokens[-1]):
        return 1.0
    content = sample.content
    usual = max(0.45, (content & content >> 1).bit_count() / content.bit_count())
    if not _is_open_slot(shape.ends << 1, sample):
        return 1.0
    if len(tokens) == 1:
        return usual**2 if _is_open_slot(shape.ends >> 1, sample) else 1.0
    determined = len(name) > 1 or sample.vocabulary.role[tokens[-2]] is Role.DETERMINER
    return _OWN_DETERMINER * usual**2 if determined else 1.0


def _leads_on(shape: Shape, sample: Sample) -> bool:
    """Whether it is `a testament to …`: a new thing each time, there for what follows it."""
    last = shape.tokens[-1]
    is_link = sample.vocabulary.role[last] is Role.LINK and last not in _GENITIVES
    return is_link and is_indefinite(shape, sample)


def _is_open_slot(hits: int, sample: Sample) -> bool:
    if (hits & sample.content).bit_count() < _MOSTLY * hits.bit_count():
        return False
    fillers = sample.tokens_at(hits)
    return len(fillers) >= _MOSTLY * fillers.total()


def _is_pet_word(shape: Shape, sample: Sample) -> bool:
    """Whether a word that is everywhere names nothing: no article or preposition brings it in."""
    vocabulary = sample.vocabulary
    texts, share = _PET_ADVERB if is_adverb(shape.ends, sample) else _PET_WORD
    if shape.support < max(texts, share * sample.size) or not has_articles(sample):
        return False
    if shape.runs[0][0] in vocabulary.topics or is_unspaced(shape.runs[0][0]):
        return False
    as_thing = shape.ends & (sample.determiners << 1 | sample.sentence_starts)
    before, after = sample.tokens_at(shape.ends >> 1), sample.tokens_at(shape.ends << 1)
    companions = [
        count
        for side in (before, after)
        for token, count in side.items()
        if vocabulary.role[token] is Role.CONTENT
    ]
    linked = sum(count for token, count in before.items() if vocabulary.role[token] is Role.LINK)
    in_a_name = max(linked, *companions, 0) > before.total() / 2
    return as_thing.bit_count() <= 0.1 * shape.ends.bit_count() and not in_a_name


def _is_idiom(name: Sequence[str], ends: int, sample: Sample) -> bool:
    """Whether linked words go without an article, as `laisse à désirer` does and a thing won't."""
    links = {token for token in name if sample.vocabulary.role[token] is Role.LINK}
    determined = (ends >> len(name) & sample.determiners).bit_count()
    return (
        bool(links - _GENITIVES - _ANDS)
        and not is_unspaced(name[0])
        and determined < 0.25 * ends.bit_count()
    )


def _is_cut_from_name(shape: Shape, sample: Sample) -> bool:
    """Whether it is `salle de`, where nearly every text goes on with `bain`."""
    role = sample.vocabulary.role
    run = shape.runs[0]
    if shape.gaps or not {role[token] for token in run} <= {
        Role.DETERMINER,
        Role.LINK,
        Role.CONTENT,
    }:
        return False
    for edge, beyond in ((run[0], shape.ends >> len(run)), (run[-1], shape.ends << 1)):
        if role[edge] is Role.LINK and (neighbours := sample.tokens_at(beyond)):
            [(token, count)] = neighbours.most_common(1)
            if role[token] is Role.CONTENT and count > 0.65 * neighbours.total():
                return True
    return False


def _gap_widths(shape: Shape, name: range) -> dict[int, int]:
    """For each gap, the token on its far side from `name`, and the gap's width."""
    widths = {}
    at = 0
    for run, gap in zip(shape.runs, shape.gaps, strict=False):
        at += len(run)
        widths[at if at > name.start else at - 1] = gap.width
    return widths


def _names(shape: Shape, sample: Sample) -> list[range]:
    """The stretches that could name a thing: `city council`, `salle de bain`."""
    role = sample.vocabulary.role
    names: list[range] = []
    offset = 0
    for run in shape.runs:
        previous = -1
        for at, token in enumerate(run):
            if role[token] is not Role.CONTENT:
                continue
            joined = previous >= 0 and _is_joint(run[previous + 1 : at], sample)
            names.append(range(names.pop().start if joined else offset + at, offset + at + 1))
            previous = at
        offset += len(run)
    return names


def _is_joint(between: Sequence[str], sample: Sample) -> bool:
    # A character that is grammar on its own is also a syllable of many words, as 能 is of 智能手机.
    if len(between) == 1 and is_unspaced(between[0]):
        return True
    return [sample.vocabulary.role[token] for token in between] in _JOINTS


def _length(name: Sequence[str], sample: Sample) -> float:
    return sum(_size(token) for token in name if sample.vocabulary.role[token] is Role.CONTENT)


def _size(token: str) -> float:
    """In words: an ideograph is about half of one, a katakana or a Thai letter less."""
    if not is_unspaced(token):
        return 1.0
    return 0.3 if token < "\u3000" or "\u30a1" <= token[0] <= "\u30ff" else 0.55
