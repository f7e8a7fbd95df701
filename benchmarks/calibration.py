"""How often `compare` is wrong, by seeded simulation.

Two versions answer the same cases. Each answer is a normal draw, pushed through a shape; a case
may pull all of its answers the same way. Run with `--detail` for a row a design.
"""

import argparse
import functools
import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist

from poncif.analysis.columns import Column, statistic
from poncif.analysis.report import Report, build_report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.ceiling import ceiling
from poncif.analysis.versions.change import Change, change_between, compare_metric
from poncif.analysis.versions.compare import compare, regressions
from poncif.analysis.versions.digest import digest
from poncif.analysis.versions.history import summarise
from poncif.records import Answer, Case, FieldSpec, Target
from poncif.scoring.grader import Grader
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec
from poncif.scoring.settings import Scoring

Shape = Callable[[float], float]

SIZES = (30, 100)
MOST_FALSE_ALARMS, LEAST_COVERAGE, LEAST_POWER = 0.07, 0.92, 0.90
NORMAL = NormalDist()
GRID = [NORMAL.inv_cdf((step + 0.5) / 100_000) for step in range(100_000)]


@dataclass(frozen=True)
class Design:
    name: str
    from_case: float
    """The share of a draw's variance that both versions have in common."""
    from_version: float = 0.0
    """The share that one version's repeats of a case have in common, besides."""
    repeats: int = 1


DESIGNS = (
    Design("independent", 0.0),
    Design("paired", 0.7),
    Design("3 repeats", 0.4, 0.4, repeats=3),
)


def marks(centre: float, spread: float) -> Shape:
    return lambda z: min(10, max(1, round(centre + spread * z)))


def chance(rate: float) -> Shape:
    edge = NORMAL.inv_cdf(1 - rate)
    return lambda z: float(z > edge)


NUMBERS: dict[str, Shape] = {
    "normal": lambda z: z,
    "marks 1 to 10": marks(6, 1.5),
    "marks, 80% the same": marks(7, 0.39),
    "marks, two humps": lambda z: round((8 if z > 0 else 3) + 0.6 * z),
    "marks, 10% far below": lambda z: 2 if z < -1.2816 else round(7.5 + 0.5 * z),
    "lengths (log-normal, σ 0.4)": lambda z: round(120 * math.exp(0.4 * z)),
    "waits (exponential)": lambda z: -math.log(NORMAL.cdf(-z)),
}
RATES = {"50%": (0.5, 0.7), "90%": (0.9, 0.75), "5%": (0.05, 0.2), "1%": (0.01, 0.08)}
CLASSES = {"common": 10, "second": 5, "third": 3, "rare": 2}
OTHERS = (
    *("macro_f1", "f1.common", "f1.rare", "precision.common", "precision.rare"),
    *("n.min", "n.max", "text.length.p95"),
)


@dataclass(frozen=True)
class Scenario:
    kind: str
    name: str
    before: Shape
    after: Shape
    """A real change: one standard deviation of mean, a wider spread, or another rate."""


@dataclass(frozen=True)
class Tally:
    false_alarms: float
    coverage: float
    """The lower of the two: with no change, and with the real one."""
    power: float


def scenarios() -> Iterator[Scenario]:
    for name, shape in NUMBERS.items():
        spread = math.sqrt(truth("variance", shape))
        yield Scenario("mean", name, shape, lambda z, f=shape, by=spread: f(z) + by)
    for name, shape in NUMBERS.items():
        yield Scenario("variance", name, shape, wider(name, shape))
    for name, (before, after) in RATES.items():
        yield Scenario("rate", f"{name} (to {after:.0%})", chance(before), chance(after))


def wider(name: str, shape: Shape) -> Shape:
    if name.startswith("marks"):  # they stay whole marks
        return lambda z: shape(z * math.sqrt(2))
    return lambda z: shape(z) * math.sqrt(2)


@functools.cache
def truth(kind: str, shape: Shape) -> float:
    values = [float(shape(z)) for z in GRID]
    return statistic(kind, values)


