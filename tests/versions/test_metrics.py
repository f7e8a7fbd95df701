"""Each metric against its definition, and histograms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.histograms import scale_for
from poncif.records import FieldSpec
from support.cli import make_project, poncif_json
from support.messages_server import Fault
from support.versions import report_of, written


def counts(report):
    histogram = report.histograms[0]
    return dict(zip(histogram.scale.labels, histogram.counts, strict=True))


def test_a_generator(tmp_path, server):
    valid = [("é😀", 2), ("abcd", 4), ("abcdef", 9)]
    cases = [written({"roast": {"line": line}, "score": score}) for line, score in valid]
    cases += [written({"roast": {"line": "x" * 99}, "score": 11}), "prose", "refuse", "break"]
    server.faults = [Fault("refusal", match="refuse"), Fault("400", match="break")]
    front = "fields:\n  roast.line: text\n  score: number 1..10"
    found = poncif_json("run", make_project(tmp_path, cases, server, front=front), status=3)
    expected = {
        "cases": 7,
        "fallback_rate": 4 / 7,
        "unparsed_rate": 2 / 7,
        "refused_rate": 1 / 7,
        "error_rate": 1 / 7,
        "roast.line.length.mean": 4,
        "roast.line.length.max": 6,
        "roast.line.length.p95": 6,
        "score.mean": 5,
        "score.variance": 26 / 3,
        "score.min": 2,
        "score.max": 9,
        "cliche_share": 0,
        "flagged_share": 0,
    }
    assert {name: found["metrics"][name] for name in expected} == pytest.approx(expected)
    assert found["metrics"]["tokens.out"] > 0
    assert found["metrics"]["duration.mean"] > 0


def test_a_classifier_counts_unparsed_as_wrong_and_leaves_errors_out():
    answers = ["A", "A", "B", "no idea", "B", "A", None]
    report = report_of(answers, expected="AAAABBB", task="classify", labels=("A", "B"))
    expected = {
        "accuracy": 3 / 6,
        "majority_baseline": 4 / 6,
        "recall.A": 2 / 4,
        "precision.A": 2 / 3,
        "f1.A": 4 / 7,
        "f1.B": 1 / 2,
        "macro_f1": (4 / 7 + 1 / 2) / 2,
    }
    assert {name: report.value(name) for name in expected} == pytest.approx(expected)


def test_p95_is_the_nearest_rank_and_shares_are_of_valid_answers():
    report = report_of(["x" * n for n in range(1, 40)] + ["so " * 20, None], flagged=("so so",))
    assert report.value("text.length.p95") == 38
    assert report.value("flagged_share") == 1 / 40


def test_a_small_scale_has_a_bucket_for_each_integer_and_rounds_half_up():
    report = report_of([2.5, 3.49, 4.5, 10], fields=(FieldSpec("score", "number", 1, 10),))
    assert counts(report) == {str(n): 0 for n in range(1, 11)} | {"3": 2, "5": 1, "10": 1}


def test_marks_in_halves_are_drawn_where_they_are_and_json_keeps_integers():
    report = report_of([6.5, 7, 7.5])
    assert counts(report) == {"6.5": 1, "7": 1, "7.5": 1}
    histogram = report.histograms[0]
    assert histogram.scale.by_label(histogram.counts) == {"7": 2, "8": 1}


def test_other_ranges_are_binned():
    shares = counts(report_of([0.0, 0.3, 0.35, 1.0]))
    assert (len(shares), shares["0.3–0.4"], shares["0.9–1"]) == (10, 2, 1)
    assert counts(report_of(["x" * 15, "x" * 101]))["10–20"] == 1


@given(st.lists(st.floats(-1e99, 1e99), min_size=1, max_size=10))
def test_any_numbers_fit_a_few_distinct_buckets(values):
    scale = scale_for(values, FieldSpec("n", "number"))
    assert len(set(scale.labels)) == scale.size <= 41
    assert sum(scale.count(values)) == len(values)


def test_an_unused_end_of_a_scale_is_not_rounded_into_the_answers():
    marks = [2.7, 3.1, 3.4] * 4
    report = report_of(marks, fields=(FieldSpec("score", "number", 1, 5),))
    assert report.histograms[0].finding == "never below 2.7 or above 3.4"
