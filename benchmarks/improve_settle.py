"""How often `compare --settle` is wrong, and what it spends, beside a fixed number of samples.

    python benchmarks/improve_settle.py [TRIALS]

Each case has its own chance of passing (or its own mean mark), and B adds the true gain. In the
`uneven` rows B also helps some cases and hurts others. The rule is the product's own, with no
budget. "Or at first" adds the verdicts of a plain comparison made before settling.
"""

import random
import sys
from collections import Counter
from statistics import NormalDist

from poncif.analysis.columns import Column
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import change_between
from poncif.analysis.versions.settling import hardly_varies, looks_from, standing
from poncif.scoring.score import MetricSpec, rate

GOALS = {
    "rate": Goal(rate("accuracy", 1, "quality")),
    "mean": Goal(MetricSpec("judge.mean", "judge", "mean", "number", 1, "quality", scale=(1, 5))),
}
# The gain is a share of the metric's range.
ROWS = (
    ("rate", 40, 0.0, 0.0),
    ("rate", 40, 0.0, 0.15),
    ("mean", 40, 0.0, 0.0),
    ("mean", 15, 0.0, 0.0),
    ("rate", 40, 0.05, 0.0),
    ("rate", 40, 0.075, 0.0),
    ("rate", 40, 0.15, 0.0),
    ("rate", 100, 0.05, 0.0),
    ("mean", 40, 0.05, 0.0),
)


class Versions:
    def __init__(self, kind, cases, gain, uneven, dice):
        self._kind, self._dice = kind, dice
        first = [dice.uniform(0.2, 0.75) for _ in range(cases)]
        self._chances = first, [p + gain + dice.uniform(-uneven, uneven) for p in first]
        self._values = [], []

    def columns(self, samples):
        cases = len(self._chances[0])
        for chances, values in zip(self._chances, self._values, strict=True):
            while len(values) < samples * cases:
                values += map(self._draw, chances)
        keys = [str(case) for case in range(cases)] * samples
        return [Column(self._kind, keys, values[: len(keys)]) for values in self._values]

    def _draw(self, chance):
        if self._kind == "rate":
            return float(self._dice.random() < chance)
        return 1.0 + sum(self._dice.random() < chance for _ in range(4))


def settle(versions, goal):
    """How it ends, and the samples a case by then."""
    first = change_between(*versions.columns(1), goal, 0.95).verdict
    for samples in (1, *looks_from(1)):
        a, b = versions.columns(samples)
        found = standing(a, b, goal, is_steady=hardly_varies(a, b))
        if found.ending:
            break
    ending = found.change.verdict if found.ending == "verdict" else found.ending or "new_cases"
    return ending + (" either" if first != "noise" or found.ending == "verdict" else ""), samples


def fixed_samples(kind, cases, gain, power, risk):
    """The samples a case with which one comparison at that risk finds `gain` that often."""
    versions = Versions(kind, 4000, gain, 0.0, random.Random(0))
    noise = sum(p * (1 - p) for side in versions._chances for p in side) / 4000
    noise /= 4 if kind == "mean" else 1
    reach = NormalDist().inv_cdf(1 - risk / 2) + NormalDist().inv_cdf(min(power, 0.995))
    return reach**2 * noise / gain**2 / cases


def main():
    trials = int(sys.argv[1]) if sys.argv[1:] else 500
    print(
        "| Metric | Cases | True gain | Better | Worse | Or at first | Small | New cases",
        end="",
    )
    print(" | Samples a case | Fixed, at 2.5% / 5% |")
    for kind, cases, gain, uneven in ROWS:
        dice = random.Random(f"{kind}{cases}{gain}{uneven}")
        runs = [
            settle(Versions(kind, cases, gain, uneven, dice), GOALS[kind]) for _ in range(trials)
        ]
        ends = Counter(word for ending, _ in runs for word in ending.split())
        shares = [ends[end] / trials for end in ("higher", "lower", "either", "small", "new_cases")]
        risks = (0.025, 0.05) if gain else ()
        fixed = " / ".join(f"{fixed_samples(kind, cases, gain, shares[0], r):.1f}" for r in risks)
        mean = f"{sum(samples for _, samples in runs) / trials:.1f}"
        truth = f"{gain:.1%}{', uneven' if uneven else ''}"
        cells = (kind, cases, truth, *(f"{share:.1%}" for share in shares), mean, fixed)
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