def simulate(scenario: Scenario, design: Design, size: int, trials: int) -> Tally:
    dice = random.Random(f"{scenario.kind} {scenario.name} {design.name} {size}")
    keys = [str(case) for case in range(size) for _ in range(design.repeats)]
    real = truth(scenario.kind, scenario.after) - truth(scenario.kind, scenario.before)
    own = math.sqrt(design.from_version)
    noise = math.sqrt(1 - design.from_case - design.from_version)

    def answers(shape: Shape, cases: list[float]) -> Column:
        centres = [dice.gauss(case, own) for case in cases]
        draws = (dice.gauss(centre, noise) for centre in centres for _ in range(design.repeats))
        return Column(scenario.kind, keys, [shape(z) for z in draws])

    def change(a: Column, b: Column) -> Change:
        return change_between(a, b, Goal(MetricSpec("metric", "score", scenario.kind)), 0.95)

    alarms = covered = found = 0
    for _ in range(trials):
        cases = [dice.gauss(0, math.sqrt(design.from_case)) for _ in range(size)]
        first = answers(scenario.before, cases)
        alarms += change(first, answers(scenario.before, cases)).verdict != "noise"
        moved = change(first, answers(scenario.after, cases))
        covered += moved.low <= real <= moved.high
        found += moved.verdict == ("higher" if real > 0 else "lower")
    return Tally(alarms / trials, min(covered, trials - alarms) / trials, found / trials)


def other_false_alarms(size: int, trials: int) -> dict[str, float]:
    """For the metrics that are no mean, variance or plain rate: through whole reports."""
    dice, alarms = random.Random(size), dict.fromkeys(OTHERS, 0)
    specs = (FieldSpec("n", "number"), FieldSpec("text", "text"))
    scoring = Scoring(task="classify", labels=tuple(CLASSES), fields=specs)
    grader = Grader(scoring)

    def result(case: Case) -> Result:
        label = case.expected[0] if dice.random() < 0.7 else dice.choice(scoring.labels)
        fields = {"n": dice.expovariate(1), "text": "x" * round(dice.lognormvariate(4, 0.4))}
        return grader.grade(case, 0, Answer(json.dumps({"label": label, **fields})))

    for _ in range(trials):
        labels = dice.choices(scoring.labels, list(CLASSES.values()), k=size)
        cases = [Case(str(at), str(at), "", expected=(label,)) for at, label in enumerate(labels)]
        a, b = (build_report([result(case) for case in cases], grader) for _ in range(2))
        for name in OTHERS:
            change = compare_metric(a, b, name)
            alarms[name] += change is not None and change.verdict != "noise"
    return {name: count / trials for name, count in alarms.items()}


class Classifier:
    """Versions of one classifier. `kinship` is the case's own share of a draw's variance."""

    def __init__(self, dice: random.Random, classes: int, each: int, kinship: float) -> None:
        self._dice, self._kinship = dice, kinship
        self._labels = [f"c{number}" for number in range(classes)]
        expected = enumerate(self._labels * each)
        self._cases = [Case(str(at), str(at), "", expected=(label,)) for at, label in expected]
        self._hardness = [dice.gauss(0, math.sqrt(kinship)) for _ in self._cases]

    def version(self, accuracy: float, target: float | None = None, lost: str = "") -> Report:
        """The class `lost` is never right."""
        targets = (Target("accuracy", "accuracy", ">=", target),) if target else ()
        grader = Grader(Scoring("classify", labels=tuple(self._labels), targets=targets))
        results, edge = [], NORMAL.inv_cdf(accuracy)
        for case, hardness in zip(self._cases, self._hardness, strict=True):
            label = case.expected[0]
            if self._dice.gauss(hardness, math.sqrt(1 - self._kinship)) > edge or label == lost:
                label = self._dice.choice([other for other in self._labels if other != label])
            results.append(grader.grade(case, 0, Answer(label)))
        return build_report(results, grader)


def gate_fails(dice: random.Random, kinship: float, accuracy: float, lost: str = "") -> bool:
    model = Classifier(dice, 20, 10, kinship)
    return bool(regressions(compare(model.version(accuracy), model.version(accuracy, lost=lost))))


def plateau_told(dice: random.Random, kinship: float, step: float, each: int = 10) -> bool:
    model = Classifier(dice, 4, each, kinship)
    versions = (model.version(0.63 + step * number, 0.9) for number in range(6))
    return bool(summarise(dict(enumerate(map(digest, versions), 1))).plateaus)


