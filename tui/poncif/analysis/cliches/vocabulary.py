"""What each token of a run does in a sentence, and which tokens are forms of one word."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from poncif.analysis.cliches.function_words import FUNCTION_WORDS
from poncif.analysis.cliches.tokens import (
    EMOJI,
    END,
    START,
    is_emoji,
    is_unspaced,
    is_word,
    tokenise,
)


class Role(IntEnum):
    BOUNDARY = auto()
    COMMA = auto()
    MARK = auto()
    FLOURISH = auto()
    """A dash, an ellipsis, an emoji."""
    DETERMINER = auto()
    LINK = auto()
    GRAMMAR = auto()
    MARKED = auto()
    CONTENT = auto()


class Entry(NamedTuple):
    family: str
    role: Role
    common: bool = False


# How much a token narrows down ordinary prose: -ln of its chance to come next.
_RARITY = {
    Role.BOUNDARY: 0.0,
    Role.COMMA: 1.2,
    Role.MARK: 3.2,
    Role.FLOURISH: 5.0,
    Role.DETERMINER: 1.7,
    Role.LINK: 2.1,
    Role.GRAMMAR: 2.4,
    Role.MARKED: 4.4,
    Role.CONTENT: 4.4,
}
PLAIN = (Role.DETERMINER, Role.LINK, Role.GRAMMAR)
PAUSES = (Role.BOUNDARY, Role.COMMA, Role.MARK, Role.FLOURISH)
_LESS_COMMON = 1.2
_EMOJI_RARITY = 8.0
_TOPIC_RARITY, _TOPIC_SHARE = 2.2, 0.15
_CHARACTER_WEIGHT = 0.55
_MARKS = {
    **dict.fromkeys((START, END, "."), Role.BOUNDARY),
    **dict.fromkeys(',"()¿¡%€$£°&', Role.COMMA),
    **dict.fromkeys("?!:;*#", Role.MARK),
}
_LANGUAGE_SHARE = 0.08
_KNOWN_SHARE = 0.15
_SHORTEST_STEM = 4
_PROPER_NAME = re.compile(r" [a-z]++,? ([A-Z]\w+)")


class Vocabulary:
    def __init__(self, texts: Sequence[Sequence[str]], written: Sequence[str]) -> None:
        counts = Counter(token for text in texts for token in text)
        languages = _languages_of(texts)
        known = {word: entry for at in languages[::-1] for word, entry in _lexicon(at).items()}
        endings = FUNCTION_WORDS[languages[0]].endings if languages else ()
        words = sum(count for token, count in counts.items() if is_word(token))
        unlisted = sum(counts[word] for word in known) < _KNOWN_SHARE * words
        self.family: dict[str, str] = {}
        self.role = dict(_MARKS)
        self.common = {",", '"'}
        for token in counts:
            family, role, common = known.get(token) or _guess(token, endings, unlisted)
            self.family[token] = family
            self.role[family] = role
            if common or (unlisted and role in PLAIN):
                self.common.add(family)
        self.rarity = {family: self._rarity(family, role) for family, role in self.role.items()}
        self.topics = frozenset(self._topics(texts, written))
        self.rarity |= dict.fromkeys(self.topics, _TOPIC_RARITY)
        self.rarity[EMOJI] = _EMOJI_RARITY

    def is_article(self, family: str) -> bool:
        return self.role[family] is Role.DETERMINER and family in self.common

    def _topics(self, texts: Sequence[Sequence[str]], written: Sequence[str]) -> list[str]:
        """The things that many texts speak of: names, and words that follow an article."""
        uses: Counter[str] = Counter()
        determined: Counter[str] = Counter()
        pairs = Counter(pair for text in texts for pair in pairwise((".", *text)))
        for (before, token), count in pairs.items():
            if self.role[family := self.family[token]] is Role.CONTENT:
                uses[family] += count
                determined[family] += count * self.is_article(self.family.get(before, "."))
        names = Counter(tokenise(" ".join(_PROPER_NAME.findall("\n".join(written)))))
        for token, count in names.items():
            if (name := self.family.get(token, "")) in uses:
                determined[name] = max(determined[name], count)
        enough = max(4, _TOPIC_SHARE * len(texts))
        return [word for word, count in determined.items() if count >= max(enough, uses[word] / 2)]

    def rarity_of(self, run: Sequence[str]) -> float:
        """The second word of a name, as in `petit déjeuner`, tells less than the first."""
        total, previous = 0.0, None
        for token in run:
            role = self.role[token]
            second = role is previous is Role.CONTENT and not is_unspaced(token)
            total += self.rarity[token] / (2 if second else 1)
            previous = role
        return total

    def _rarity(self, family: str, role: Role) -> float:
        rarity = _RARITY[role] + _LESS_COMMON * (role in PLAIN and family not in self.common)
        return rarity * _CHARACTER_WEIGHT if is_unspaced(family) else rarity


def is_content_word(token: str) -> bool:
    """Whether the token is a word that no listed language uses as grammar."""
    return is_word(token) and token not in _all_function_words()


@cache
def _all_function_words() -> frozenset[str]:
    return frozenset(word for at in range(len(FUNCTION_WORDS)) for word in _lexicon(at))


def _guess(token: str, endings: Sequence[str], unlisted: bool) -> Entry:
    if not is_word(token):
        return Entry(EMOJI if is_emoji(token) else token, _MARKS.get(token, Role.FLOURISH))
    if is_unspaced(token):
        return Entry(token, Role.CONTENT)
    if token.isdigit():
        return Entry(token, Role.DETERMINER, common=True)
    # In most alphabets the shortest words are the grammar.
    if unlisted and len(token) <= 3 and token.isalpha() and token < "\u0590":
        return Entry(token, Role.LINK if len(token) < 3 else Role.GRAMMAR)
    for ending in endings:
        # A last vowel goes from shorter words too: `vero` and `vera`, `take` and `taking`.
        shortest = _SHORTEST_STEM - 1 if ending in ("a", "e", "o") else _SHORTEST_STEM
        if len(token) > shortest and len(token) - len(ending) > 2:
            token = token.removesuffix(ending)
    return Entry(token + "~", Role.CONTENT)


def _languages_of(texts: Sequence[Sequence[str]]) -> list[int]:
    """The listed languages that a fair share of the texts are in, commonest first."""
    lexicons = [_lexicon(at).keys() for at in range(len(FUNCTION_WORDS))]
    distinct = [set(text) for text in texts]
    hits = [[len(lexicon & words) for lexicon in lexicons] for words in distinct]
    overall = [sum(column) for column in zip(*hits, strict=True)]
    preferred = sorted(range(len(overall)), key=lambda at: -overall[at])
    votes = Counter(max(preferred, key=row.__getitem__) for row in hits if any(row))
    return [at for at, count in votes.most_common() if count >= _LANGUAGE_SHARE * len(texts)]


@cache
def _lexicon(language: int) -> dict[str, Entry]:
    words = FUNCTION_WORDS[language]
    classes = {
        Role.DETERMINER: words.determiners,
        Role.LINK: words.links,
        Role.GRAMMAR: words.grammar,
        Role.MARKED: words.marked,
    }
    commonest = set(tokenise(words.commonest))
    lexicon = {}
    for role, listed in classes.items():
        for family in listed.split():
            forms = [form if form == "'s" else tokenise(form)[0] for form in family.split("/")]
            entry = Entry(f"{forms[0]}~{role.value}", role, forms[0] in commonest)
            lexicon.update(dict.fromkeys(forms, entry))
    return lexicon
