"""The rate at which words could be expected in a run, granting that they may name its topic.

A word's rate comes from a library's word frequencies, and moves towards its rate in the run as far
as the word looks like a topic: `stainless steel` recurs because the products are steel.
"""

import math
import re
from collections import Counter
from typing import NamedTuple

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import is_unspaced, tokenise
from poncif.analysis.cliches.vocabulary import ARTICLES, Role

# How far each kind of neighbour on its left shows a word to name or describe a thing.
_BRINGS_IN_A_THING = {
    Role.BOUNDARY: 0.17,
    Role.MARK: 0.35,
    Role.CONTENT: 0.3,
    Role.LINK: 0.7,
    Role.DETERMINER: 2.3,
}
_OTHER_NEIGHBOUR, _WITHOUT_ARTICLES = 0.55, 0.8
# What each sign adds to a word's topicality.
_ANY_WORD, _SMALL_WORD, _THING, _SUBJECT, _BURSTS = 0.05, 0.2, 0.29, 0.7, 0.8
_PAIR, _FURTHER_WORD = 0.17, 0.23
_IN_A_NAME = 0.34
"""The share of its rarity that the second word of a name keeps."""
_ARTICLE_RATE = 0.05
_SUBJECT_RATE, _SUBJECT_LIFT = 0.007, 8
_GENRE = {Role.CONTENT: 4.0, Role.MARKED: 1.5}
"""Any genre uses its own words this many times more than the language as a whole."""
_MOST_LIFT = 5.3
"""In nats. Beyond it, a word is simply rare."""
_INSIDE_A_SENTENCE = re.compile(r"(?<=[^\W\d_,][ ,]) ?([^\W\d_]{3,})")


class Granted(NamedTuple):
    rate: float
    uses: int
    """How many times the run has these words."""
    lift: float
    """In nats: how far the topic raised the rate."""


class Topic:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        articles = sum(role in ARTICLES for role in sample.roles)
        self.has_articles = articles >= _ARTICLE_RATE * sample.length
        """Without them, as in headlines or in Russian, nothing marks a noun."""
        self.names = _names(sample)
        self.one_subject = min(1.0, self._commonest_subject() / _SUBJECT_RATE)
        """From 0 to 1: how plainly the texts share a subject, whose words then fill them."""
        self._granted: dict[tuple[str, ...], Granted] = {}

    def granted(self, words: tuple[str, ...]) -> Granted:
        """For one word, or for a few that may name one thing."""
        if words not in self._granted:
            sample, tokens = self._sample, self._sample.corpus.tokens
            uses = sample.corpus.positions[words[0]]
            for step, word in enumerate(words[1:], 1):
                uses = [at for at in uses if tokens[at + step] == word]
            rarest, *others = sorted(sample.vocabulary.ordinary[word] for word in words)
            rate = rarest * _GENRE.get(sample.vocabulary.role[words[0]], 1.0)
            if not is_unspaced(words[0]):
                rate *= max(math.prod(others) ** _IN_A_NAME, 0.01)
            ordinary = rate
            if (here := len(uses) / sample.length) > rate:
                lift = min(math.log(here / rate), _MOST_LIFT)
                rate = here * math.exp(-lift * (1 - self._topicality(words, uses)))
            self._granted[words] = Granted(rate, len(uses), math.log(rate / ordinary))
        return self._granted[words]

    def _topicality(self, words: tuple[str, ...], uses: list[int]) -> float:
        """From 0 to 1: how far the run's subject would explain that these words recur."""
        sample, role = self._sample, self._sample.vocabulary.role
        if role[words[0]] is not Role.CONTENT:
            return 1.0 if words == (",",) else _SMALL_WORD
        if self.names.issuperset(words):
            return self.one_subject
        before = (_BRINGS_IN_A_THING.get(sample.roles[at - 1], _OTHER_NEIGHBOUR) for at in uses)
        thing = min(
            1.0, max(sum(before) / len(uses), 0 if self.has_articles else _WITHOUT_ARTICLES)
        )
        # A text about a thing names it again, while a habit falls evenly on all texts.
        evenly = sample.share_holding(len(uses) / sample.length) * sample.size
        bursts = max(0.0, 1 - len({sample.text_at[at] for at in uses}) / evenly)
        size = sum(role[word] is Role.CONTENT for word in words)
        size = size // 2 if is_unspaced(words[0]) else size
        topicality = _ANY_WORD + thing * (_THING + _SUBJECT * self.one_subject) + _BURSTS * bursts
        if size > 1:  # two words often name one thing, but four make a phrase
            topicality += _PAIR * self.one_subject - _FURTHER_WORD * (size - 2)
        return min(1.0, max(0.0, topicality))

    def _commonest_subject(self) -> float:
        """The rate of the commonest word that many texts use far more than is ordinary."""
        sample, vocabulary = self._sample, self._sample.vocabulary
        counts = (
            len(uses)
            for word, uses in sample.corpus.positions.items()
            if vocabulary.role[word] is Role.CONTENT
            and word not in self.names
            and len(uses) > _SUBJECT_LIFT * vocabulary.ordinary[word] * sample.length
            and len({sample.text_at[at] for at in uses}) >= sample.support
        )
        return max(counts, default=0) / sample.length


def _names(sample: Sample) -> frozenset[str]:
    """The words that take a capital inside a sentence, but for places and things."""
    words = Counter(_INSIDE_A_SENTENCE.findall("\n".join(sample.texts)))
    capitals = sum(count for word, count in words.items() if word.istitle())
    if not capitals or 5 * capitals > words.total():
        return frozenset()  # in German, or in headlines, a capital says nothing
    votes: Counter[str] = Counter()
    for word, count in words.items():
        if count > 1 and (family := sample.vocabulary.family.get(tokenise(word)[0])):
            votes[family] += count if word.istitle() else -3 * count
    uses, brought_in = sample.corpus.positions, (*ARTICLES, Role.LINK)
    return frozenset(
        word
        for word in +votes
        if sample.vocabulary.role[word] is Role.CONTENT
        and 3 * sum(sample.roles[at - 1] in brought_in for at in uses[word]) < len(uses[word])
    )
