"""A cliché as users read and write it: words, gaps and alternations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from poncif.analysis.cliches.corpus import Corpus, Slot
from poncif.analysis.cliches.layouts import Layout, layout_named
from poncif.analysis.cliches.tokens import END, START, is_word, locate, tokenise
from poncif.errors import PoncifError
from poncif.text import fold

GAP = "…"

_SYNTAX = re.compile(
    r"(?P<named>\[(?i:start|end|ellipsis|emoji)\])"
    r"|(?P<opens>\[(?i:new sentence)\])"
    r"|(?P<gap>…|\.{3}|\[[^\[\]]*\])"
    r"|(?P<stem>[^\W\d_]{2,}+)\((?P<suffixes>[^\W\d_]{1,3}(?:/[^\W\d_]{1,3})*)\)(?![\w/])"
    r"|\((?P<group>[^()…/]+(?:/[^()…/]+)+)\)"
    r"|(?P<chunk>(?:(?!\.{3})[^\s…\[(])+|\()"
)
_ALTERNATION = re.compile(r"(\W*)(\w[^/]*(?:/[^/]+?)+?)([.,;:!?\"»”)]*)")
_FRACTION = re.compile(r"\d/\d")
# Tokens that a text can hold without holding their letters, as `d'` holds `de`.
_IMPLIED = frozenset(
    tokenise("ce de je le me ne se te tu si que jusque lorsque puisque quelque presque")
    + tokenise("is are have will am would not shall")
)
_SAME_WORDS = 0.7
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str = field(compare=False)
    key: str
    """The same for patterns that differ only by case, accents, apostrophes or gap spelling."""
    slots: tuple[Slot, ...] = field(compare=False, repr=False)
    _clues: tuple[str, ...] = field(compare=False, repr=False)
    layout: Layout | None = field(default=None, compare=False, repr=False)
    """What it matches in place of `slots`, if it names a layout."""

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        text = " ".join(text.split())
        if layout := layout_named(text):
            return cls(layout.pattern, layout.name, (), (), layout)
        slots = tuple(_slots(text))
        if all(slot.options in (((START,),), ((END,),)) for slot in slots):
            raise PoncifError(
                f"The pattern '{text}' has no word or mark to match.",
                hint="Write words, with … for a gap, as in: not just …, it's …"
                " Or name a layout, such as [bullets] or [a title].",
            )
        return cls(text, " ".join(map(_key, slots)), slots, _clues(slots))

    @classmethod
    def try_parse(cls, text: str) -> "Pattern | None":
        try:
            return cls.parse(text)
        except PoncifError:
            return None

    @property
    def words(self) -> frozenset[str]:
        """Its literal words, in their normal form."""
        tokens = (token for slot in self.slots for option in slot.options for token in option)
        return frozenset(filter(is_word, tokens))

    def matches(self, text: str) -> bool:
        return bool(members_of([self], [text])[0])

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The offsets in `text` of the literal words of each match, neighbours joined."""
        if self.layout:
            return self.layout.spans(text)
        if not self._possible_in([fold(text)]):
            return []
        located = locate(text)
        spans: list[tuple[int, int]] = []
        for match in Corpus([[item.token for item in located]]).occurrences(self.slots):
            previous = None
            for position in (at for slot in match for at in slot if 0 < at <= len(located)):
                _, start, end = located[position - 1]
                if spans and (previous == position - 1 or start < spans[-1][1]):
                    start = spans.pop()[0]
                spans.append((start, end))
                previous = position
        return spans

    def resembles(self, other: "Pattern") -> bool:
        """Whether the two are one cliché, give or take a word or a gap."""
        ours, theirs = self.words, other.words
        if self == other or not ours or not theirs:
            return self == other
        shared = len(ours & theirs)
        if shared >= _SAME_WORDS * len(ours | theirs):
            return shared > 2 or self._within(other) or other._within(self)
        mostly = shared > 1 and 2 * shared >= len(ours | theirs)
        return mostly and (self._within(other) or other._within(self))

    def _within(self, other: "Pattern") -> bool:
        remaining = iter(other.slots)
        return all(
            any(set(slot.options) & set(theirs.options) for theirs in remaining)
            for slot in self.slots
            if is_word(slot.options[0][0])
        )

    def _possible_in(self, folded: Sequence[str]) -> Sequence[int]:
        """The indexes of the texts that have all its clues."""
        possible: Sequence[int] = range(len(folded))
        for clue in self._clues:
            possible = [at for at in possible if clue in folded[at]]
        return possible


