"""Tells from its neighbours whether a stretch of words ever names a thing, as a topic would."""

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import is_unspaced

_ARTICLE_RATE = 0.05
_FEWEST_USES = 5
_STRAY_SHARE = 0.2
_SHORTEST_ADVERB, _ADVERB_ENDINGS = 6, ("ly", "ment", "mente")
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
    if len(words) > 1:  # a compound with no article may still be a subject, or qualify a noun
        as_noun |= starts & (sample.content | sample.mask_of_any(_COPULAS)) >> len(words)
    return as_noun.bit_count() <= _STRAY_SHARE * uses


def is_adverb(ends: int, sample: Sample) -> bool:
    """By its ending alone: nouns such as `traitement` must be ruled out by their neighbours."""
    word = sample.literal.tokens[ends.bit_length() - 1]
    return len(word) >= _SHORTEST_ADVERB and word.endswith(_ADVERB_ENDINGS)
