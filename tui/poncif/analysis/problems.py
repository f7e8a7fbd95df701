"""What is wrong with a version's answers, grouped by name and counted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from poncif.scoring.result import Result

Kind = Literal["tag", "check", "judge", "fallback"]

_KINDS: tuple[Kind, ...] = ("tag", "check", "judge", "fallback")


@dataclass(frozen=True, slots=True)
class Problem:
    name: str
    kind: Kind
    results: list[Result]

    @property
    def ids(self) -> list[str]:
        return [result.case.id for result in self.results]


def is_reviewed(result: Result) -> bool:
    return bool(result.rating or result.note or result.tags)


def problems_of(results: list[Result]) -> list[Problem]:
    """The commonest first."""
    grouped: defaultdict[tuple[Kind, str], list[Result]] = defaultdict(list)
    for result in results:
        for key in _problems_in(result):
            grouped[key].append(result)
    found = [Problem(name, kind, members) for (kind, name), members in grouped.items()]
    return sorted(found, key=lambda p: (-len(p.results), _KINDS.index(p.kind), p.name))


def size_of(kind: Kind, name: str, results: list[Result]) -> int:
    """How many of `results` were looked at for a problem: reviewed, or else scored."""
    if kind == "tag":
        return sum(map(is_reviewed, results))
    if kind == "fallback":
        return len(results)
    scores = (result.scores.get(f"{kind}.{name}") for result in results)
    return sum(score is not None and score.passed is not None for score in scores)


def tags_of(results: Iterable[Result]) -> set[str]:
    return {tag for result in results for tag in result.tags}


def _problems_in(result: Result) -> Iterator[tuple[Kind, str]]:
    for tag in result.tags:
        yield "tag", tag
    if result.status != "ok":
        yield "fallback", result.fault
        return
    for name, score in result.scores.items():
        kind, _, own_name = name.partition(".")
        if score.passed is False and kind in ("check", "judge"):
            yield ("check" if kind == "check" else "judge"), own_name
