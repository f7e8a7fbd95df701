"""The table of scores, with a row for each answer. Every metric is a statistic of one column."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from poncif.analysis.columns import Column, cell, statistic
from poncif.records import FieldSpec
from poncif.scoring.result import Result
from poncif.scoring.score import OF_LABELS, MetricSpec
from poncif.scoring.scorer import Scorer
from poncif.scoring.slices import Slicing, values_in

_MOST_UNSCORED = 0.1
# For each label, the answers that want or give it: their case, whether wanted, whether given.
_ByLabel = dict[str, list[tuple[str, bool, bool]]]


@dataclass(frozen=True, slots=True)
class Metric:
    spec: MetricSpec
    value: float | None
    """None when nothing gives it a value."""
    size: int
    """How many answers it rests on."""
    unscored: int = 0
    """How many more it should rest on: a judge or a check gave them no value."""
    lost: int = 0
    """How many more give it no value because they are not valid, or never came."""
    assumed: int = 0
    """How many of those that it rests on count as passing only for want of a judge's verdict."""
    omitted: int = 0
    """How many more are valid, and lack the field that it measures."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def written(self) -> str:
        return self.spec.write(self.value)

    @property
    def is_assumed(self) -> bool:
        return self.assumed > _MOST_UNSCORED * self.size

    @property
    def gap(self) -> str:
        """Why it rests on too few answers to meet a target; empty when it does not."""
        due = self.size + self.unscored
        if self.unscored > _MOST_UNSCORED * due or self.is_assumed:
            return f"{self.unscored + self.assumed:,} of {due:,} answers unscored"
        if (without := self.lost + self.omitted) <= due:
            return ""
        cause = "without the field" if self.omitted else "not valid"
        return f"{without:,} of {due + without:,} answers {cause}"

    @property
    def is_thin(self) -> bool:
        return bool(self.gap)


class ScoreTable:
    def __init__(
        self,
        results: Sequence[Result],
        scorers: Sequence[Scorer],
        fields: Sequence[FieldSpec],
        slices: Sequence[Slicing] = (),
    ) -> None:
        self.results = results
        self._scorers, self._fields = scorers, fields
        owned = [(spec, scorer) for scorer in scorers for spec in scorer.metrics(fields)]
        self.specs = {spec.name: spec for spec, _ in owned}
        self._owners = {spec.score: scorer for spec, scorer in owned}
        self._invalid = [r for r in results if r.status != "ok" and not r.in_prompt]
        self._values: dict[str, list[float | None]] = {}
        self._columns: dict[str, Column] = {}
        self._labelled: dict[str, _ByLabel] = {}
        self.slices = {
            (slicing.column, value): table
            for slicing in slices
            for value, table in self.by(slicing.column, slicing.values).items()
        }
        sliced = [spec.within(*where) for where in self.slices for spec in self.specs.values()]
        self.specs |= {spec.name: spec for spec in sliced}

    def where(self, holds: Callable[[Result], bool]) -> "ScoreTable":
        return ScoreTable(list(filter(holds, self.results)), self._scorers, self._fields)

    def by(self, column: str, known: Sequence[str] = ()) -> dict[str, "ScoreTable"]:
        """A table for each value in that column, and for those `known` even with no answer."""
        groups: dict[str, tuple[str, list[Result]]] = {v.casefold(): (v, []) for v in known}
        for result in self.results:
            for key, value in {v.casefold(): v for v in values_in(result.case, column)}.items():
                groups.setdefault(key, (value, []))[1].append(result)
        return {name: ScoreTable(own, self._scorers, self._fields) for name, own in groups.values()}

    def values(self, score: str) -> list[float | None]:
        """One for each result; None where it has none."""
        if score not in self._values:
            self._values[score] = self._owners[score].values(score, self.results)
        return self._values[score]

    def value_of(self, score: str, result: Result) -> float | None:
        return self._owners[score].values(score, [result])[0]

    def metrics(self) -> dict[str, Metric]:
        return {name: self.metric(name) for name in self.specs}

    def metric(self, name: str) -> Metric:
        spec = self.specs[name]
        if spec.slice:
            return replace(self.slices[spec.slice].metric(spec.whole), spec=spec)
        if spec.label is not None:
            column = self._of_class(spec, spec.label)
            # With nothing to divide by, a class's figure is 0, as scikit-learn has it.
            value = (column.value or 0.0) if column.scope else None
            answers = self._by_label(spec.score).get(spec.label, ())
            size = sum(wanted for _, wanted, _ in answers)
            return Metric(spec, value, len(column.keys) if spec.statistic == "precision" else size)
        known = [value for value in self.values(spec.score) if value is not None]
        if spec.statistic == "cases":
            return Metric(spec, len({result.case.key for result in self.results}), len(known))
        if spec.statistic in OF_LABELS:
            return Metric(spec, self.column(name).value, len(known), lost=self._lost(spec))
        owner, is_whole = self._owners[spec.score], len(known) == len(self.results)
        unscored = 0 if is_whole else self._unscored(spec)
        omitted = 0 if is_whole else owner.omits(spec.score, self.results)
        assumed = owner.assumes(spec.score, self.results)
        value = statistic(spec.statistic, known)
        return Metric(spec, value, len(known), unscored, self._lost(spec), assumed, omitted)

    def column(self, name: str) -> Column:
        spec = self.specs[name]
        if spec.slice:
            return self.slices[spec.slice].column(spec.whole)
        if spec.label is not None:
            return self._of_class(spec, spec.label)
        if spec.statistic == "micro_f1":
            return self._of_class(spec, *self._by_label(spec.score))
        if spec.statistic == "macro_f1":
            return self._of_cells(spec)
        return replace(self._of_score(spec), statistic=spec.statistic)

    def _of_score(self, spec: MetricSpec) -> Column:
        if spec.score not in self._columns:
            values, keys = self.values(spec.score), [result.case.key for result in self.results]
            known, lost = [value for value in values if value is not None], []
            if len(known) < len(values):
                keys = list(compress(keys, (value is not None for value in values)))
                lacking = compress(self.results, (value is None for value in values))
                if spec.role not in ("opinion", "usage"):
                    covers = self._owners[spec.score].covers
                    cases = (result.case for result in lacking if not result.in_prompt)
                    lost = [case.key for case in cases if covers(spec.score, case)]
            errors = (r for r in self._invalid if r.status == "error")
            failed = [r.case.key for r in errors if self.value_of(spec.score, r) is not None]
            judges = tuple(sorted(self._owners[spec.score].judged_by(spec.score, self.results)))
            self._columns[spec.score] = Column(
                "mean", keys, array("d", known), lost=lost, failed=failed, judged_by=judges
            )
        return self._columns[spec.score]

    def _unscored(self, spec: MetricSpec) -> int:
        kept = (r.scores.get(spec.score) for r in self.results if r.scores and r.counts)
        return sum(1 for score in kept if score and score.value is None)

    def _lost(self, spec: MetricSpec) -> int:
        if not self._invalid or spec.role in ("opinion", "usage"):
            return 0
        owner = self._owners[spec.score]
        values = zip(self._invalid, owner.values(spec.score, self._invalid), strict=True)
        return sum(value is None and owner.covers(spec.score, r.case) for r, value in values)

    def _label_sets(self, score: str) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        for result in self.results:
            if (found := result.scores.get(score)) and found.value is not None:
                yield result.case.key, found.wanted, found.got

    def _by_label(self, score: str) -> _ByLabel:
        if score not in self._labelled:
            groups: _ByLabel = {}
            for key, wanted, got in self._label_sets(score):
                for label in wanted:
                    groups.setdefault(label, []).append((key, True, label in got))
                for label in got:
                    if label not in wanted:
                        groups.setdefault(label, []).append((key, False, True))
            self._labelled[score] = groups
        return self._labelled[score]

    def _of_class(self, spec: MetricSpec, *labels: str) -> Column:
        groups = self._by_label(spec.score)
        answers = [answer for label in labels for answer in groups.get(label, ())]
        # F1 is 2TP / (2TP + FP + FN): recall's answers and precision's, taken together.
        marks = []
        if spec.statistic != "precision":
            marks += [(key, got) for key, wanted, got in answers if wanted]
        if spec.statistic != "recall":
            marks += [(key, wanted) for key, wanted, got in answers if got]
        whole = self._of_score(spec)
        keys, values = [key for key, _ in marks], array("d", [mark for _, mark in marks])
        return Column("rate", keys, values, scored=whole.keys, lost=whole.lost)

    def _of_cells(self, spec: MetricSpec) -> Column:
        groups = self._by_label(spec.score)
        labels = dict.fromkeys([*(s.label for s in self.specs.values() if s.label), *groups])
        none, whole = len(labels), self._of_score(spec)
        keys, values = [], array("d")
        for place, label in enumerate(labels):
            for key, wanted, got in groups.get(label, ()):
                keys.append(key)
                values.append(cell(place if wanted else none, place if got else none, none))
        return Column("macro_f1", keys, values, none, whole.keys, whole.lost)
