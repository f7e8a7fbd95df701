"""Tells from its neighbours whether a stretch of words ever names a thing, as a topic would."""

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import is_unspaced

_ARTICLE_RATE = 0.05
_FEWEST_USES = 5
_STRAY_SHARE = 0.15
_COPULAS = "is are was were est sont etait etaient es son ist sind war"
_CONJUNCTIONS = "and or et ou y und oder"


def has_articles(sample: Sample) -> bool:
    """Without them, as in headlines or in Russian, nothing marks a noun."""
    return sample.determiners.bit_count() >= _ARTICLE_RATE * len(sample.corpus.tokens)


def names_nothing(words: list[str], ends: int, sample: Sample) -> bool:
    """Whether no article or preposition ever brings it in: `rest assured`, `rime avec`."""
    uses = ends.bit_count()
    if uses < _FEWEST_USES or is_unspaced(words[0]) or not has_articles(sample):
        return False
    if not sample.vocabulary.topics.isdisjoint(words):
        return False
    starts = ends >> len(words) - 1
    prepositions = sample.links & ~sample.mask_of_any(_CONJUNCTIONS)
    as_noun = starts & (sample.determiners | prepositions) << 1
    if len(words) > 1:  # a compound also follows verbs and adjectives, or is a subject
        verbs = sample.content | sample.mask_of_any(_COPULAS)
        as_noun |= starts & (sample.content << 1 | verbs >> len(words))
    else:
        as_noun |= starts & (sample.determiners << 1 & sample.content) << 1 & sample.pauses >> 1
    return as_noun.bit_count() <= _STRAY_SHARE * uses
