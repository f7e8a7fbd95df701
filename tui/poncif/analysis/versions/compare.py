"""Two versions on the same cases, or one version on two sets of cases."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from poncif.analysis.report import Report
from poncif.analysis.versions import contrasts
from poncif.analysis.versions.change import (
    FEWEST_CASES,
    Change,
    change_between,
    compare_metric,
)
from poncif.analysis.versions.classes import share_the_risk
from poncif.analysis.versions.contrasts import ClicheChange, Pair, PairedHistogram
from poncif.analysis.versions.preference import Picks, Preference, preference
from poncif.analysis.versions.prompt_diff import (
    Piece,
    Setting,
    changed_settings,
    word_diff,
)
from poncif.analysis.versions.slices import adds_nothing, comparable, settle_slices
from poncif.analysis.versions.variety import variety_of
from poncif.records import Recipe
from poncif.scoring.fields import measured_field
from poncif.text import listed


@dataclass(frozen=True, slots=True)
class Comparison:
    a: Report
    b: Report
    names: tuple[str, str]
    confidence: float
    shared: int
    """The cases that both answered; 0 between two sets of cases."""
    changes: dict[str, Change]
    notes: list[str]
    """What could not be compared, in plain sentences."""
    histograms: list[PairedHistogram]
    cliches: list[ClicheChange]
    paired: bool = True
    diff: list[Piece] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    matrix: dict[str, dict[str, float]] = field(default_factory=dict)
    """Expected → answered → b − a, for the cells that moved."""
    pairs: list[Pair] = field(default_factory=list)
    preference: Preference | None = None
    judged_otherwise: dict[str, str] = field(default_factory=dict)
    """The metrics that other models judged on each side, each with a sentence that says so."""

    @property
    def fixed(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.shift == "fixed"]

    @property
    def broken(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.shift == "broken"]

    @property
    def watched(self) -> list[Change]:
        """The changes that say which is better: the targets' metrics, then those of quality."""
        return [self.changes[name] for name in self.b.watched if name in self.changes]

    @property
    def conclusion(self) -> str:
        """All that the table calls better or worse, in a sentence or two."""
        if not self.changes:
            return ""
        ordered = {change.name: change for change in (*self.watched, *self.changes.values())}
        slices = (c for c in ordered.values() if c.spec.slice and c.name not in self.b.targeted)
        idle = {change.name for change in slices if adds_nothing(change, self.changes)}
        real = [c for c in ordered.values() if c.verdict != "noise" and c.name not in idle]
        moved = listed([change.name for change in real])
        if not self.paired:
            return f"The two sets differ on {moved}." if real else "Any difference could be noise."
        if not real:
            return "No metric moved by more than noise."
        usage = [c for c in real if c.spec.role == "usage" and c not in self.watched]
        # Beside a watched metric that went the same way, a detail adds nothing.
        told = {change.outcome for change in self.watched}
        minor = [c for c in real if c.spec.role == "detail" and c not in self.watched]
        unsaid = [*usage, *(change for change in minor if change.outcome in told)]
        parts = [
            f"{outcome} on {listed(names)}"
            for outcome in ("better", "worse")
            if (names := [c.name for c in real if c.outcome == outcome and c not in unsaid])
        ]
        if not parts:
            return f"No target or measure of quality changed for good or ill. What moved: {moved}."
        sentences = [f"{self.names[1]} is {' and '.join(parts)}."]
        for verdict, word in (("higher", "more"), ("lower", "less")):
            if names := [change.name for change in usage if change.verdict == verdict]:
                sentences.append(f"It takes {word}: {listed(names)}.")
        return " ".join(sentences)


