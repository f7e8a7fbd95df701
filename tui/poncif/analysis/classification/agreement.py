"""How far several label columns agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from poncif.reading.spelling import label_key
from poncif.records import Case


@dataclass(frozen=True, slots=True)
class Agreement:
    """Of two columns, on the cases that both label."""

    columns: tuple[str, str]
    cases: int
    share: float
    kappa: float | None
    """Cohen's. None when both columns give one and the same label throughout."""


def agreements(cases: Sequence[Case]) -> list[Agreement]:
    """One for each pair of columns that share a case."""
    tables: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    for case in cases:
        for one, other in combinations(sorted(case.votes), 2):
            cell = label_key(case.votes[one]), label_key(case.votes[other])
            tables.setdefault((one, other), Counter())[cell] += 1
    return [_agreement(columns, table) for columns, table in sorted(tables.items())]


def is_disputed(case: Case) -> bool:
    return len(set(map(label_key, case.votes.values()))) > 1


def _agreement(columns: tuple[str, str], table: Counter[tuple[str, str]]) -> Agreement:
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    total = table.total()
    observed = sum(table[label, label] for label in firsts) / total
    by_chance = sum(firsts[label] * seconds[label] for label in firsts) / total**2
    kappa = (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
    return Agreement(columns, total, observed, kappa)