def given_up(dice: random.Random, kinship: float, accuracies: tuple[float, ...]) -> bool:
    model = Classifier(dice, 4, 15, kinship)
    versions = [model.version(accuracy, 0.9) for accuracy in accuracies]
    best = max(versions, key=lambda report: report.value("accuracy"))
    return bool(ceiling(best, versions).out_of_reach)


RISING = tuple(0.63 + 0.04 * number for number in range(6))
CLAIMS: dict[str, tuple[Callable[..., bool], tuple, float, float]] = {
    "the gate fails: one class of 20 falls from 90% to 0%": (gate_fails, (0.9, "c0"), 0.95, 1),
    "the gate fails: pure noise at 90%": (gate_fails, (0.9,), 0, 0.07),
    "the gate fails: pure noise at 60%": (gate_fails, (0.6,), 0, 0.07),
    "a plateau: six versions gain 4 points each, 40 cases": (plateau_told, (0.04,), 0, 0.1),
    "a plateau: six versions gain nothing, 40 cases": (plateau_told, (0,), 0, 1),
    "a plateau: six versions gain nothing, 200 cases": (plateau_told, (0, 50), 0, 1),
    "out of reach: three rewordings at 65%": (given_up, ((0.65,) * 3,), 0, 0.1),
    "out of reach: eight rewordings at 65%": (given_up, ((0.65,) * 8,), 0, 0.1),
    "out of reach: six versions gain 4 points each": (given_up, (RISING,), 0, 0.1),
}
"""Each with its trial, the trial's arguments, and the least and most often that it may be made."""
KINSHIPS = (0.0, 0.7, 0.95)


def claim_rate(name: str, kinship: float, trials: int) -> float:
    trial, arguments, *_ = CLAIMS[name]
    dice = random.Random(f"{name} {kinship}")
    return sum(trial(dice, kinship, *arguments) for _ in range(trials)) / trials


def print_claims(trials: int) -> None:
    print("\n| Claim | Independent | Paired | Nearly fixed |\n|---|--:|--:|--:|")
    for name, (*_, least, most) in CLAIMS.items():
        rates = (claim_rate(name, kinship, trials) for kinship in KINSHIPS)
        shown = (f"{rate:.1%}" if least <= rate <= most else f"**{rate:.1%}**" for rate in rates)
        print(f"| {name} | {' | '.join(shown)} |", flush=True)


def worst(tallies: list[Tally]) -> Tally:
    return Tally(
        max(tally.false_alarms for tally in tallies),
        min(tally.coverage for tally in tallies),
        min(tally.power for tally in tallies),
    )


def cells(tally: Tally, kind: str) -> list[str]:
    """A figure that misses its bar is in bold."""
    figures = (
        (tally.false_alarms, tally.false_alarms > MOST_FALSE_ALARMS),
        (tally.coverage, tally.coverage < LEAST_COVERAGE),
        (tally.power, kind == "mean" and tally.power < LEAST_POWER),
    )
    return [f"**{value:.1%}**" if missed else f"{value:.1%}" for value, missed in figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--kind", choices=["mean", "variance", "rate", "other", "claims"])
    parser.add_argument("--detail", action="store_true")
    options = parser.parse_args()
    titles = [f"{title}, {size}" for size in SIZES for title in ("False", "Covered", "Found")]
    print(f"| Metric | Data | {' | '.join(titles)} |\n|---|---|{'--:|' * len(titles)}")
    groups = [[design] for design in DESIGNS] if options.detail else [DESIGNS]
    for scenario in scenarios():
        for designs in groups if options.kind in (None, scenario.kind) else ():
            row = [scenario.kind, scenario.name + f", {designs[0].name}" * options.detail]
            for size in SIZES:
                tallies = [simulate(scenario, design, size, options.trials) for design in designs]
                row += cells(worst(tallies), scenario.kind)
            print(f"| {' | '.join(row)} |", flush=True)
    if options.kind in (None, "other"):
        found = [other_false_alarms(size, options.trials) for size in SIZES]
        print("\n| Metric | False, 30 | False, 100 |\n|---|--:|--:|")
        for name in OTHERS:
            print(f"| `{name}` | {' | '.join(f'{rates[name]:.1%}' for rates in found)} |")
    if options.kind in (None, "claims"):
        print_claims(options.trials // 4)


if __name__ == "__main__":
    main()