def compare(
    a: Report,
    b: Report,
    *,
    confidence: float = 0.95,
    names: tuple[str, str] = ("A", "B"),
    recipes: tuple[Recipe, Recipe] | None = None,
    picks: Picks | None = None,
) -> Comparison:
    """Paired on the cases that both answered. Without `recipes`, the diff is of the files."""
    shared = _answered(a) & _answered(b)
    first, second = ([r for r in side.results if r.case.key in shared] for side in (a, b))
    found = (compare_metric(a, b, name, confidence=confidence) for name in comparable(b))
    changes = share_the_risk(a, b, {change.name: change for change in found if change}, confidence)
    changes = settle_slices(a, b, changes, confidence)
    apart = _judged_otherwise(a, b, names)
    notes = [
        *_paired_notes(a, b, names, changes, len(shared), apart),
        *_chance(changes, confidence),
    ]
    if empty := variety_of(b).fault([variety_of(a)]):
        notes.insert(0, f"No gain counts for {names[1]}: {empty}.")
        changes = {c.name: c for c in without_empty_gains(list(changes.values()), a, b)}
    prompts = (recipe.wording for recipe in recipes) if recipes else (a.source, b.source)
    labels = [row.label for row in b.classification.classes] if b.classification else []
    comparison = Comparison(
        a=a,
        b=b,
        names=names,
        confidence=confidence,
        shared=len(shared),
        changes=changes,
        notes=notes,
        histograms=contrasts.overlays(a, b, first, second),
        cliches=contrasts.cliche_changes(a, b, first, second),
        diff=word_diff(*prompts),
        settings=changed_settings(*recipes) if recipes else [],
        matrix=contrasts.matrix_change(labels, first, second) if labels else {},
        pairs=contrasts.pairs_of(first, second),
        judged_otherwise=apart,
    )
    picked = preference(comparison.pairs, picks or {}, comparison.watched, names)
    return replace(comparison, preference=picked)


def compare_sets(
    a: Report, b: Report, *, confidence: float = 0.95, names: tuple[str, str] = ("A", "B")
) -> Comparison:
    """One version on two sets of cases. Nothing is paired, and totals are left out."""
    sizes = [len(_answered(side)) for side in (a, b)]
    changes = {}
    for name in comparable(b):
        first, second = a.column(name), b.column(name)
        if first and second and first.statistic != "total":
            # Two files may use the same ids for different cases.
            apart = replace(second, keys=["\0" + key for key in second.keys])
            if change := change_between(first, apart, b.goal(name), confidence, paired=False):
                idle = change.spec.slice and name not in b.targeted
                changes[name] = replace(change, outcome=None) if idle else change
    notes = [
        f"{name} has too few answered cases to tell a difference from noise."
        for name, size in zip(names, sizes, strict=True)
        if size < FEWEST_CASES
    ]
    return Comparison(
        a=a,
        b=b,
        names=names,
        confidence=confidence,
        shared=0,
        changes=changes,
        notes=notes or [*_one_sided(a, b, names), *_chance(changes, confidence)],
        histograms=contrasts.overlays(a, b, a.results, b.results),
        cliches=contrasts.cliche_changes(a, b, a.results, b.results),
        paired=False,
    )


def without_empty_gains(changes: list[Change], a: Report, b: Report) -> list[Change]:
    """Answers that say nothing are short and free of clichés, and no better for it."""
    if not any(change.outcome == "better" for change in changes):
        return changes
    if not variety_of(b).fault([variety_of(a)]):
        return changes
    return [replace(c, outcome=None) if c.outcome == "better" else c for c in changes]


def regressions(comparison: Comparison) -> list[Change]:
    """The watched metrics, classes, fields and slices that are really worse in b."""
    moving = [change for change in comparison.watched if not change.constant]
    confidence = 1 - (1 - comparison.confidence) / max(len(moving), 1)
    again = (
        compare_metric(comparison.a, comparison.b, change.name, confidence=confidence)
        for change in moving
        if change.outcome == "worse"
    )
    fallen = [
        change
        for change in comparison.changes.values()
        if change.spec.role in ("class", "slice") and change not in moving
        if change.spec.statistic not in ("precision", "f1")
    ]
    worse = {c.name: c for c in (*again, *fallen) if c and c.outcome == "worse"}
    # A text that has stopped saying anything shows in its length, whichever way that should go.
    for name in variety_of(comparison.b).lost_since([variety_of(comparison.a)]):
        if change := comparison.changes.get(f"{name}.length.mean"):
            worse[change.name] = change
    return list(worse.values())


