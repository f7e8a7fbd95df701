import json

import pytest

from poncif.project.loader import load_project
from support.cli import poncif, poncif_json

CAPITALS = [
    {"question": "q1 France?", "answer": "Paris", "says": "The answer is Paris."},
    {"question": "q2 Italy?", "answer": "Rome|Roma", "says": "roma"},
    {"question": "q3 Japan?", "answer": "Tokyo", "says": "Kyoto"},
]
CITIES = [
    {
        "text": "t1",
        "expected": {"city": "Paris", "n": 1250},
        "says": '{"city":"paris","n":"1,250.00"}',
    },
    {"text": "t2", "expected": {"city": "Rome", "n": 2}, "says": '{"city": "Rome", "n": 3}'},
    {"text": "t3", "expected": {"city": None, "n": 5}, "says": 'Here: {"n": 6}'},
    {"text": "t4", "expected": {"city": "Oslo", "n": 7}, "says": "Oslo, 7"},
]


def sent(models):
    return "\n".join(models.sent_to("test"))


@pytest.mark.parametrize("column", ["answer", "Ground Truth", "ideal", "expected_output", "gold"])
def test_the_right_answer_is_scored_and_never_sent(project, models, column):
    rows = [{"question": r["question"], column: r["answer"], "says": r["says"]} for r in CAPITALS]
    report = poncif_json("run", project(rows, suffix="csv"))
    assert (report["task"], report["expected_column"]) == ("match", column)
    assert [result["passed"] for result in report["results"]] == [True, True, False]
    assert report["results"][2]["status"] == "ok"
    assert report["results"][2]["scores"]["match"]["reason"] == "got Kyoto, wanted Tokyo"
    assert report["from_prose"] == 1
    assert column in report["notices"][0] and "Tokyo" not in sent(models)


@pytest.mark.parametrize("cells", [{"tags": ["travel", "food"]}, {"answer": "travel"}])
def test_targets_on_free_text_keep_a_usual_name_from_making_labels(project, models, cells):
    rows = [{"text": f"t{n}", **cells, "says": "A week in Lima."} for n in range(3)]
    report = poncif_json("run", project(rows, front="targets: [text.length.mean < 50]"))
    assert (report["task"], report["metrics"]["fallback_rate"]) == ("generate", 0)
    assert "neither sent nor scored" in report["notices"][0] and "travel" not in sent(models)
    graded = project(rows, front="targets: [text.length.mean < 50, accuracy > 0]")
    assert poncif_json("run", graded, status=1)["metrics"]["accuracy"] == 0


def test_a_column_of_any_name_can_be_expected(project, models):
    rows = [{"q": r["question"], "capital": r["answer"], "says": r["says"]} for r in CAPITALS]
    report = poncif_json("run", project(rows, front="expected: capital"))
    assert report["metrics"]["accuracy"] == pytest.approx(2 / 3)
    assert "Tokyo" not in sent(models)


def test_generate_scores_nothing_against_it_and_still_keeps_it_back(project, models):
    report = poncif_json("run", project(CAPITALS, front="task: generate"))
    assert not any(result["scores"] for result in report["results"])
    assert "Tokyo" not in sent(models)


def test_a_version_that_sent_the_answer_stays_readable(project):
    first = poncif_json("run", project(CAPITALS, body="{{question}} {{answer}}"))
    assert first["task"] == "generate"
    prompt = project(CAPITALS, body="{{question}}")
    assert poncif_json("run", prompt)["task"] == "match"
    assert poncif_json("show", prompt, "v1")["missing"] == 0


def test_a_wrapper_does_not_carry_the_answer(project, models):
    rows = [{"item": {"question": r["question"], "answer": r["answer"]}} for r in CAPITALS]
    assert poncif_json("run", project(rows, body="{{item}}"))["task"] == "match"
    assert "Japan" in sent(models) and "Tokyo" not in sent(models)


