"""Turns the words that a user selected in one answer into the pattern behind them."""

import math
import re
from collections.abc import Iterator, Sequence

from poncif.analysis.cliches.alternations import with_alternations
from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.cliches.pivots import find_pivot
from poncif.analysis.cliches.sample import FEWEST_TEXTS, Sample
from poncif.analysis.cliches.shapes import find_shapes
from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.cliches.vocabulary import PAUSES, Role
from poncif.analysis.cliches.wording import Wording

_MOST_TOKENS = 60
_MOST_TRIED = 6
_WHOLE_BONUS = 1.6
_ENOUGH_RARITY = 40.0
_SYNTAX = re.compile(r"[\[\]/]")


def generalise(selection: str, texts: Sequence[str]) -> str:
    """The selection less what other answers vary, as a pattern; itself if they share nothing."""
    sample = Sample(texts)
    family = sample.vocabulary.family
    tokens = [family.get(token, "") for token in tokenise(selection)[:_MOST_TOKENS]]
    choices = sorted(_choices(tokens, sample), key=lambda choice: -choice[0])
    for _, slots in choices[:_MOST_TRIED]:
        for wanted in (with_alternations(slots, sample.matches(slots), sample), slots):
            written = Wording(sample).write(wanted) if sample.corpus.members(wanted) else ""
            if (pattern := Pattern.try_parse(written)) and pattern.matches(selection):
                return written
    return " ".join(_SYNTAX.sub(" ", selection).split())


def _choices(tokens: list[str], sample: Sample) -> Iterator[tuple[float, list[Slot]]]:
    """The shapes that the selection holds, each weighed by its breadth and its rarity."""
    role, ordinary = sample.vocabulary.role, sample.vocabulary.ordinary
    words = sum(role.get(token) not in PAUSES for token in tokens)
    for shape in find_shapes(sample, FEWEST_TEXTS, tokens) if tokens else ():
        remaining = iter(tokens)
        if shape.opens or not all(token in remaining for token in shape.tokens):
            continue
        kept = [own for own in shape.roles if own not in PAUSES]
        is_whole = len(kept) == words
        # Nobody selects a sentence to point at its `the` or its `is a`.
        if is_whole or len(kept) > 2 or max(kept, default=0) >= Role.MARKED:
            rarity = min(-sum(math.log(ordinary[token]) for token in shape.tokens), _ENOUGH_RARITY)
            # The answer that the selection came from matches anything, so it proves nothing.
            weight = (shape.support - 1) * (rarity + len(kept) / 100) ** 0.5
            yield weight * (_WHOLE_BONUS if is_whole else 1), shape.slots
    pivot = find_pivot(sample)
    if pivot and any((token,) in pivot.options for token in tokens):
        yield len(sample.corpus.members([pivot])) * (_ENOUGH_RARITY / 3) ** 0.5, [pivot]