def not_compared(comparison: Comparison) -> list[str]:
    """The watched metrics that one version has too few values for, so that no gate sees them."""
    a, b = comparison.a, comparison.b
    rated = {*a.named("opinion"), *b.named("opinion")}
    watched = dict.fromkeys([*b.watched, *a.watched])
    return [
        name
        for name in watched
        if name in b.metrics and name not in rated and b.metrics[name].spec.role != "count"
        if name not in comparison.changes or a.metrics[name].is_thin or b.metrics[name].is_thin
    ]


def _judged_otherwise(a: Report, b: Report, names: tuple[str, str]) -> dict[str, str]:
    by_models: dict[tuple[str, str], list[str]] = {}
    for name, metric in b.metrics.items():
        if b.scoring.judges and metric.spec.role != "class":
            first, second = a.column(name), b.column(name)
            if first and second and first.is_judged_otherwise(second):
                models = listed(first.judged_by), listed(second.judged_by)
                by_models.setdefault(models, []).append(name)
    found: dict[str, str] = {}
    for (one, other), metrics in by_models.items():
        wholes = dict.fromkeys(b.metrics[name].spec.whole or name for name in metrics)
        found |= dict.fromkeys(
            metrics,
            f"{names[0]} was judged by {one}, and {names[1]} by {other}, so {listed(list(wholes))}"
            " cannot be compared. Give the judge one of these as its `model`.",
        )
    return found


def _answered(report: Report) -> set[str]:
    """The cases that have an answer, not just failed calls."""
    return {result.case.key for result in report.results if result.status != "error"}


def _paired_notes(
    a: Report,
    b: Report,
    names: tuple[str, str],
    changes: Mapping[str, Change],
    shared: int,
    apart: Mapping[str, str],
) -> Iterator[str]:
    if not shared:
        yield f"{names[0]} and {names[1]} answered no case in common, so no answer is compared."
        return
    if shared < FEWEST_CASES:
        yield "Only one case is shared: too few to tell a change from noise."
        return
    yield from _one_sided(a, b, names)
    yield from dict.fromkeys(apart.values())
    both = (_valued(b).keys() & _valued(a).keys()) - apart.keys()
    if thin := [name for name in b.metrics if name in both and name not in changes]:
        yield f"Too few shared cases have a value for {listed(thin)}."
    same = [
        spec.name
        for spec in b.fields
        if (change := changes.get(f"{spec.name}.mean")) and change.constant
    ]
    if same:
        yield f"Every answer of both versions has the same {listed(same)}."


def _chance(changes: Mapping[str, Change], confidence: float) -> Iterator[str]:
    """With many classes there are hundreds of metrics, and some always seem to move."""
    varying = [change for change in changes.values() if not change.constant]
    moved = sum(change.verdict != "noise" for change in varying)
    if moved and (expected := round(len(varying) * (1 - confidence))) > 1:
        yield f"{moved} of {len(varying)} metrics moved; chance alone moves about {expected}."


def _one_sided(a: Report, b: Report, names: tuple[str, str]) -> Iterator[str]:
    for name, own, other in ((names[0], a, b), (names[1], b, a)):
        theirs = _valued(other)
        alone = (subject for metric, subject in _valued(own).items() if metric not in theirs)
        if subjects := list(dict.fromkeys(alone)):
            yield f"Only {name} has {listed(subjects)}, so there is nothing to compare it with."


def _valued(report: Report) -> dict[str, str]:
    """The metrics that have a value, each with the name of its field, or else its own."""
    fields = {spec.name for spec in report.fields}
    subjects = {}
    for name, metric in report.metrics.items():
        is_part = metric.spec.label or metric.spec.slice
        if metric.value is not None and metric.spec.role != "count" and not is_part:
            owner = name.rpartition(".")[0]
            owner = owner if owner in fields else measured_field(owner)
            subjects[name] = owner if owner in fields else name
    return subjects