def test_objects_are_compared_field_by_field(project):
    prompt = project(CITIES)
    metrics = poncif_json("run", prompt)["metrics"]
    assert (metrics["accuracy"], metrics["accuracy.city"], metrics["accuracy.n"]) == (
        0.25,
        0.75,
        0.25,
    )
    fields = poncif("show", prompt).output.partition("Fields, worst first")[2]
    assert fields.index(" n ") < fields.index("city")
    assert poncif_json("run", project(CITIES, front="tolerance: 20%"))["metrics"]["accuracy"] == 0.5


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("name", "accuracy"),
    [
        *((name, 0) for name in ("order_id", "invoiceNumber", "Zip code", "year", "birth_year")),
        *((name, 1) for name in ("total", "paid", "number_of_seats", "cost_per_year", "years")),
    ],
)
def test_a_tolerance_spares_ids_and_years(project, name, accuracy, nested):
    wanted, got = ({"lines": [{name: n}]} if nested else {name: n} for n in (2024, 2025))
    rows = [{"text": "t1", "expected": wanted, "says": json.dumps(got)}]
    metrics = poncif_json("run", project(rows, front="tolerance: 2%"))["metrics"]
    assert metrics["accuracy"] == accuracy


def test_field_columns_leave_empty_cells_out(project, models):
    rows = [
        {
            "text": "t1",
            "expected.city": "Paris",
            "expected.n": "",
            "says": '{"city": "Paris", "n": 9}',
        },
        {
            "text": "t2",
            "expected.city": "Rome",
            "expected.n": "2",
            "says": '{"city": "Rome", "n": 3}',
        },
    ]
    report = poncif_json("run", project(rows, suffix="csv"))
    assert (report["metrics"]["accuracy"], report["sizes"]["accuracy.n"]) == (0.5, 1)
    assert "Paris" not in sent(models)


def test_a_label_and_fields_are_graded_together(project):
    says = '{"label": "BUG", "n": 3}'
    report = poncif_json(
        "run", project([{"text": "t1", "label": "BUG", "expected.n": 2, "says": says}])
    )
    assert (report["metrics"]["accuracy"], report["metrics"]["accuracy.n"]) == (1, 0)
    assert not report["results"][0]["passed"]


def test_references_give_a_similarity(project):
    rows = [
        {
            "text": "t1",
            "expected": "We will refund the second charge today.",
            "says": "We will refund it.",
        },
        {"text": "t2", "expected": "Restart the app, then sign in again.", "says": "Bonjour"},
    ]
    report = poncif_json("run", project(rows))
    assert report["task"] == "generate" and report["metrics"]["pass_rate"] == 1
    assert report["metrics"]["similarity.mean"] == pytest.approx(6 / 11 / 2)


@pytest.mark.parametrize(
    ("column", "values", "keys", "task"),
    [
        ("expected", ["BUG", "ASK", "IDEA"], {"body": "Say BUG, ASK or IDEA."}, "classify"),
        ("expected", ["BUG", "ASK", "BUG", "ASK"], {}, "classify"),
        ("expected", [["BUG", "ASK"], "ASK", "BUG", "BUG"], {}, "classify"),
        ("expected", ["Paris", "Rome", "Oslo"], {}, "match"),
        ("expected", ["Paris", "Rome"], {"front": "labels: [Paris, Rome]"}, "classify"),
        ("expected", ["Paris", "Rome"], {"front": "targets: recall.Rome > 50%"}, "classify"),
        ("expected", [n % 30 for n in range(90)], {}, "match"),
        ("label", ["Paris", "Rome", "Oslo"], {}, "classify"),
        ("answer", list("ABCD"), {}, "classify"),
        ("answer", [2, 4, 4, 2, 2], {}, "match"),
        ("answer", ["She has 9 + 9 eggs left to sell.\n#### 18"] * 2, {}, "match"),
        ("answer", ["So |x| is 18.\n#### 18"] * 4, {}, "match"),
        ("answer", [True, False] * 3, {"body": "Yes or no?"}, "match"),
        ("labels", ["joy", "anger"], {}, "classify"),
        ("labels", [["joy", "anger"], []], {}, "multilabel"),
        ("tags", ["['joy', 'anger']", "['joy']"], {}, "multilabel"),
        ("tags", [["joy"], ["anger"]], {"body": "{{text}} {{tags}}"}, "generate"),
        ("target", ["Paris", "Rome"], {}, "generate"),
        ("reference", ["ORD-1", "ORD-2"], {}, "generate"),
    ],
)
def test_the_task_follows_from_what_is_expected(project, column, values, keys, task):
    rows = [{"text": f"t{n}", column: value} for n, value in enumerate(values)]
    assert load_project(project(rows, **keys)).task == task


