"""Only what the user chose reaches the model, and a template's logic is right on cells."""

import json

import pytest

from poncif.project.loader import load_project
from poncif.records import Recipe
from poncif.store.store import Store
from support.cli import poncif_json

QUIZ = [{"question": "Capital of Peru?", "answer": "SECRET"}]
TICKETS = [
    {"subject": "Crash", "body": "It crashes on every start.", "notes": "SECRET"},
    {"subject": "Slow", "body": "", "notes": ""},
    {"subject": "", "body": "It takes a minute to load.", "notes": ""},
]
LAID_OUT = [
    "It takes a minute to load.",
    "subject: Crash\nbody: It crashes on every start.",
    "subject: Slow",
]


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("name", ["question", "Query", "prompt", "text"])
def test_the_one_input_column_is_sent_alone(folder, name):
    folder.write("Answer.", cases=[{"topic": "SECRET, and longer", name: "Capital of Peru?"}])
    assert f"only '{name}' is sent, not: topic" in folder.notices()
    assert folder.sent == ["Capital of Peru?"]
    assert "SECRET" not in json.dumps(folder.bodies)


def test_the_only_column_left_is_sent(folder):
    folder.write("Sort.", cases=[{"id": "a", "ticket": "It crashes.", "notes": "x", "label": "B"}])
    folder.run()
    assert folder.sent == ["It crashes."]


def test_several_columns_are_laid_out_only_when_listed(folder):
    folder.write("Sort.", cases=TICKETS)
    assert "Add `inputs: [subject, body]`" in folder.refusal()
    folder.write("Sort.", "inputs: [subject, body]", TICKETS)
    folder.run()
    assert folder.sent == LAID_OUT


def test_a_version_that_laid_out_every_column_stays_readable_and_lends_its_answers(folder):
    folder.write("Sort.", "inputs: [subject, body]", TICKETS)
    folder.run()
    project = load_project(folder.prompt)
    store = Store(project.runs, folder.prompt)
    # As 0.1.0 stored it: the same requests, under a recipe with no inputs.
    first = store.versions.numbered()[0]
    older = type(first)(0, None, Recipe(project.template, "", project.generation), first.source)
    store.versions.give_number(store.versions.begin_run(older))
    store.close()
    assert len(poncif_json("show", folder.prompt, "v2")["results"]) == 3
    folder.write("Sort.", cases=TICKETS)
    assert len(poncif_json("show", folder.prompt, "v2")["results"]) == 3
    assert "inputs: [subject, body]" in folder.refusal()
    assert len(folder.bodies) == 3


def test_changing_inputs_makes_a_version_and_keeps_the_earlier_one(folder):
    cases = TICKETS[:1]
    folder.write("Sort.", "inputs: subject", cases)
    folder.run()
    folder.write("Sort.", "inputs: body", cases)
    assert folder.run()["version"] == 2
    assert "Crash" in json.dumps(poncif_json("show", folder.prompt, "v1")["results"][0])


@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("inputs: [subjet]", "line 4: `inputs` names 'subjet', which is not a column"),
        ("inputs: [subject, label]", "line 4: `inputs` would show the model 'label'"),
    ],
)
def test_wrong_inputs(folder, front, message):
    folder.write("Sort.", front, [{"subject": "a", "label": "B"}])
    assert message in folder.refusal()


@pytest.mark.parametrize("column", ["question", "input"])
def test_a_nested_object_is_never_sent_unasked(folder, column):
    rows = [{column: {"ticket": f"Crash {n}.", "verdict": "SECRET"}, "n": n} for n in (1, 2)]
    folder.write("Sort.")
    folder.use_cases("demo.jsonl", jsonl(*rows))
    assert f"{{{{{column}.ticket}}}}" in folder.refusal()
    folder.write(f"{{{{{column}.ticket}}}}")
    folder.use_cases("demo.jsonl", jsonl(*rows))
    folder.run()
    assert folder.sent == ["Crash 1.", "Crash 2."]


def test_single_braces_around_a_column_say_how_to_write_a_placeholder(folder):
    folder.write("Answer.\nQ: {question}", cases=QUIZ)
    assert "line 6: {question} is no placeholder" in (message := folder.refusal())
    assert "{{question}}" in message
    folder.write("Answer {% raw %}{question}{% endraw %}.", cases=QUIZ)
    folder.run()


CELLS = {
    "a": "10",
    "b": "9",
    "price": "12,5",
    "big": "1 250,50",
    "paid": "TRUE",
    "day": "2024-03-01",
    "zip": "007",
    "empty": "",
    "tags": '["red", "blue"]',
    "pandas": "['red', 'blue']",
    "either": "1,250",
    "word": "n/a",
}


@pytest.mark.parametrize(
    "condition",
    [
        "a > b",
        "not b >= a",
        "9.5 < a",
        "1 < b < a",
        "price > 12 and price < 13",
        "big > 1000",
        "a + b == 19",
        "a * 2 < 100",
        "-a < -b",
        "a | length < b",
        "a == 10.0 and a in [10, 11]",
        "paid == true",
        "day > '2023-12-31'",
        "zip != '7'",
        "not (empty and empty > 1)",
        "empty != 0",
        "'red' in tags and 're' not in tags and 'n' in word",
    ],
)
def test_cells_compare_as_what_they_spell(folder, condition):
    folder.write(f"{{%- if {condition} -%}} yes {{%- else %}}no{{% endif %}}", cases=[CELLS])
    folder.run()
    assert folder.sent == ["yes"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("", "an empty cell is no number"), ("n/a", "'n/a' is"), ("1,250", "Write 1250 or 1.250")],
)
@pytest.mark.parametrize("first", [True, False])
def test_a_cell_that_is_no_number_is_an_error_with_its_row(folder, cell, message, first):
    rows = [{"text": "x", "a": "1"}, {"text": "y", "a": cell}]
    folder.write("{{text}}{% if 50 < a %}!{% endif %}", cases=rows[::-1] if first else rows)
    said = folder.refusal()
    assert message in said
    assert ("line 2: Case 1" if first else "Case 2 (line 3)") in said


@pytest.mark.parametrize("column", ["tags", "pandas"])
def test_a_list_in_a_cell_is_looped_over_by_item(folder, column):
    loop = f"{{% for tag in {column} %}}<{{{{tag}}}}>{{% endfor %}} {{{{ {column} | join('+') }}}}"
    folder.write(loop + "{% for x in empty %}?{% endfor %} {{tags}}", cases=[CELLS])
    folder.run()
    assert folder.sent == ['<red><blue> red+blue ["red", "blue"]']


@pytest.mark.parametrize("tag", ["if x.typo == 'a' %}{% endif", "for y in x.typo %}{% endfor"])
def test_a_misspelt_key_is_an_error(folder, tag):
    folder.write("{% for x in rows %}{% " + tag + " %}{% endfor %}", cases=[{"rows": '[{"a": 1}]'}])
    assert "`x.typo` is undefined" in folder.refusal()


def test_a_text_is_not_looped_over_by_letter(folder):
    folder.write("{% for tag in word %}{{tag}}{% endfor %}", cases=[CELLS])
    assert "'n/a' is no list" in folder.refusal()
