import json

import pytest

from poncif.reading.matching import same_value
from poncif.reading.values import read_value
from support.cli import poncif, poncif_json


@pytest.mark.parametrize(
    "cells",
    [
        ("['joy' 'anger']", "['joy']", "['anger']"),
        ("joy,anger", "joy", "anger"),
        ("joy; anger", "joy", "anger"),
    ],
)
def test_lists_of_labels_as_csv_files_hold_them(project, cells):
    rows = [{"text": f"t{n}", "labels": c, "says": "anger, joy"} for n, c in enumerate(cells)]
    metrics = poncif_json("run", project(rows, suffix="csv"))["metrics"]
    assert (metrics["accuracy"], metrics["micro_f1"]) == pytest.approx((1 / 3, 0.8), abs=1e-3)


def test_a_comma_in_a_class_makes_no_list(project):
    cells = ("Yes, often", "Yes, rarely", "Yes", "No")
    rows = [{"text": f"t{n}", "labels": c, "says": c} for n, c in enumerate(cells)]
    assert poncif_json("run", project(rows, suffix="csv"))["task"] == "classify"


def test_a_list_in_a_csv_cell_is_in_a_slice_for_each_item(project):
    rows = [
        {"text": "t1", "topics": '["tax", "law"]', "answer": "1", "says": "1"},
        {"text": "t2", "topics": "['tax' 'art']", "answer": "2", "says": "1"},
    ]
    prompt = project(rows, suffix="csv", front="slices: [topics, answer]")
    metrics = poncif_json("run", prompt)["metrics"]
    assert (metrics["accuracy[topics=tax]"], metrics["accuracy[topics=law]"]) == (0.5, 1)
    assert metrics["accuracy[answer=2]"] == 0


@pytest.mark.parametrize("front", ["", "system: 'Solve {{task}}'"])
def test_a_column_of_outputs_is_neither_sent_nor_offered(project, models, front):
    done = poncif("run", project([{"task": "Add 1 and 2", "output": "3"}], front=front))
    assert done.exit_code == 2 and not models.requests
    said = " ".join(done.output.split())
    assert "`inputs: [task]`" in said and "`expected: output`" in said


def test_json_in_a_csv_cell_is_not_sent_with_its_label(project, models):
    rows = [{"row": json.dumps({"ticket": "It broke", "label": "BUG"})}]
    done = poncif("run", project(rows, suffix="csv"))
    assert done.exit_code == 2 and not models.requests
    assert "Give each of its keys a column" in " ".join(done.output.split())


def test_conversations_need_no_prompt(project, models):
    turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "2 + 2?"}]
    prompt = project([{"input": turns, "ideal": "4"}], body="")
    models.model = lambda text: "4"
    assert poncif_json("run", prompt)["metrics"]["accuracy"] == 1
    assert models.requests[0]["body"]["messages"] == turns


def test_places_of_choices_are_pointed_out(project):
    rows = [{"question": f"q{n}", "choices": ["x", "y"], "answer": n} for n in (0, 1)]
    report = poncif_json("run", project(rows, body="{{question}} {{choices}}"))
    assert any("counts 'choices' from 0" in notice for notice in report["notices"])


def test_an_answer_that_gives_the_whole_list_is_explained(project):
    rows = [
        {"text": f"t{n}", "expected": [f"a{n}", f"b{n}"], "says": f'["a{n}", "b{n}"]'}
        for n in (1, 2)
    ]
    assert "Say that the whole list is wanted" in poncif("run", project(rows)).output


def test_a_plain_value_is_no_empty_object(project):
    rows = [{"text": "t1", "expected": {"to": {"city": None}}, "says": '{"to": "Paris"}'}]
    assert poncif_json("run", project(rows))["metrics"]["accuracy"] == 0


@pytest.mark.parametrize(
    ("got", "wanted", "same"),
    [
        ("$5M", 5, False),
        ("5M", 5, False),
        ("$5m", "$5", False),
        ("$1.2bn", 1_200_000_000, True),
        ("70k", 70000, True),
        ("5m", "5 metres", True),
        ("USD 1,250.00", 1250, True),
        ("EUR 5", "$5", False),
        ("a_b@example.com", "a-b@example.com", False),
        ("A-B@example.com", "a-b@example.com", True),
        (["Paris, France"], "Paris, France", True),
        ({"city": None}, None, True),
        ({"city": "Paris"}, None, False),
        ("N/A", "", True),
        (0, "", False),
    ],
)
def test_fields_as_models_write_them(got, wanted, same):
    assert same_value(got, wanted) == same


@pytest.mark.parametrize(
    ("text", "wanted", "right"),
    [
        ("The answer is 3:30.", "30", False),
        ("The answer is 5 Million.", "5", False),
        ("The meeting is at 10 AM.", "10 AM", True),
        ("The Beatles", "Beatles", True),
        ("I cannot solve problem 7.", 7, False),
        ("I cannot be certain, but it comes to 7.", 7, True),
    ],
)
def test_values_as_models_write_them(text, wanted, right):
    assert read_value(text, wanted).right == right
