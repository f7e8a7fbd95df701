"""`lang:fr` in the filter: it chooses cases by a column, and the figures follow it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.reading.spelling import name_key
from poncif.records import Case
from poncif.scoring.slices import is_in, values_in

_TERM = re.compile(r'(?<!\S)([^\s:"]+):(?:"([^"]*)"?|(\S*))')


@dataclass(frozen=True, slots=True)
class Term:
    column: str
    value: str
    whole: bool
    """Some case has just this value, so `plan:team` leaves `team plus` out."""

    def holds(self, case: Case) -> bool:
        if self.whole:
            return is_in(case, self.column, self.value)
        return any(self.value.casefold() in v.casefold() for v in values_in(case, self.column))


@dataclass(frozen=True, slots=True)
class ColumnFilter:
    terms: tuple[Term, ...] = ()
    typed: str = ""

    def holds(self, case: Case) -> bool:
        return all(term.holds(case) for term in self.terms)


def split_filter(words: str, cases: Sequence[Case]) -> tuple[ColumnFilter, str]:
    """The terms that name a column, and the other words, such as `10:30`."""
    if ":" not in words or not cases:
        return ColumnFilter(), words
    columns = {name_key(name): name for name in (*cases[0].meta, *cases[0].inputs)}
    terms, typed = [], []

    def take(found: re.Match[str]) -> str:
        if (column := columns.get(name_key(found[1]))) is None:
            return found[0]
        if value := (found[2] or found[3] or "").strip():
            terms.append(Term(column, value, any(is_in(case, column, value) for case in cases)))
            typed.append(found[0])
        return ""

    rest = _TERM.sub(take, words)
    return ColumnFilter(tuple(terms), " ".join(typed)), rest
