"""Accuracy, per-class figures and the confusion matrix."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from poncif.analysis.intervals import wilson
from poncif.scoring.result import Result

NO_LABEL = "(no label)"

Interval = tuple[float, float]
Confusion = dict[str, dict[str, int]]


@dataclass(frozen=True, slots=True)
class ClassFigures:
    """One label's figures. A rate with nothing to divide by is 0."""

    label: str
    support: int
    """Scored answers whose row in the matrix is this label."""
    answered: int
    right: int
    recall: float
    precision: float
    f1: float
    recall_interval: Interval
    precision_interval: Interval


@dataclass(frozen=True, slots=True)
class Mistake:
    """A cell off the matrix's diagonal. `answered` is never NO_LABEL."""

    expected: str
    answered: str
    count: int


@dataclass(frozen=True, slots=True)
class Classification:
    labels: tuple[str, ...]
    """The matrix's rows and columns, in their declared order."""
    scored: int
    right: int
    accuracy: float
    interval: Interval
    majority_label: str | None
    majority_baseline: float
    """The accuracy of always answering `majority_label`."""
    macro_f1: float
    """Over the labels that were expected or answered at least once."""
    classes: tuple[ClassFigures, ...]
    """Worst first; labels never expected nor answered come last."""
    confusion: Confusion
    """Expected → answered → count, without the empty cells."""
    pairs: tuple[Mistake, ...]
    """Most confused first."""
    strict_failures: int
    """Right answers that are not exactly their label, outer spaces aside."""
    no_label: int
    """Scored answers that state no label: they count as wrong."""
    unlabelled: int
    in_prompt: int
    errors: int

    @property
    def beats_baseline(self) -> bool:
        return self.accuracy > self.majority_baseline


def classify(results: Iterable[Result], labels: Sequence[str]) -> Classification:
    """Every figure, in one pass over `results`."""
    cells: Counter[tuple[str, str]] = Counter()
    accepted: Counter[tuple[str, ...]] = Counter()
    left_out: Counter[str] = Counter()
    strict_failures = 0
    for result in results:
        truth = result.truth
        if truth is None:
            left_out[_why_left_out(result)] += 1
            continue
        label = result.label
        cells[truth, NO_LABEL if label is None else label] += 1
        accepted[result.case.expected] += 1
        strict_failures += label == truth and result.is_wordy

    seen = (label for cell in cells for label in cell if label != NO_LABEL)
    names = tuple(dict.fromkeys([*labels, *seen]))
    classes = _classes(cells, names)
    active = [row.f1 for row in classes if row.support or row.answered]
    scored, right = cells.total(), sum(row.right for row in classes)
    majority_label, majority = _majority(accepted, names)
    return Classification(
        labels=names,
        scored=scored,
        right=right,
        accuracy=_rate(right, scored),
        interval=wilson(right, scored),
        majority_label=majority_label,
        majority_baseline=_rate(majority, scored),
        macro_f1=_rate(sum(active), len(active)),
        classes=classes,
        confusion=_confusion(cells, names),
        pairs=_pairs(cells),
        strict_failures=strict_failures,
        no_label=scored - sum(row.answered for row in classes),
        unlabelled=left_out["unlabelled"],
        in_prompt=left_out["in_prompt"],
        errors=left_out["error"],
    )


def _why_left_out(result: Result) -> str:
    if not result.case.expected:
        return "unlabelled"
    return "in_prompt" if result.in_prompt else "error"


def _rate(count: float, total: int) -> float:
    return count / total if total else 0.0


def _majority(accepted: Counter[tuple[str, ...]], names: Sequence[str]) -> tuple[str | None, int]:
    """The constant answer that would be right most often, and how often."""
    wins = Counter(dict.fromkeys(names, 0))
    for expected, count in accepted.items():
        wins.update(dict.fromkeys(expected, count))
    return wins.most_common(1)[0] if accepted else (None, 0)


def _classes(cells: Counter[tuple[str, str]], names: Sequence[str]) -> tuple[ClassFigures, ...]:
    support: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for (truth, label), count in cells.items():
        support[truth] += count
        answered[label] += count
    rows = [_class(name, cells[name, name], support[name], answered[name]) for name in names]
    rows.sort(key=lambda row: (not (row.support or row.answered), row.f1, row.recall, -row.support))
    return tuple(rows)


def _class(label: str, right: int, support: int, answered: int) -> ClassFigures:
    return ClassFigures(
        label=label,
        support=support,
        answered=answered,
        right=right,
        recall=_rate(right, support),
        precision=_rate(right, answered),
        f1=_rate(2 * right, support + answered),
        recall_interval=wilson(right, support),
        precision_interval=wilson(right, answered),
    )


def _confusion(cells: Counter[tuple[str, str]], names: Sequence[str]) -> Confusion:
    place = {name: index for index, name in enumerate([*names, NO_LABEL])}
    matrix: Confusion = {}
    for truth, label in sorted(cells, key=lambda cell: (place[cell[0]], place[cell[1]])):
        matrix.setdefault(truth, {})[label] = cells[truth, label]
    return matrix


def _pairs(cells: Counter[tuple[str, str]]) -> tuple[Mistake, ...]:
    pairs = [
        Mistake(truth, label, count)
        for (truth, label), count in cells.items()
        if label not in (truth, NO_LABEL)
    ]
    return tuple(sorted(pairs, key=lambda pair: (-pair.count, pair.expected, pair.answered)))
