"""Writes a match as a pattern that a person can read, in the answers' own spelling."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.pattern import GAP
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import (
    ELLIPSIS,
    EMOJI,
    END,
    SENTENCE,
    SENTENCE_ENDS,
    START,
    Located,
    is_unspaced,
    is_word,
    locate,
    tokenise,
)
from poncif.analysis.cliches.vocabulary import Role

Stretch = list[range]
"""The same part of a pattern in each of its matches."""

_MOST_READ = 40
_MOST_SPELT = 5
_MOST_OPTIONS = 5
_STRAY_FORM = 0.1
_STRAY_LONE_FORM = 0.12  # with no frame around it, a rare form is often another word
_LONGEST_SUFFIX = 3
_HUGS_LEFT = tuple(",.)。，、！？：；")


class Wording:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._located: dict[int, list[Located]] = {}

    def write(self, slots: Sequence[Slot]) -> str:
        matches = self._sample.corpus.occurrences(slots)
        matches = matches[:: len(matches) // _MOST_READ + 1]
        stray = _STRAY_FORM if len(slots) > 1 else _STRAY_LONE_FORM
        edges = [0, *(at for at, slot in enumerate(slots) if slot.after_gap), len(slots)]
        opens = _mostly([self._opens(match[0].start) for match in matches])
        is_value = slots[-1].options == ((END,),)
        parts = [
            self._run(
                [range(match[start].start, match[stop - 1].stop) for match in matches],
                stray,
                capital=None if is_value else opens and not start,
            )
            for start, stop in pairwise(edges)
        ]
        if not opens:
            parts.insert(0, "")
        if not _mostly([self._closes(match[-1].stop) for match in matches]):
            parts.append("")
        text = parts[0]
        for part in parts[1:]:
            before = "" if not text or is_unspaced(text[-1]) else " "
            hugs = not part or part.startswith(_HUGS_LEFT) or is_unspaced(part)
            text += f"{before}{GAP}{'' if hugs else ' '}{part}"
        return f"{SENTENCE} {text}" if slots[0].opens else text

    def _opens(self, position: int) -> bool:
        token = self._sample.literal.tokens[position]
        opens = position in self._sample.sentence_starts and is_word(token)
        return token == START or bool(opens)

    def _closes(self, position: int) -> bool:
        tokens = self._sample.literal.tokens
        ended = tokens[position - 1] in ("?", "!", END)
        return ended or tokens[position] in (*SENTENCE_ENDS, END)

    def _run(self, stretch: Stretch, stray: float, *, capital: bool | None) -> str:
        """Word by word, where `isn't` is one word. With no `capital`, the case is left alone."""
        length = len(stretch[0])
        few = stretch[:_MOST_SPELT]
        cuts = [
            at
            for at in range(1, length)
            if not any(self._same_word(match[at - 1], match[at]) for match in few)
        ]
        text = previous = ""
        for start, stop in pairwise([0, *cuts, length]):
            word = self._choice([match[start:stop] for match in stretch], stray, capital)
            capital = None if capital is None else word in (START, "?", "!", ".")
            if start:
                joint = _usual([self._joint(match[start]) for match in few])
                crowded = previous.endswith(ELLIPSIS) or bool({"/", "["} & {*previous, *word})
                crowded = crowded or word.endswith(")") or previous.endswith(")")
                text += " " if crowded and not word.startswith(_HUGS_LEFT) else joint
            text += word
            previous = word
        return text

    def _choice(self, stretch: Stretch, stray: float, capital: bool | None) -> str:
        forms: dict[tuple[str, ...], Stretch] = defaultdict(list)
        for match in stretch:
            forms[tuple(self._sample.literal.tokens[match.start : match.stop])].append(match)
        ranked = sorted(forms, key=lambda form: -len(forms[form]))
        if len(ranked) > 2 and self._sample.corpus.tokens[stretch[0].start] == EMOJI:
            return EMOJI
        usual = [form for form in ranked if len(forms[form]) > stray * len(stretch)]
        options = [
            self._cased(forms[form], form, capital) for form in usual[:_MOST_OPTIONS] or ranked[:1]
        ]
        if capital is False and options[0].islower():
            options = [
                option.lower() if option.istitle() and option[1:] else option for option in options
            ]
        if inflected := _with_suffixes(options):
            return inflected
        text = "/".join(options)
        return f"({text})" if len(options) > 1 and " " in text else text

    def _cased(self, stretch: Stretch, form: tuple[str, ...], capital: bool | None) -> str:
        """The usual spelling, with a capital only if it opens a sentence or always has one."""
        spellings = [self._spelling(match, form) for match in stretch[:_MOST_SPELT]]
        usual = _usual(spellings)
        if capital is None:
            return usual
        plain = self._sample.roles[stretch[0].start] is not Role.CONTENT and form[0] != "i"
        varies = len({spelling[0] for spelling in spellings}) > 1
        first = (usual[0].upper() if capital else usual[0].lower()) if plain or varies else usual[0]
        cased = first + usual[1:]
        if cased == usual or any(map(str.isupper, usual[1:])):
            return usual
        return cased if tokenise(cased) == tokenise(usual) else usual

    def _spelling(self, match: range, tokens: tuple[str, ...]) -> str:
        if tokens[0] in (START, END, ELLIPSIS, "."):
            return " ".join(tokens)
        text = self._sample.texts[self._sample.text_at[match.start]]
        written = text[self._at(match[0]).start : self._at(match[-1]).end]
        if written.isascii() and (written.lower(),) == tokens and written.isalpha():
            return written
        written = " ".join(written.replace("’", "'").split())
        # Only part of a word may be in the match, as `hôtel` is of `l'hôtel`.
        for spelling in (written, *re.split("'", written, maxsplit=1)):
            if tuple(tokenise(f" {spelling} ")) == tokens and not re.search(r"[/\[\]]", spelling):
                return spelling
        return " ".join(tokens)

    def _joint(self, position: int) -> str:
        """What stands before this token: a space, a hyphen or nothing."""
        if {START, END} & {*self._sample.literal.tokens[position - 1 : position + 1]}:
            return " "
        text = self._sample.texts[self._sample.text_at[position]]
        joint = text[self._at(position - 1).end : self._at(position).start]
        tokens = self._sample.literal.tokens[position - 1 : position + 1]
        is_fraction = joint == "/" and all(map(str.isdecimal, tokens))
        return joint if joint in ("", "-", ".") or is_fraction else " "

    def _same_word(self, first: int, second: int) -> bool:
        if {START, END} & {*self._sample.literal.tokens[first : second + 1]}:
            return False
        return self._at(first).start == self._at(second).start

    def _at(self, position: int) -> Located:
        index = self._sample.text_at[position]
        if index not in self._located:
            self._located[index] = locate(self._sample.texts[index])
        return self._located[index][position - self._sample.literal.positions[START][index] - 1]


def _with_suffixes(options: list[str]) -> str | None:
    """`play(s/ed)` for `plays`, `play` and `played`."""
    stem, *others = sorted(options, key=len)
    inflects = all(
        other.isalpha()
        and other.lower().startswith(stem.lower())
        and 0 < len(other) - len(stem) <= _LONGEST_SUFFIX
        for other in others
    )
    if not (others and inflects and len(stem) > 2):
        return None
    return f"{stem}({'/'.join(other[len(stem) :] for other in others)})"


def _usual(spellings: list[str]) -> str:
    return max(spellings, key=spellings.count)


def _mostly(votes: list[bool]) -> bool:
    return sum(votes) >= 0.6 * len(votes)
