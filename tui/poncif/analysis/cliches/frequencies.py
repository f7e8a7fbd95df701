"""How often ordinary language uses each word, according to the word lists of `wordfreq`.

The lists are read in place: importing the library takes twenty times as long as reading one.
"""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

from poncif.analysis.cliches.tokens import tokenise
from poncif.text import fold

_WORD = re.compile(r"[^\s\d!-&(-@\[-`{-¿\u2010-\u2027]+")
_ELIDED = ("c", "d", "j", "l", "m", "n", "s", "t", "qu")
_UNSPACED_LANGUAGES = ("zh", "ja")
_COMMONEST_BANDS = 300  # words that make up a thousandth of all text, or more
_RECOGNISED = 0.1
_SHELVES = 2048


def spellings(texts: Iterable[str]) -> set[str]:
    """The words as the lists spell them: `don't` whole, but `l'eau` as `l` and `eau`."""
    distinct = " ".join(set(" ".join(texts).split()))
    words = set(_WORD.findall(distinct.replace("’", "'").casefold()))
    return words.union(*(word.split("'") for word in words if "'" in word))


def ordinary_rates(language: str, words: set[str]) -> dict[str, float]:
    """For the tokens of these words, their shares of ordinary text, down to one in a million."""
    if language in _UNSPACED_LANGUAGES:
        return _character_rates(language)
    return _rates(language, sorted(_looked_up(words, _shelves(language))))


def recognise_language(words: Counter[str]) -> str | None:
    """The language whose commonest words make up most of these, if they make up a fair share."""
    covered = {
        language: sum(words[word] for word in common) for language, common in _commonest().items()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _RECOGNISED * words.total() else None


def _looked_up(words: set[str], shelves: list[str]) -> Iterator[tuple[int, str]]:
    for word in words:
        if entry := shelves[hash(word) % _SHELVES].partition(f"\n{word}\t")[2]:
            yield int(entry[:3]), word


def _rates(language: str, words: Iterable[tuple[int, str]]) -> dict[str, float]:
    """Each word comes after its rarity, in hundredths of a decade."""
    rates: dict[str, float] = defaultdict(float)
    for centibels, word in words:
        is_elided = word in _ELIDED and language in ("fr", "it")
        for token in tokenise(f"{word}'a")[:1] if is_elided else tokenise(word):
            rates[token] += 10 ** (-centibels / 100)
    return dict(rates)


@cache
def _character_rates(language: str) -> dict[str, float]:
    bands = enumerate(_read(language))
    return _rates(language, ((centibels, word) for centibels, band in bands for word in band))


@cache
def _commonest() -> dict[str, set[str]]:
    files = sorted(_folder().glob("small_*.msgpack.gz"))
    languages = (file.name.removeprefix("small_").partition(".")[0] for file in files)
    return {
        language: {fold(word) for band in _read(language, _COMMONEST_BANDS) for word in band}
        for language in languages
    }


@cache
def _shelves(language: str) -> list[str]:
    """Lines of a word and its rarity, shelved by the word's hash: a sixth of a dict's memory."""
    shelves = [""] * _SHELVES
    for centibels, band in enumerate(_read(language)):
        rarity = f"{centibels:03}"
        for word in band:
            shelves[hash(word) % _SHELVES] += f"\n{word}\t{rarity}"
    return shelves


def _read(language: str, most: int | None = None) -> Iterator[list[str]]:
    """A list is a header, then the words of each frequency, a hundredth of a decade apart."""
    with gzip.open(_folder() / f"small_{language}.msgpack.gz") as file:
        unpacker = msgpack.Unpacker(file, read_size=4096)
        bands = unpacker.read_array_header() - 1
        unpacker.skip()
        for _ in range(min(bands, most or bands)):
            yield unpacker.unpack()


def _folder() -> Path:
    spec = find_spec("wordfreq")
    assert spec and spec.origin, "wordfreq is a dependency"
    return Path(spec.origin).with_name("data")
