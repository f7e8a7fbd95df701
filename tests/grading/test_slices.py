import random

import pytest

from poncif.analysis.report import build_report
from poncif.analysis.versions.compare import compare, regressions
from poncif.analysis.weak_slices import weakest_slice
from poncif.records import Answer, Case
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring
from poncif.scoring.slices import Slicing
from support.cli import make_project, poncif, poncif_json

SIZES = {"lang": 2, "plan": 4, "source": 10}


def tickets(wrong_in_french):
    """The server echoes, so a case's text is its answer."""
    wrong = [n % 2 and n < 2 * wrong_in_french for n in range(40)]
    return [
        {"text": "B" if wrong[n] else "A", "label": "A", "lang": ("en", "fr", "EN", "fr ")[n % 4]}
        for n in range(40)
    ]


def test_a_slice_is_a_metric_with_a_target_and_a_table(tmp_path, server):
    front = "labels: [A, B]\ntargets:\n  - accuracy[Lang = FR] >= 90%"
    prompt = make_project(tmp_path, tickets(5), server, front=front)
    report = poncif_json("run", prompt, status=1)
    assert report["targets"][0]["value"] == report["metrics"]["recall.A[lang=fr]"] == 0.75
    assert report["metrics"]["accuracy[lang=en]"] == 1
    assert report["sizes"]["accuracy[lang=en]"] == 20
    assert "By lang" in poncif("show", prompt).output


def test_a_worse_slice_is_named_with_no_configuration(tmp_path, server):
    prompt = make_project(tmp_path, tickets(12), server, front="labels: [A, B]")
    (notice,) = poncif_json("run", prompt)["notices"]
    assert notice.startswith("lang=fr is worse than the rest: accuracy 40% on 20 cases")


@pytest.mark.parametrize(
    ("front", "words"),
    [
        ("slices: [langue]", "Did you mean 'lang'?"),
        ("targets: accuracy[lang=de] > 90%", "No case has 'de'"),
        ("targets: acuracy[lang=fr] > 90%", "Did you mean 'accuracy[lang=fr]'?"),
    ],
)
def test_a_wrong_slice_stops_before_any_call(tmp_path, server, front, words):
    done = poncif("run", make_project(tmp_path, tickets(0), server, front=front))
    assert done.exit_code == 2 and not server.requests
    assert "line 4" in done.output and words in done.output


def drawn_cases(dice, size):
    rows = ({name: f"v{dice.randrange(most)}" for name, most in SIZES.items()} for _ in range(size))
    return [Case(str(n), str(n), "", row, expected=("A",)) for n, row in enumerate(rows)]


def report_on(cases, chance, dice, *, repeats=1, slices=()):
    grader = Grader(Scoring("classify", labels=("A", "B"), slices=slices))
    results = [
        grader.grade(case, sample, Answer("A" if dice.random() < chance(case) else "B"))
        for case in cases
        for sample in range(repeats)
    ]
    return build_report(results, grader)


@pytest.mark.parametrize("repeats", [1, 3])
def test_chance_seldom_makes_a_slice_worse(repeats):
    dice, alarms = random.Random(1), 0
    for _ in range(100):
        cases = drawn_cases(dice, 80)
        ease = {case.key: dice.betavariate(1.5, 0.5) for case in cases}
        report = report_on(cases, lambda case, ease=ease: ease[case.key], dice, repeats=repeats)
        alarms += weakest_slice(report) is not None
    assert alarms <= 7


def test_a_slice_that_falls_behind_a_steady_whole_is_a_regression():
    dice = random.Random(2)
    cases, slices = drawn_cases(dice, 200), (Slicing("lang", ("v0", "v1")),)
    a, b = (
        report_on(cases, lambda c, v=v: 0.95 if c.inputs["lang"] == v else 0.5, dice, slices=slices)
        for v in ("v0", "v1")
    )
    comparison = compare(a, b)
    assert comparison.changes["accuracy"].outcome is None
    assert "worse on accuracy[lang=v0]" in comparison.conclusion
    assert "accuracy[lang=v0]" in [change.name for change in regressions(comparison)]


def test_words_are_counted_without_lone_marks(tmp_path, server):
    report = poncif_json("run", make_project(tmp_path, ["Quel chapeau !", "a b c d"], server))
    assert (report["metrics"]["text.words.mean"], report["metrics"]["text.words.max"]) == (3, 4)


def test_many_slices_seldom_give_a_verdict_when_nothing_changed():
    dice, named = random.Random(5), 0
    slices = (Slicing("source", ()), Slicing("plan", ()))
    for _ in range(40):
        cases = drawn_cases(dice, 100)
        a, b = (report_on(cases, lambda case: 0.85, dice, slices=slices) for _ in "ab")
        named += any(c.outcome for c in compare(a, b).changes.values() if c.spec.slice)
    assert named <= 1
