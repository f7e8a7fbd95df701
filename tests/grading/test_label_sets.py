import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.report import build_report
from poncif.records import Answer, Case
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring
from support.cli import poncif, poncif_json

LABELS = ("joy", "anger", "fear", "grief")
SETS = st.lists(st.sampled_from(LABELS), unique=True)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_only_the_exact_set_is_right(project, models, suffix):
    rows = [
        {"text": "t1", "labels": ["joy", "anger"], "says": "joy"},
        {"text": "t2", "labels": ["joy", "anger"], "says": "anger, joy"},
        {"text": "t3", "labels": [], "says": "none"},
        {"text": "t4", "labels": ["joy"], "says": "joy, hunger"},
    ]
    prompt = project(rows, suffix=suffix)
    report = poncif_json("run", prompt)
    assert [result["correct"] for result in report["results"]] == [False, True, True, False]
    assert report["results"][0]["scores"]["labels"]["reason"] == "missed anger"
    assert report["metrics"]["recall.anger"] == 0.5
    assert "joy" not in "".join(models.sent_to("test"))
    table = poncif("show", prompt).output.partition("most missed or added first")[2]
    assert table.index("anger") < table.index("joy")


@given(st.lists(st.tuples(SETS, st.none() | SETS), min_size=1, max_size=25))
def test_the_figures_are_scikit_learns(pairs):
    from sklearn import metrics

    grader = Grader(Scoring("multilabel", labels=LABELS))
    results = []
    for n, (wanted, got) in enumerate(pairs):
        case = Case(str(n), str(n), "", expected=tuple(wanted), wanted=wanted)
        text = "The weather is fine." if got is None else ", ".join(got) or "none"
        results.append(grader.grade(case, 0, Answer(text)))
    report = build_report(results, grader)
    truth, said = ([[x in (p[side] or ()) for x in LABELS] for p in pairs] for side in (0, 1))
    read = [n for n, (_, got) in enumerate(pairs) if got is not None]
    right = (
        metrics.accuracy_score(*([side[n] for n in read] for side in (truth, said))) if read else 0
    )
    assert report.value("accuracy") == pytest.approx(right * len(read) / len(pairs))
    by_label = metrics.precision_recall_fscore_support(truth, said, zero_division=0)
    for name, values in zip(("precision", "recall", "f1"), by_label, strict=False):
        assert [report.value(f"{name}.{label}") for label in LABELS] == pytest.approx(list(values))
    if seen := [at for at in range(len(LABELS)) if any(row[at] for row in truth + said)]:
        for average in ("micro", "macro"):
            theirs = metrics.f1_score(truth, said, labels=seen, average=average, zero_division=0)
            assert report.value(f"{average}_f1") == pytest.approx(theirs)