@pytest.mark.parametrize(
    ("rows", "keys", "words"),
    [
        (CAPITALS, {"front": "expected: anser"}, ["demo.md, line 5", "Did you mean 'answer'?"]),
        (CAPITALS, {"front": "expected: answer", "body": "{{answer}}"}, ["line 5", "would show"]),
        (CAPITALS, {"front": "tolerance: small"}, ["demo.md, line 5", "0.01"]),
        (CAPITALS, {"front": "tolerence: 1"}, ["demo.md, line 5", "'tolerance'"]),
        (CITIES, {"front": "targets: accuracy.citty > 50%"}, ["line 5", "'accuracy.city'"]),
        ([{"text": "t"}], {"front": "task: match"}, ["demo.md, line 5", "expected: COLUMN"]),
        ([*CITIES, {"text": "t5", "expected": "Bern"}], {}, ["demo.jsonl, line 5", "mixed kinds"]),
        (
            [{"text": f"t{n}", "gold": ["bug", "outage"]} for n in range(4)],
            {},
            ["demo.jsonl, line 1", "task: multilabel"],
        ),
    ],
)
def test_a_mistake_gives_its_line_and_its_fix_before_any_call(project, models, rows, keys, words):
    done = poncif("run", project(rows, **keys))
    assert done.exit_code == 2 and not models.requests
    assert all(each in done.output for each in words), done.output


def test_versions_are_compared_and_exported_on_their_fields(project, models, tmp_path):
    rows = [{"text": f"t{n}.", "expected": {"id": f"A{n}", "n": n}} for n in range(20)]
    for body, slip in (("One {{text}}", 1), ("Two {{text}}", 0)):
        said = [
            {**r, "says": json.dumps({"id": f"A{n}", "n": n + slip})} for n, r in enumerate(rows)
        ]
        prompt = project(said, body=body)
        poncif("run", prompt)
    assert "v2 is better on accuracy" in poncif("compare", prompt, "v1", "v2").output
    assert "20 wrong n" in poncif("history", prompt).output
    for kind in ("html", "md", "csv"):
        assert "got 1, wanted 0" in poncif("export", prompt, "v1", "--format", kind).output, kind


@pytest.mark.parametrize(
    ("answer", "says", "passed"),
    [
        (True, "Yes.", True),
        (True, "No, it is not.", False),
        ([{"n": 1}, {"n": 2}], '[{"n": 2}, {"n": 1}]', True),
        ([{"n": 1}, {"n": 2}], '{"n": 1}', False),
        ({"text": ["Paris", "Lutetia"], "answer_start": [3, 9]}, "Lutetia", True),
        ("She sells |9| + 9.\n#### 1,800", "So she makes $1800.", True),
    ],
)
def test_public_data_sets_spell_their_answers_in_many_ways(project, answer, says, passed):
    report = poncif_json("run", project([{"question": "q1", "answer": answer, "says": says}]))
    assert report["results"][0]["passed"] is passed


def test_a_field_that_collapses_fails_the_gate_while_accuracy_stays(project):
    rows = [{"text": f"t{n}.", "expected": {"id": n, "n": 1}} for n in range(20)]
    prompt = project([{**r, "says": '{"id": -1, "n": 1}'} for r in rows], body="One {{text}}")
    poncif("run", prompt)
    project([{**r, "says": '{"id": -1, "n": 0}'} for r in rows], body="Two {{text}}")
    done = poncif("run", prompt, "--baseline", "v1")
    assert done.exit_code == 1 and "accuracy.n" in done.output


def test_labels_that_pandas_saved_as_floats_are_whole_numbers(project):
    rows = [{"text": f"t{n}", "label": f"{n % 2}.0", "says": str(n % 2)} for n in range(4)]
    assert poncif_json("run", project(rows, suffix="csv"))["metrics"]["accuracy"] == 1


def test_the_report_counts_the_labels_that_it_read_from_prose(project):
    rows = [
        {"text": "t1", "label": "BUG", "says": "BUG"},
        {"text": "t2", "label": "ASK", "says": "It is a question, so the answer is ASK."},
    ]
    assert "1 of 2 read from prose" in poncif("run", project(rows)).output
