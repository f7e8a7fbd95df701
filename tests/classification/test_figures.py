import csv
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from poncif.analysis.classification.agreement import agreements
from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.classification.figures import NO_LABEL, classify
from poncif.records import Answer, Case
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.shared_data import DATA, needs_data

LABELS = list("ABCDE")
label = st.sampled_from(LABELS)


GRADER = Grader(Scoring("classify", labels=tuple(LABELS)))


def result(expected, answered):
    return GRADER.grade(Case("1", "key", "", expected=tuple(expected)), 0, Answer(answered or "?"))


@given(
    st.lists(
        st.tuples(st.lists(label, min_size=1, max_size=2, unique=True), label | st.none()),
        min_size=1,
        max_size=60,
    )
)
def test_every_figure_is_scikit_learns(rows):
    figures = classify([result(*row) for row in rows], LABELS)
    true = [answered if answered in expected else expected[0] for expected, answered in rows]
    given_ = [answered or NO_LABEL for _, answered in rows]
    seen = sorted({*true, *given_} - {NO_LABEL})

    assert figures.accuracy == approx(metrics.accuracy_score(true, given_))
    assert figures.macro_f1 == approx(metrics.f1_score(true, given_, labels=seen, average="macro"))
    assert figures.majority_baseline == approx(
        max(sum(name in expected for expected, _ in rows) for name in LABELS) / len(rows)
    )
    order = [row.label for row in figures.classes]
    theirs = metrics.precision_recall_fscore_support(true, given_, labels=order, zero_division=0)
    for name, values in zip(("precision", "recall", "f1", "support"), theirs, strict=True):
        assert [getattr(row, name) for row in figures.classes] == approx(list(values))
    names = [*LABELS, NO_LABEL]
    matrix = [[figures.confusion.get(row, {}).get(column, 0) for column in names] for row in names]
    assert matrix == metrics.confusion_matrix(true, given_, labels=names).tolist()
    active = [row.f1 for row in figures.classes if row.label in seen]
    assert active == sorted(active)


@pytest.mark.parametrize(
    ("right", "total", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_the_interval_is_wilsons(right, total, interval):
    results = [result("A", "A" if index < right else "B") for index in range(total)]
    assert classify(results, "AB").interval == approx(interval, abs=1e-4)


@given(st.lists(st.tuples(label, label), min_size=1, max_size=40))
def test_kappa_is_scikit_learns(votes):
    cases = [Case("1", "key", "", votes={"label_a": a, "label_b": b}) for a, b in votes]
    [agreement] = agreements(cases)
    if len({vote for pair in votes for vote in pair}) == 1:
        assert agreement.kappa is None
        return
    with warnings.catch_warnings(action="ignore"):
        assert agreement.kappa == approx(metrics.cohen_kappa_score(*zip(*votes, strict=True)))


def rows(*pairs):
    return [{"text": text, "label": label} for text, label in pairs]


def test_chatty_answers_are_right_and_counted(tmp_path, server):
    cases = rows(("BUG", "BUG"), ("It is a bug.", "BUG"), ("**Billing**", "BILLING"))
    prompt = make_project(tmp_path, [*cases, *rows(("Hello.", "BUG"))], server)
    report = poncif_json("run", prompt)
    assert report["metrics"]["accuracy"] == 0.75
    assert report["confusion"] == {"BUG": {"BUG": 2, NO_LABEL: 1}, "BILLING": {"BILLING": 1}}
    assert "a strict comparison would fail 2 right answers" in poncif("show", prompt).stdout


def test_several_accepted_labels_count_in_one_row(tmp_path, server):
    cases = rows(("B", "A|B"), ("C", "A|B"), ("C", "C"))
    report = poncif_json("run", make_project(tmp_path, cases, server))
    assert [row["correct"] for row in report["results"]] == [True, False, True]
    assert report["confusion"] == {"A": {"C": 1}, "B": {"B": 1}, "C": {"C": 1}}


def test_a_row_with_no_label_is_run_and_left_out(tmp_path, server):
    prompt = make_project(tmp_path, rows(("BUG", "BUG"), ("SPAM", ""), ("BUG", "SPAM")), server)
    done = poncif("run", prompt)
    assert len(server.requests) == 3
    assert "1 case (2) has no label" in done.stderr
    assert "1/2" in done.stdout
    assert "no better than always saying" in done.stdout


def test_an_unlisted_label_is_an_error_with_the_nearest(tmp_path, server):
    cases = rows(("a", "BUG"), ("b", "BILING"))
    done = poncif("run", make_project(tmp_path, cases, server, front="labels: [BUG, BILLING]"))
    assert (done.exit_code, server.requests) == (2, [])
    assert "line 3" in done.stderr
    assert "'BILLING'" in done.stderr


def test_a_case_quoted_in_the_prompt_is_left_out(tmp_path, server):
    quoted = "The export button crashes, so this is a bug."
    cases = rows((quoted, "SPAM"), ("SPAM", "SPAM"), ("BUG", "BUG"))
    prompt = make_project(tmp_path, cases, server, body=f'BUG or SPAM?\n"{quoted.upper()}" → SPAM')
    report = poncif_json("run", prompt)
    assert [row["correct"] for row in report["results"]] == [None, True, True]
    assert "1 quoted in the prompt" in poncif("show", prompt).stdout


@pytest.mark.parametrize(
    ("prompt", "text", "is_quoted"),
    [
        ('- "refund please" → BILLING', "Refund, please!", True),
        ("Ticket: refund\nLabel: BILLING", "refund", True),
        ("BILLING covers any refund or invoice.", "refund", False),
        ("Choose one:\n- BILLING\n- BUG", "billing", False),
        ("I was charged twice for March and April", "I was charged twice for March and May", False),
    ],
)
def test_what_counts_as_quoted(prompt, text, is_quoted):
    assert bool(cases_in_prompt([Case("1", "k", text, expected=("BILLING",))], prompt)) == is_quoted


@needs_data
@pytest.mark.parametrize("name", ["banking77-transfers", "clinc-lists", "support-fr"])
def test_the_public_sets_run_as_they_are(tmp_path, server, name):
    path = DATA / "classification" / f"{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        expected = [row["label"].split("|") for row in csv.DictReader(file)]
    answer = expected[0][0]
    prompt = tmp_path / "classify.md"
    write_prompt(prompt, f"{{{{text | length}}}} characters.\nFinal answer: {answer}", server)
    report = poncif_json("run", prompt, "--cases", path)
    assert [row["expected"] for row in report["results"]] == expected
    share = sum(answer in labels for labels in expected) / len(expected)
    assert report["metrics"]["accuracy"] == approx(share)
    assert poncif_json("check", prompt, "--cases", path)["ok"]
