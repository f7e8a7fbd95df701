"""The evidence behind "no worse". benchmarks/grid.py measures its error rate more finely."""

import random

from poncif.analysis.columns import Column
from poncif.analysis.targets import Goal
from poncif.analysis.versions.grid import MARGIN, shortfall
from poncif.scoring.score import MetricSpec, rate

GOAL = Goal(rate("accuracy", 1))


def column(values, lost=()):
    return Column("rate", [str(at) for at in range(len(values))], values, lost=lost)


def claims(own, rival, goal=GOAL):
    return shortfall(own, rival, goal, 2).low > -MARGIN


def test_a_model_ten_points_worse_is_rarely_called_no_worse():
    dice = random.Random(1)

    def draw(truth, cases):
        return column([float(dice.random() < truth) for _ in range(cases)])

    for cases in (10, 30, 100):
        assert sum(claims(draw(0.85, cases), draw(0.95, cases)) for _ in range(300)) <= 6
    assert sum(claims(draw(0.98, 300), draw(0.98, 300)) for _ in range(100)) > 80


def test_lost_and_missing_answers_count_against_the_model():
    whole = column([1.0] * 200)
    assert claims(whole, whole)
    assert not claims(column([1.0] * 188), whole)
    assert not claims(column([1.0] * 200, lost=[str(at) for at in range(30)]), whole)


def test_equal_marks_on_a_few_cases_are_no_evidence():
    judge = Goal(MetricSpec("judge.mean", "judge", "mean", better=1, scale=(1, 5)))
    assert not claims(column([4.0] * 10), column([4.0] * 10), judge)
    assert claims(column([4.0] * 100), column([4.0] * 100), judge)
