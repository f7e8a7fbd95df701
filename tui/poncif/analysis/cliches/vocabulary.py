"""What each token of a run does in a sentence, and which tokens are forms of one word."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from poncif.analysis.cliches.function_words import FUNCTION_WORDS
from poncif.analysis.cliches.tokens import END, START, is_unspaced, is_word, tokenise


class Role(Enum):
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


# How much a token narrows down ordinary prose: -ln of its chance to come next.
_RARITY = {
    Role.BOUNDARY: 0.0,
    Role.COMMA: 1.2,
    Role.MARK: 3.2,
    Role.FLOURISH: 4.5,
    Role.DETERMINER: 1.7,
    Role.LINK: 2.1,
    Role.GRAMMAR: 2.4,
    Role.MARKED: 4.4,
    Role.CONTENT: 4.4,
}
_CHARACTER_WEIGHT = 0.55
_MARKS = {
    **dict.fromkeys((START, END, "."), Role.BOUNDARY),
    **dict.fromkeys(',"()¿¡%€$£°&', Role.COMMA),
    **dict.fromkeys("?!:;*#", Role.MARK),
}
_LANGUAGE_SHARE = 0.08
_KNOWN_SHARE = 0.15
_SHORTEST_STEM = 4


class Vocabulary:
    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        counts = Counter(token for text in texts for token in text)
        languages = _languages_of(texts)
        known = {word: entry for at in languages[::-1] for word, entry in _lexicon(at).items()}
        endings = FUNCTION_WORDS[languages[0]].endings if languages else ()
        words = sum(count for token, count in counts.items() if is_word(token))
        unlisted = sum(counts[word] for word in known) < _KNOWN_SHARE * words
        self.family: dict[str, str] = {}
        self.role = dict(_MARKS)
        for token in counts:
            family, role = known.get(token) or _guess(token, endings, unlisted)
            self.family[token] = family
            self.role[family] = role
        self.rarity = {
            family: _RARITY[role] * (_CHARACTER_WEIGHT if is_unspaced(family) else 1)
            for family, role in self.role.items()
        }


def is_function_word(token: str) -> bool:
    """Whether any listed language uses the token as plain grammar."""
    entries = (_lexicon(at).get(token) for at in range(len(FUNCTION_WORDS)))
    return any(entry and entry.role is not Role.MARKED for entry in entries)


def _guess(token: str, endings: Sequence[str], unlisted: bool) -> Entry:
    if not is_word(token):
        return Entry(token, _MARKS.get(token, Role.FLOURISH))
    if is_unspaced(token):
        return Entry(token, Role.CONTENT)
    # In most alphabets the shortest words are the grammar.
    if unlisted and len(token) <= 3 and token.isalpha() and token < "\u0590":
        return Entry(token, Role.LINK if len(token) < 3 else Role.GRAMMAR)
    for ending in endings:
        if len(token) > _SHORTEST_STEM:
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
    lexicon = {}
    for role, listed in classes.items():
        for family in listed.split():
            forms = [form if form == "'s" else tokenise(form)[0] for form in family.split("/")]
            lexicon.update(dict.fromkeys(forms, Entry(f"{forms[0]}~{role.value}", role)))
    return lexicon
