"""How often ordinary language uses each word, according to the `wordfreq` library."""

from collections import Counter, defaultdict
from functools import cache

from poncif.analysis.cliches.tokens import tokenise
from poncif.text import fold

_COMMONEST_BANDS = 300  # words that make up a thousandth of all text, or more
_RECOGNISED = 0.1


@cache
def ordinary_rates(language: str) -> dict[str, float]:
    """Each token's share of ordinary text, down to one in a million."""
    import wordfreq

    rates: dict[str, float] = defaultdict(float)
    for word, rate in wordfreq.get_frequency_dict(language, "small").items():
        if language in ("fr", "it") and word in ("c", "d", "j", "l", "m", "n", "s", "t", "qu"):
            tokens = tokenise(f"{word}'a")[:1]  # the list holds elided words bare
        elif word.isalpha() and (word.isascii() or word < "\u0590") and "œ" not in word:
            tokens = [fold(word)]
        else:
            tokens = tokenise(word)
        for token in tokens:
            rates[token] += rate
    return dict(rates)


def recognise_language(words: Counter[str]) -> str | None:
    """The language whose commonest words make up most of these, if they make up a fair share."""
    covered = {
        language: sum(words[word] for word in common) for language, common in _commonest().items()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _RECOGNISED * words.total() else None


@cache
def _commonest() -> dict[str, set[str]]:
    """Reads every language's list, which takes a third of a second."""
    import wordfreq

    return {
        language: {
            fold(word) for band in wordfreq.read_cBpack(path)[:_COMMONEST_BANDS] for word in band
        }
        for language, path in sorted(wordfreq.available_languages("small").items())
    }
