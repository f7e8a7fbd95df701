"""The best version, plateaus, and targets that are met but not established."""

import pytest

from poncif.analysis.versions.certainty import caveat
from poncif.analysis.versions.digest import digest
from poncif.analysis.versions.history import summarise
from support.versions import report_of, scores_with_variance, target


def history_of(*versions, **scoring):
    reports = (report_of(answers, **scoring) for answers in versions)
    return summarise({number: digest(report) for number, report in enumerate(reports, 1)})


def accuracies(*counts, size=100, **scoring):
    versions = [["A"] * right + ["B"] * (size - right) for right in counts]
    return history_of(*versions, expected="A" * size, task="classify", labels=("A", "B"), **scoring)


@pytest.mark.parametrize("size", [30, 100])
@pytest.mark.parametrize("kinship", [0, 0.7, 1])
def test_the_plateau_is_found_however_the_cases_pair_up(size, kinship):
    variances = enumerate([0.44, 0.58, 0.67, 1.09, 0.90, 1.0, 1.05])
    versions = [scores_with_variance(v, seed, size=size, kinship=kinship) for seed, v in variances]
    history = history_of(*versions, targets=(target("score.variance > 2"),))
    assert (history.best, [plateau.since for plateau in history.plateaus]) == (4, [4])


def test_steady_gains_are_no_plateau():
    history = accuracies(50, 60, 70, 80, 90)
    assert (history.best, history.plateaus) == (5, [])


def test_a_later_version_must_lead_by_more_than_noise():
    history = accuracies(50, 80, 79, 81, 80)
    assert history.best == 2
    assert "no real gain in the 3 versions since v2 (80%)" in history.plateaus[0].sentence


def test_meeting_a_target_wins_by_any_margin_and_ends_the_plateau():
    history = accuracies(80, 81, 80, 80, 79, targets=(target("accuracy > 0.8"),))
    assert (history.best, history.plateaus) == (2, [])


def test_a_perfect_score_is_no_plateau():
    assert accuracies(100, 100, 100, 100).plateaus == []


def test_quality_decides_when_every_version_meets_the_targets():
    stale, fresh = ["the face of a"] * 20, ["something new"] * 20
    scoring = {"targets": (target("fallback_rate < 0.05"),), "flagged": ("the face of a",)}
    assert history_of(stale, fresh, stale, **scoring).best == 2


def test_a_version_that_mostly_failed_is_not_best():
    history = history_of([5] * 10, [9] + [None] * 9, targets=(target("score.mean > 8"),))
    assert (history.best, history.rows[1].problem) == (1, "9 failed: no answer")


@pytest.mark.parametrize(
    ("goal", "answers", "words"),
    [
        ("fallback_rate < 0.05", [5] * 30, "not established: could be 11%"),
        ("fallback_rate < 0.05", [5] * 100, ""),
        ("fallback_rate < 0.05", [[5] * 4] * 30, "not established: could be 11%"),
        ("fallback_rate < 0.05", [5, " "], ""),
        ("score.mean > 5", [3, 8] * 5, "not established: could be 3.61"),
        ("score.mean > 5", [7, 8] * 5, ""),
        ("score.variance > 2", [4, 7] * 15, "not established: could be 1.33"),
        ("score.max < 9", [4, 7] * 15, ""),
    ],
)
def test_a_target_met_by_chance_says_so(goal, answers, words):
    report = report_of(answers, targets=(target(goal),))
    assert caveat(report.targets[0], report) == words
