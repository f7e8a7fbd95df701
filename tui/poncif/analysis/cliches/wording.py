"""Writes a match as a pattern that a person can read, in the answers' own spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.pattern import GAP
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.tokens import (
    ELLIPSIS,
    END,
    START,
    Located,
    is_unspaced,
    is_word,
    locate,
    tokenise,
)

Stretch = list[range]
"""The same part of a pattern in each of its matches."""

_MOST_READ = 40
_MOST_OPTIONS = 5
_HUGS_LEFT = tuple(",.)。，、！？：；")


class Wording:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._located: dict[int, list[Located]] = {}

    def write(self, slots: Sequence[Slot], matches: list[list[range]]) -> str:
        matches = matches[:: len(matches) // _MOST_READ + 1]
        edges = [0, *(at for at, slot in enumerate(slots) if slot.after_gap), len(slots)]
        parts = [
            self._run([range(match[start].start, match[stop - 1].stop) for match in matches])
            for start, stop in pairwise(edges)
        ]
        if not _mostly([self._opens(match[0].start) for match in matches]):
            parts.insert(0, "")
        if not _mostly([self._closes(match[-1].stop) for match in matches]):
            parts.append("")
        text = parts[0]
        for part in parts[1:]:
            before = "" if not text or is_unspaced(text[-1]) else " "
            hugs = not part or part.startswith(_HUGS_LEFT) or is_unspaced(part)
            text += f"{before}{GAP}{'' if hugs else ' '}{part}"
        return text

    def _opens(self, position: int) -> bool:
        token = self._sample.literal.tokens[position]
        opens = self._sample.sentence_starts >> position & 1 and is_word(token)
        return token == START or bool(opens)

    def _closes(self, position: int) -> bool:
        tokens = self._sample.literal.tokens
        return bool(self._sample.sentence_ends >> position & 1) or tokens[position - 1] in "?!"

    def _run(self, stretch: Stretch) -> str:
        """Written word by word, where `isn't` and `d'un` are one word."""
        length = len(stretch[0])
        cuts = [
            at
            for at in range(1, length)
            if not any(self._same_word(match[at - 1], match[at]) for match in stretch)
        ]
        text = previous = ""
        for start, stop in pairwise([0, *cuts, length]):
            word = self._choice([match[start:stop] for match in stretch])
            if start:
                joint = Counter(self._joint(match[start]) for match in stretch).most_common(1)[0][0]
                crowded = previous.endswith(ELLIPSIS) or "/" in previous + word
                text += " " if crowded and not word.startswith(_HUGS_LEFT) else joint
            text += word
            previous = word
        return text

    def _choice(self, stretch: Stretch) -> str:
        spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for match in stretch:
            tokens = tuple(self._sample.literal.tokens[match.start : match.stop])
            spellings[tokens][self._spelling(match, tokens)] += 1
        ranked = sorted(spellings.values(), key=lambda counts: -counts.total())[:_MOST_OPTIONS]
        options = [counts.most_common(1)[0][0] for counts in ranked]
        text = "/".join(options)
        return f"({text})" if len(options) > 1 and " " in text else text

    def _spelling(self, match: range, tokens: tuple[str, ...]) -> str:
        if tokens[0] in (START, END, ELLIPSIS, "."):
            return " ".join(tokens)
        text = self._sample.texts[self._sample.text_at[match.start]]
        written = text[self._at(match[0]).start : self._at(match[-1]).end]
        written = " ".join(written.replace("’", "'").split())
        # Only part of a word may be in the match, as `hôtel` is of `l'hôtel`.
        for spelling in (written, *re.split("'", written, maxsplit=1)):
            if tuple(tokenise(f" {spelling} ")) == tokens and not re.search(r"[/\[\]]", spelling):
                return spelling
        return " ".join(tokens)

    def _joint(self, position: int) -> str:
        """What stands before this token: a space, a hyphen or nothing."""
        if self._sample.literal.tokens[position - 1] == START:
            return " "
        text = self._sample.texts[self._sample.text_at[position]]
        joint = text[self._at(position - 1).end : self._at(position).start]
        return joint if joint in ("", "-") else " "

    def _same_word(self, first: int, second: int) -> bool:
        if self._sample.literal.tokens[first] == START:
            return False
        return self._at(first).start == self._at(second).start

    def _at(self, position: int) -> Located:
        index = self._sample.text_at[position]
        if index not in self._located:
            self._located[index] = locate(self._sample.texts[index])
        return self._located[index][position - self._sample.literal.positions[START][index] - 1]


def _mostly(votes: list[bool]) -> bool:
    return sum(votes) >= 0.6 * len(votes)
