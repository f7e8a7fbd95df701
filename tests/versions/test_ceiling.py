"""The variance split, targets out of reach, and unstable cases."""

import random

import pytest

from poncif.analysis.versions.ceiling import ceiling
from poncif.records import FieldSpec
from support.versions import report_of, scores_with_variance, target

SCALE = (FieldSpec("score", "number", 1, 10),)


def scored(answers, goal="score.variance > 2"):
    return report_of(answers, fields=SCALE, targets=(target(goal),))


def repeated(between, within, *, size=30, seed=0):
    dice = random.Random(seed)
    centres = scores_with_variance(between, seed, size=size)
    return [[min(10, max(1, dice.gauss(c, within**0.5))) for _ in range(3)] for c in centres]


def verdict(*reports, at=-1):
    (found,) = ceiling(reports[at], reports).verdicts
    return found


@pytest.mark.parametrize(("between", "within"), [(0.8, 0.2), (0.2, 0.8), (0.5, 0.5)])
def test_repeats_and_versions_both_recover_the_split(between, within):
    answers = repeated(between, within, size=400)
    (split,) = ceiling(scored(answers)).splits
    assert split.basis == "repeats"
    assert (split.cases, split.noise) == pytest.approx((between, within), abs=0.08)

    # A version that marks everything lower is no noise.
    versions = [scored([case[n] - n / 2 for case in answers]) for n in range(3)]
    (split,) = ceiling(versions[-1], versions).splits
    assert split.basis == "versions"
    assert split.share == pytest.approx(between, abs=0.08)


def test_cases_that_are_too_alike():
    found = ceiling(scored(repeated(0.1, 0.7)))
    assert found.out_of_reach == []  # one version proves nothing of the next
    assert "cases_alike" in found.verdicts[0].reasons
    assert found.wants_other_cases


def test_a_model_that_avoids_part_of_the_scale():
    first, later = (
        scored([[n] * 3 for n in marks] * 10, "score.variance > 2.4")
        for marks in ((6, 6, 7, 7), (5, 6, 7, 8))
    )
    found = verdict(first, *[later] * 4, at=1)
    assert found.state == "out_of_reach"
    assert list(found.reasons) == ["scale_unused"]
    assert "only 5 to 8, on a scale of 1 to 10" in found.reasons["scale_unused"]


def test_a_target_that_the_scale_cannot_give():
    found = verdict(scored([1, 10], "score.variance > 25"))
    assert "between 0 and 20.2" in found.reasons["scale_too_short"]


def test_noise_alone_can_break_a_target_of_consistency():
    assert list(verdict(scored(repeated(0.3, 1), "score.variance < 0.5")).reasons) == ["noise"]


def test_a_variance_made_of_noise_is_no_success():
    assert verdict(scored(repeated(0.05, 3))).state == "met_by_noise"
    assert ceiling(scored(repeated(3, 0.1))).verdicts == []


@pytest.mark.parametrize(
    ("variances", "words"),
    [
        ([0.5], "too early"),
        ([0.1, 0.3, 1.0], "still brought a gain"),
        ([1.9, 1.8, 1.85], "no more than noise"),
        ([2.2, 0.5, 0.5], "another version meets it"),
    ],
)
def test_no_target_is_given_up_too_soon(variances, words):
    found = verdict(*(scored(scores_with_variance(v, n)) for n, v in enumerate(variances)))
    assert found.state == "open"
    assert words in found.sentence


def test_unstable_cases_come_worst_first():
    answers = [[n, n, n] for n in (4, 5, 6, 7)] * 5 + [[5, 6, 5], [3, 7, 5], [1, 9, 2]]
    unstable = ceiling(scored(answers)).unstable
    assert [(u.case.id, u.values) for u in unstable] == [
        ("23", ("1", "9", "2")),
        ("22", ("3", "7", "5")),
    ]


def test_a_classifier_is_capped_by_the_cases_that_are_never_right():
    scoring = {"task": "classify", "labels": ("A", "B"), "targets": (target("accuracy > 0.95"),)}
    answers = [["A"] * 3] * 31 + [["A", "B", "A"]] + [["B"] * 3] * 8
    versions = [report_of(answers, expected="A" * 40, **scoring) for _ in range(6)]
    assert "little has been tried" in verdict(*versions).sentence  # mere rewordings
    weak = report_of([["A"] * 3] * 15 + [["B"] * 3] * 25, expected="A" * 40, **scoring)
    found = ceiling(versions[0], [weak, *versions])
    assert "8 cases, which caps accuracy at 80%" in found.out_of_reach[0].reasons["always_wrong"]
    assert [unstable.case.id for unstable in found.unstable] == ["32"]


@pytest.mark.parametrize(
    ("answers", "note"),
    [
        ([[5, 5]] * 10, "the same score"),
        ([4, 6] * 5, "repeats: 3"),
        ([[4, 6]], "It takes 5 cases"),
        (["words"] * 3, "no number and no label"),
        ([None] * 3, "no valid answer"),
    ],
)
def test_nothing_to_split_is_a_sentence(answers, note):
    found = ceiling(report_of(answers))
    assert found.splits == []
    assert note in " ".join(found.notes)
