"""Two versions set side by side: answers, histograms, matrices and clichés."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.classification.figures import NO_LABEL
from poncif.analysis.cliches.pattern import Pattern, members_of
from poncif.analysis.histograms import Scale, scale_for
from poncif.analysis.report import Report
from poncif.records import Case
from poncif.scoring.fields import text_fields, text_of
from poncif.scoring.result import Result

_GONE_BELOW = 1 / 3  # of its former share


@dataclass(frozen=True, slots=True)
class Pair:
    """One case's answers in both versions, a result for each repeat."""

    case: Case
    a: Sequence[Result]
    b: Sequence[Result]

    @property
    def shift(self) -> Literal["fixed", "broken"] | None:
        before, after = _passes(self.a), _passes(self.b)
        if before is None or after is None or before == after:
            return None
        failing, passing = (self.a, self.b) if after else (self.b, self.a)
        unscored = {name for r in passing for name, s in r.scores.items() if s.value is None}
        failed = {name for r in failing for name, s in r.scores.items() if s.passed is False}
        if failed & unscored:  # the judge that failed one side said nothing of the other
            return None
        return "fixed" if after else "broken"


@dataclass(frozen=True, slots=True)
class PairedHistogram:
    """Two histograms on one scale."""

    name: str
    scale: Scale
    a: list[int]
    b: list[int]


@dataclass(frozen=True, slots=True)
class ClicheChange:
    pattern: str
    a: int
    b: int
    """The answers that hold it, whether or not it was discovered in that version."""
    state: Literal["gone", "new", "kept"]


def pairs_of(a: Iterable[Result], b: Iterable[Result]) -> list[Pair]:
    before, after = by_case(a), by_case(b)
    return [Pair(got[0].case, before[key], got) for key, got in after.items() if key in before]


def by_case(results: Iterable[Result]) -> dict[str, list[Result]]:
    grouped: dict[str, list[Result]] = {}
    for result in results:
        grouped.setdefault(result.case.key, []).append(result)
    return grouped


def overlays(
    a: Report, b: Report, first: Sequence[Result], second: Sequence[Result]
) -> list[PairedHistogram]:
    known = {histogram.name for histogram in a.histograms}
    found = []
    for histogram in b.histograms:
        before, after = (
            [value for value in map(histogram.value_of, side) if value is not None]
            for side in (first, second)
        )
        if histogram.name in known and before and after:
            scale = scale_for(before + after, histogram.spec)
            found.append(
                PairedHistogram(histogram.name, scale, scale.count(before), scale.count(after))
            )
    return found


def matrix_change(
    labels: Sequence[str], first: Sequence[Result], second: Sequence[Result]
) -> dict[str, dict[str, float]]:
    """Expected → answered → b − a, in cases: a case's repeats share its weight."""
    cells: dict[str, dict[str, float]] = {label: {} for label in labels}
    quoted = {result.case.key for result in (*first, *second) if result.in_prompt}
    for sign, results in ((-1, first), (1, second)):
        scored = [(r, truth) for r in results if (truth := r.truth) and r.case.key not in quoted]
        repeats = Counter(result.case.key for result, _ in scored)
        for result, truth in scored:
            row, given = cells.setdefault(truth, {}), result.label or NO_LABEL
            row[given] = row.get(given, 0.0) + sign / repeats[result.case.key]
    return {
        truth: {given: round(moved, 6) for given, moved in row.items() if round(moved, 6)}
        for truth, row in cells.items()
    }


def cliche_changes(
    a: Report, b: Report, first: Sequence[Result], second: Sequence[Result]
) -> list[ClicheChange]:
    patterns: list[Pattern] = []
    for pattern in (Pattern.parse(cliche.pattern) for cliche in (*b.cliches, *a.cliches)):
        if not any(pattern.resembles(known) for known in patterns):
            patterns.append(pattern)
    sizes = [sum(result.status == "ok" for result in side) for side in (first, second)]
    counts = _holders(patterns, a, first), _holders(patterns, b, second)
    changes = [
        ClicheChange(pattern.text, before, after, _state(before / sizes[0], after / sizes[1]))
        for pattern, before, after in zip(patterns, *counts, strict=True)
        if all(sizes) and (before or after)
    ]
    return sorted(changes, key=lambda change: (change.state == "kept", -max(change.a, change.b)))


def _holders(patterns: Sequence[Pattern], report: Report, results: Sequence[Result]) -> list[int]:
    """How many of `results` hold each pattern. Only those that the report lacks are searched."""
    among = set(map(id, results))
    known = {c.pattern: sum(id(r) in among for r in c.members) for c in report.cliches}
    unknown = [pattern for pattern in patterns if pattern.text not in known]
    found: dict[str, set[int]] = {pattern.text: set() for pattern in unknown}
    for field in text_fields(report.fields) if unknown else ():
        texts = [text_of(result, field) or "" for result in results]
        for pattern, members in zip(unknown, members_of(unknown, texts), strict=True):
            found[pattern.text].update(members)
    known |= {text: len(members) for text, members in found.items()}
    return [known[pattern.text] for pattern in patterns]


def _state(before: float, after: float) -> Literal["gone", "new", "kept"]:
    if after < before * _GONE_BELOW:
        return "gone"
    return "new" if before < after * _GONE_BELOW else "kept"


def _passes(results: Sequence[Result]) -> bool | None:
    """Whether most repeats pass."""
    marks = [not result.fails for result in results if result.counts]
    return 2 * sum(marks) > len(marks) if marks else None