def members_of(patterns: Sequence[Pattern], texts: Sequence[str]) -> list[list[int]]:
    """For each pattern, the indexes of the texts that match; each text is read only once."""
    members = [pattern.layout.members(texts) if pattern.layout else [] for pattern in patterns]
    worded = [pattern for pattern in patterns if pattern.slots]
    folded = list(map(fold, texts)) if worded else []
    worth_reading = sorted({at for pattern in worded for at in pattern._possible_in(folded)})
    options = (option for pattern in worded for slot in pattern.slots for option in slot.options)
    wanted = {token for option in options for token in option}
    for offset in range(0, len(worth_reading), _BATCH):
        batch = worth_reading[offset : offset + _BATCH]
        corpus = Corpus((tokenise(texts[index]) for index in batch), only=wanted)
        for pattern, found in zip(patterns, members, strict=True):
            if pattern.slots:
                found += (batch[at] for at in corpus.members(pattern.slots))
    return members


def _slots(text: str) -> Iterator[Slot]:
    started = gap = opens = False
    for piece in _SYNTAX.finditer(text):
        gap = gap or (started and piece.lastgroup == "gap")
        opens = opens or piece.lastgroup == "opens"
        for options in _choices(piece):
            yield Slot(options, gap, opens)
            started, gap, opens = True, False, False


def _key(slot: Slot) -> str:
    marks = (f"{GAP} " if slot.after_gap else "") + ("^" if slot.opens else "")
    return marks + "/".join(map("+".join, slot.options))


def _choices(piece: re.Match[str]) -> list[tuple[tuple[str, ...], ...]]:
    if piece["named"]:
        return [((piece["named"].lower(),),)]
    if piece["stem"]:
        endings = ("", *piece["suffixes"].split("/"))
        return _alternation("/".join(piece["stem"] + ending for ending in endings))
    if piece["group"]:
        return _alternation(piece["group"])
    chunk = piece["chunk"] or ""
    if "/" not in chunk.strip("/") or _FRACTION.search(chunk):
        return _literal(chunk)
    if parts := _ALTERNATION.fullmatch(chunk):
        return [*_literal(parts[1]), *_alternation(parts[2]), *_literal(parts[3])]
    return _alternation(chunk)


def _literal(text: str) -> list[tuple[tuple[str, ...], ...]]:
    return [((token,),) for token in _tokens(text)]


def _alternation(text: str) -> list[tuple[tuple[str, ...], ...]]:
    options = sorted({tokens for option in text.split("/") if (tokens := _tokens(option))})
    if len(options) == 1:
        return [((token,),) for token in options[0]]
    return [tuple(options)] if options else []


def _tokens(text: str) -> tuple[str, ...]:
    if text.endswith(("'", "’")) and len(elided := tokenise(text + "a")) > 1:
        return tuple(elided[:-1])
    return tuple(tokenise(f" {text} "))


def _clues(slots: Sequence[Slot]) -> tuple[str, ...]:
    """A few long words that a matching text must contain, to rule most texts out cheaply."""
    words = {slot.options[0][0] for slot in slots if len(slot.options) == 1}
    plain = [word for word in words - _IMPLIED if word.isascii() and word.isalnum()]
    plain = [word for word in plain if "oe" not in word]  # a text may write it œ
    return tuple(sorted(plain, key=lambda word: (-len(word), word))[:4])
