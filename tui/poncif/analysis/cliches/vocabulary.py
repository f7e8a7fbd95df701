"""What each token of a run does in a sentence, and which tokens are forms of one word."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache
from itertools import chain

from poncif.analysis.cliches.frequencies import ordinary_rates, recognise_language, spellings
from poncif.analysis.cliches.function_words import FUNCTION_WORDS, FunctionWords
from poncif.analysis.cliches.tokens import (
    ELLIPSIS,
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
    """A full stop, or a mark of code or Markdown: no cliché holds one."""
    MARK = auto()
    INDEFINITE = auto()
    DETERMINER = auto()
    AND = auto()
    LINK = auto()
    GRAMMAR = auto()
    MARKED = auto()
    CONTENT = auto()


PAUSES = (Role.BOUNDARY, Role.MARK)
ARTICLES = (Role.INDEFINITE, Role.DETERMINER)
PLAIN = (*ARTICLES, Role.AND, Role.LINK, Role.GRAMMAR)
# Word lists leave out punctuation. These are rough rates for each word of prose.
_MARK_RATES = {",": 0.05, "?": 0.005, "!": 0.005, ":": 0.004, ";": 0.002, "—": 0.0015}
_MARK_RATES |= {ELLIPSIS: 0.002, EMOJI: 0.0005}
_ANDS = ("and", "et", "y", "und", "e", "och", "ve", "и")
_RAREST = 1e-6
_GRAMMAR_RATE = 0.002
_LANGUAGE_SHARE = 0.08
_KNOWN_SHARE = 0.6
_SHORTEST_STEM = 4


class Vocabulary:
    def __init__(self, texts: Sequence[Sequence[str]], written: Sequence[str]) -> None:
        spelt = spellings(written)
        counts = Counter(chain.from_iterable(texts))
        words = Counter({token: count for token, count in counts.items() if token.isalpha()})
        languages = _languages_of(texts)
        self.by_language = list(languages.values())
        """The indexes of the texts in each language."""
        listed = list(languages)
        lists = [ordinary_rates(row.language, spelt) for row in listed]
        found = sum(words[word] for word in set().union(*lists) if word in words)
        if found <= _KNOWN_SHARE * words.total():
            language = recognise_language(words) or (listed[0].language if listed else "en")
            if language not in (row.language for row in listed):
                listed = [row for row in FUNCTION_WORDS if row.language == language]
                lists = [ordinary_rates(language, spelt)]
                self.by_language = []
        known = {word: entry for row in listed[::-1] for word, entry in _lexicon(row).items()}
        endings = listed[0].endings if listed else ()
        self.family: dict[str, str] = {}
        """For each token, the name that it shares with the other forms of its word."""
        self.role = dict.fromkeys((START, END, "."), Role.BOUNDARY)
        self.ordinary: dict[str, float] = defaultdict(float)
        """Each family's share of ordinary text."""
        for token in counts:
            rate = max([rates.get(token, _RAREST) for rates in lists])
            family, role = known.get(token) or _guess(token, endings)
            if not listed and role is Role.CONTENT and rate >= _GRAMMAR_RATE:
                role = Role.LINK
            self.family[token] = family
            self.role[family] = role
            self.ordinary[family] += _GRAMMAR_RATE if token[0].isdigit() else rate
        self.ordinary.update(_MARK_RATES)


def is_content_word(token: str) -> bool:
    """Whether the token is a word that no listed language uses as grammar."""
    return is_word(token) and token not in _function_words()


def _guess(token: str, endings: Sequence[str]) -> tuple[str, Role]:
    if is_emoji(token):
        return EMOJI, Role.MARK
    if not is_word(token):
        return token, Role.MARK if token in _MARK_RATES else Role.BOUNDARY
    if is_unspaced(token):
        return token, Role.CONTENT
    if token[0].isdigit():
        return token, Role.DETERMINER
    if len(token) == 1 and token.isascii():
        return token, Role.BOUNDARY  # an initial, a variable, or the letter of an option
    for ending in endings:
        # A last vowel goes from shorter words too: `vero` and `vera`, `take` and `taking`.
        shortest = _SHORTEST_STEM - 1 if ending in ("a", "e", "o") else _SHORTEST_STEM
        if len(token) > shortest and len(token) - len(ending) > 2:
            token = token.removesuffix(ending)
    return token + "~", Role.CONTENT


def _languages_of(texts: Sequence[Sequence[str]]) -> dict[FunctionWords, list[int]]:
    """The texts of each listed language that has a fair share of them, commonest first."""
    lexicons = [set(_lexicon(row)) for row in FUNCTION_WORDS]
    small_words = map(_function_words().intersection, texts)
    hits = [[len(lexicon & words) for lexicon in lexicons] for words in small_words]
    overall = [sum(column) for column in zip(*hits, strict=True)]
    preferred = sorted(range(len(overall)), key=lambda at: -overall[at])
    groups = defaultdict(list)
    for index, row in enumerate(hits):
        if any(row):
            groups[FUNCTION_WORDS[max(preferred, key=row.__getitem__)]].append(index)
    fair = [item for item in groups.items() if len(item[1]) >= _LANGUAGE_SHARE * len(texts)]
    return dict(sorted(fair, key=lambda item: -len(item[1])))


@cache
def _function_words() -> frozenset[str]:
    return frozenset().union(*map(_lexicon, FUNCTION_WORDS))


@cache
def _lexicon(words: FunctionWords) -> dict[str, tuple[str, Role]]:
    classes = {
        Role.INDEFINITE: words.indefinite,
        Role.DETERMINER: words.determiners,
        Role.LINK: words.links,
        Role.GRAMMAR: words.grammar,
        Role.MARKED: words.marked,
    }
    lexicon = {}
    for role, listed in classes.items():
        for family in listed.split():
            forms = [form if form == "'s" else tokenise(form)[0] for form in family.split("/")]
            own = Role.AND if role is Role.LINK and forms[0] in _ANDS else role
            lexicon.update(dict.fromkeys(forms, (f"{forms[0]}~{role.value}", own)))
    return lexicon
