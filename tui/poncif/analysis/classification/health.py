"""Whether a set of cases can be trusted to measure a prompt."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.classification.advice import count_strays
from poncif.analysis.classification.agreement import Agreement, is_disputed
from poncif.analysis.classification.instructions import Instructions
from poncif.analysis.intervals import wilson
from poncif.records import Case
from poncif.scoring.result import Result
from poncif.text import fold, listed, one_line, plural

Area = Literal["prompt", "cases", "history", "backend"]
Level = Literal["error", "warning", "note", "ok"]

ENOUGH_CASES = 20
_IMBALANCE = 3
_WEAK_KAPPA = 0.7
_RECURRING_STRAY = 2


@dataclass(frozen=True, slots=True)
class Finding:
    area: Area
    level: Level
    """Only an `error` would stop a run."""
    kind: str
    """A stable name for scripts: `small_classes`, `duplicates`, …"""
    message: str
    hint: str = ""
    ids: tuple[str, ...] = ()
    """The cases that it is about."""


@dataclass(frozen=True, slots=True)
class ClassSize:
    label: str
    cases: int
    """Those that have it as their main label and that count in the score."""


@dataclass(frozen=True, slots=True)
class Health:
    prompt: str
    cases: int
    findings: tuple[Finding, ...]
    classes: tuple[ClassSize, ...] = ()
    """Smallest first; none for a generative prompt."""
    agreements: tuple[Agreement, ...] = ()

    def count(self, level: Level) -> int:
        return sum(finding.level == level for finding in self.findings)


def class_sizes(cases: Iterable[Case], labels: Sequence[str]) -> tuple[ClassSize, ...]:
    counts = Counter(case.expected[0] for case in cases if case.expected)
    return tuple(
        ClassSize(label, counts[label]) for label in sorted(labels, key=counts.__getitem__)
    )


def examine_size(count: int) -> Iterator[Finding]:
    if 0 < count < ENOUGH_CASES:
        message = (
            f"Only {plural(count, 'case')}: one answer moves a rate by {_points(count)}, and a"
            f" fault that none shows may still be in {wilson(0, count)[1]:.0%} of real answers."
        )
        hint = f"Aim for {ENOUGH_CASES} or more, as varied as real inputs."
        yield Finding("cases", "warning", "few_cases", message, hint)


def examine_duplicates(cases: Sequence[Case], columns: Sequence[str]) -> Iterator[Finding]:
    """Cases that are the same in the `columns` that the model sees, case and spacing aside."""
    groups: dict[Hashable, list[Case]] = {}
    for case in cases:
        texts = (" ".join(fold(str(case.inputs.get(name))).split()) for name in columns)
        groups.setdefault((*texts, *case.images.values()), []).append(case)
    repeated = [group for group in groups.values() if len(group) > 1]
    if conflicts := [group for group in repeated if _conflict(group)]:
        first = [case for case in conflicts[0] if case.expected]
        sides = " but ".join(dict.fromkeys("|".join(case.expected) for case in first))
        message = (
            f"{plural(len(conflicts), 'input')} with conflicting labels:"
            f" “{one_line(first[0].text, 60)}” is {sides}."
        )
        hint = "No answer can be right for both. Keep one label, or accept either with A|B."
        yield Finding("cases", "warning", "conflicts", message, hint, _ids(*conflicts))
    if twins := [group for group in repeated if not _conflict(group)]:
        extra = sum(len(group) - 1 for group in twins)
        message = f"{plural(extra, 'duplicate case')}: one input weighs more than the others."
        hint = "Remove them; `repeats` draws several samples of every case."
        yield Finding("cases", "warning", "duplicates", message, hint, _ids(*twins))


def examine_classes(sizes: Sequence[ClassSize], cases: Sequence[Case]) -> Iterator[Finding]:
    filled = [size for size in sizes if size.cases]
    if not filled:
        return
    smallest, largest = filled[0], filled[-1]
    if small := [size for size in filled if size.cases < ENOUGH_CASES]:
        message = (
            f"{plural(len(small), 'class', 'classes')} under {ENOUGH_CASES} cases:"
            f" {listed([f'{size.label} ({size.cases})' for size in small])}."
            f" One error moves {smallest.label}'s recall by {_points(smallest.cases)}."
        )
        hint = f"Add {plural(sum(ENOUGH_CASES - size.cases for size in small), 'case')} in all."
        yield Finding("cases", "warning", "small_classes", message, hint)
    if len(filled) == 1:
        message = f"Every case is {largest.label}, so a model that always says it is perfect."
        yield Finding("cases", "warning", "imbalance", message, "Add cases of other classes.")
    elif largest.cases >= _IMBALANCE * smallest.cases:
        share = largest.cases / sum(size.cases for size in filled)
        message = (
            f"Imbalance: {largest.label} has {largest.cases:,} cases and {smallest.label} only"
            f" {smallest.cases:,}. Always saying {largest.label} scores {share:.0%}."
        )
        hint = "Set targets on macro_f1 or on a class's recall, not on accuracy."
        yield Finding("cases", "warning", "imbalance", message, hint)
    if not any(len(case.expected) > 1 or is_disputed(case) for case in cases):
        message = "No ambiguous case: real inputs sit between classes, so the score may flatter."
        hint = "Add some from the boundaries, and accept either label with A|B."
        yield Finding("cases", "warning", "no_ambiguous_cases", message, hint)


def examine_labels(source: str, labels: Sequence[str], cases: Sequence[Case]) -> Iterator[Finding]:
    """The labels that the prompt gives the model, against those of the cases."""
    prompt = Instructions(source, labels)
    used = {label for case in cases for label in case.expected}
    if untested := [*(label for label in labels if label not in used), *prompt.unknown_labels()]:
        message = f"In the prompt, but in no case: {listed(untested)}."
        hint = "Nothing measures a label without cases. Add some, or remove the label."
        yield Finding("prompt", "warning", "labels_without_cases", message, hint)
    if dropped := [label for label in labels if label in used and label not in prompt.named]:
        orphans = [
            case for case in cases if case.expected and prompt.named.isdisjoint(case.expected)
        ]
        message = f"In the cases, but never named in the prompt: {listed(dropped)}."
        hint = "The model cannot guess a label. Name it in the prompt, or relabel its cases."
        yield Finding("prompt", "warning", "labels_not_in_prompt", message, hint, _ids(orphans))


def examine_examples(quoted: Sequence[Case]) -> Iterator[Finding]:
    if quoted:
        message = f"{plural(len(quoted), 'case')} quoted in the prompt, so left out of the score."
        yield Finding("prompt", "note", "cases_in_prompt", message, ids=_ids(quoted))


def examine_votes(found: Sequence[Agreement], cases: Sequence[Case]) -> Iterator[Finding]:
    for agreement in found:
        kappa = agreement.kappa
        message = (
            f"{' and '.join(agreement.columns)} agree on {agreement.share:.0%} of"
            f" {plural(agreement.cases, 'case')}"
            f" ({'kappa is undefined' if kappa is None else f'kappa {kappa:.2f}'})."
        )
        if kappa is not None and kappa < _WEAK_KAPPA:
            hint = "A model cannot be measured more finely than this. Sharpen the definitions."
            yield Finding("cases", "warning", "agreement", message, hint)
        else:
            yield Finding("cases", "ok", "agreement", message)
    if disputed := [case for case in cases if is_disputed(case)]:
        message = f"{plural(len(disputed), 'disputed case')}: the label columns differ."
        hint = "Settle them in a `label` column; without one, the most voted labels are accepted."
        yield Finding("cases", "note", "disputed", message, hint, _ids(disputed))


def examine_strays(results: Sequence[Result], version: str) -> Iterator[Finding]:
    strays = count_strays(results).most_common()
    if recurring := [f"“{name}” ({n:,})" for name, n in strays if n >= _RECURRING_STRAY]:
        cases = [r.case for r in results if r.reading and r.reading.stray]
        message = f"Answers of {version} keep naming a new category: {listed(recurring)}."
        hint = "If it is a real kind of case, make it a label; if not, say where it belongs."
        yield Finding("history", "warning", "new_category", message, hint, _ids(cases))


def always_failing(results: Iterable[Result]) -> tuple[set[str], set[str]]:
    """The keys of the cases that fail in every sample, and of those that pass in any."""
    failed: set[str] = set()
    passed: set[str] = set()
    for result in results:
        if result.counts:
            (failed if result.fails else passed).add(result.case.key)
    return failed - passed, passed


def examine_stubborn(cases: Sequence[Case], versions: int) -> Iterator[Finding]:
    if cases:
        message = f"{plural(len(cases), 'case')} failed by every version (of {versions:,})."
        hint = "Read them: the label may be wrong, or the input may not hold the answer."
        yield Finding("history", "warning", "always_failing", message, hint, _ids(cases))


def _conflict(group: Sequence[Case]) -> bool:
    accepted = [set(case.expected) for case in group if case.expected]
    return bool(accepted) and not set.intersection(*accepted)


def _ids(*groups: Sequence[Case]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(case.id for group in groups for case in group))


def _points(cases: int) -> str:
    return f"{100 / cases:.3g} points"
