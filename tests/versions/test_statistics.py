"""Intervals and verdicts. benchmarks/calibration.py has the full simulation."""

import math
import random
import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.intervals import critical_t, wilson
from poncif.analysis.versions.change import compare_metric
from poncif.analysis.versions.compare import compare, regressions
from poncif.analysis.versions.prompt_diff import word_diff
from support.versions import report_of, target

CALIBRATION = Path(__file__).parents[2] / "benchmarks" / "calibration.py"

numbers = st.one_of(st.integers(1, 10), st.floats(-1e99, 1e99), st.floats(-1e-300, 1e-300))
answers = st.one_of(numbers, st.none(), st.just("words"))
versions = st.lists(st.lists(answers, min_size=1, max_size=3), max_size=8)
labelled = st.lists(st.lists(st.sampled_from(["A", "B", "C", "?", None]), max_size=2), max_size=8)


def assert_sound(a, b):
    forth, back = compare(a, b).changes, compare(b, a).changes
    assert forth.keys() == back.keys()
    for name, change in forth.items():
        assert all(map(math.isfinite, (change.a, change.b, change.low, change.high)))
        slack = 1e-9 * max(abs(change.a), abs(change.b))
        assert change.low - slack <= change.delta <= change.high + slack
        assert (change.verdict == "noise") == (change.low <= 0 <= change.high)
        # Only the side that lost more answers has its gain doubted.
        if "lost" not in change.note + back[name].note:
            assert (change.verdict == "higher") == (back[name].verdict == "lower")
    for name, change in compare(a, a).changes.items():
        assert change.verdict == "noise"
        assert change.a == pytest.approx(a.value(name))


@given(versions, versions)
def test_any_two_versions_give_finite_and_symmetric_changes(first, second):
    assert_sound(report_of(first), report_of(second))


@given(labelled, labelled)
def test_so_do_any_two_classifiers(first, second):
    scoring = {"expected": "ABCABAAB", "task": "classify", "labels": ("A", "B", "C")}
    assert_sound(report_of(first, **scoring), report_of(second, **scoring))


@pytest.mark.parametrize(
    ("kind", "data", "design"),
    [("mean", "marks 1", 0), ("variance", "waits", 1), ("rate", "50%", 2)],
)
def test_the_bars_hold_in_a_short_simulation(kind, data, design):
    module = runpy.run_path(str(CALIBRATION))
    scenario = next(s for s in module["scenarios"]() if s.kind == kind and s.name.startswith(data))
    tally = module["simulate"](scenario, module["DESIGNS"][design], 30, 1000)
    assert tally.false_alarms <= 0.07
    assert tally.coverage >= 0.92
    assert tally.power >= (0.9 if kind == "mean" else 0.1)


@pytest.mark.parametrize(
    ("freedom", "value"), [(1, 12.706), (2, 4.303), (9, 2.262), (29, 2.045), (99, 1.984)]
)
def test_student_matches_the_tables(freedom, value):
    assert critical_t(0.95, freedom) == pytest.approx(value, abs=0.001)


def test_wilson_matches_the_tables():
    assert wilson(0, 30) == pytest.approx((0, 0.1135), abs=1e-4)
    assert wilson(15, 30) == pytest.approx((0.3315, 0.6685), abs=1e-4)


def test_pairing_finds_a_small_steady_shift_among_very_different_cases():
    dice = random.Random(0)
    before = [dice.gauss(50, 20) for _ in range(30)]
    after = [value + dice.gauss(1, 0.5) for value in before]
    assert compare_metric(report_of(before), report_of(after), "score.mean").verdict == "higher"


def test_identical_repeats_add_no_evidence():
    dice = random.Random(0)
    sides = [[dice.gauss(5, 1) for _ in range(20)] for _ in range(2)]
    once = compare_metric(*map(report_of, sides), "score.mean")
    copies = (report_of([[value] * 10 for value in side]) for side in sides)
    often = compare_metric(*copies, "score.mean")
    assert (often.low, often.high) == pytest.approx((once.low, once.high), rel=0.01)


def test_the_cases_needed_do_settle_it():
    before, after = [4, 5, 6, 7, 5] * 4, [6, 4, 7, 5, 6] * 4
    change = compare_metric(report_of(before), report_of(after), "score.mean")
    assert change.verdict == "noise"

    def verdict(cases):
        sides = (report_of(side * (cases // 20)) for side in (before, after))
        return compare_metric(*sides, "score.mean").verdict

    assert (verdict(change.cases_needed // 4), verdict(change.cases_needed)) == ("noise", "higher")


def test_failed_calls_count_only_for_the_fallback_rates():
    changes = compare(report_of([1, 2] * 5 + [9] * 10), report_of([1, 2] * 5 + [None] * 10)).changes
    assert changes["error_rate"].outcome == "worse"
    assert (changes["score.mean"].a, changes["score.mean"].b) == (1.5, 1.5)


def test_many_classes_come_with_a_warning_about_chance():
    dice, labels = random.Random(0), tuple(f"topic{n}" for n in range(30))
    expected = labels * 40
    sides = ([e if dice.random() < 0.7 else dice.choice(labels) for e in expected] for _ in "ab")
    found = compare(
        *(report_of(s, expected=expected, task="classify", labels=labels) for s in sides)
    )
    assert found.changes["accuracy"].verdict == "noise"
    assert found.notes[-1].endswith("chance alone moves about 5.")


def test_only_a_real_loss_on_a_watched_metric_is_a_regression():
    def lost(after, **scoring):
        reports = (report_of(side, **scoring) for side in ([7, 8] * 15, after))
        return [change.name for change in regressions(compare(*reports))]

    goal = (target("score.mean > 5"),)
    assert lost([4, 6] * 15, targets=goal) == ["score.mean"]
    assert lost([6, 7] * 15, targets=goal) == []  # the target holds, with room
    assert lost([7, 8] * 14 + [6, 6], targets=goal) == []
    assert lost([5, 6] * 15) == []


@given(*[st.text("ab é\n.", max_size=40)] * 2)
def test_a_diff_holds_both_texts(before, after):
    pieces = word_diff(before, after)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == before
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == after
