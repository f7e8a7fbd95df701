"""Files as other tools write them: read, or refused with the cause."""

import gzip
import json

import pytest
import yaml

from poncif.project.loader import load_project
from support.cli import poncif

ROWS = [{"ticket": "It crashes", "label": "BUG"}, {"ticket": "Add tabs", "label": "IDEA"}]
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}
VALUES = [list(row.values()) for row in ROWS]
TURNS = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def annotation(*choices, question="kind", **more):
    result = {"from_name": question, "type": "choices", "value": {"choices": list(choices)}}
    return {"completed_by": 1, "result": [result], "was_cancelled": False, **more}


def task(number, ticket, *annotations):
    data = {"ticket": ticket}
    guessed = [annotation("GUESS")]
    return {"id": number, "annotations": annotations, "predictions": guessed, "data": data}


BY_COLUMN = {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}
SAME_CASES = {
    "columns.json": BY_COLUMN,
    "columns.jsonl": BY_COLUMN,
    "named-columns.json": {name: dict(zip("ab", c, strict=True)) for name, c in COLUMNS.items()},
    "index.json": dict(enumerate(ROWS)),
    "named-index.json": dict(zip("ab", ROWS, strict=True)),
    "split.json": {"columns": list(COLUMNS), "index": [0, 1], "data": VALUES},
    "table.json": {"schema": {}, "data": [{"index": n} | row for n, row in enumerate(ROWS)]},
    "lists.json": COLUMNS,
    "item.jsonl": lines({"item": row, "sample": {"output_text": "BUG"}} for row in ROWS),
    "tasks.json": [{"id": n, "data": row} for n, row in enumerate(ROWS)],
    "viewer.json": {"features": [{}], "rows": [{"row_idx": 0, "row": row} for row in ROWS]},
    "langsmith.jsonl": lines({"inputs": {"ticket": t}, "outputs": {"y": y}} for t, y in VALUES),
    "promptfoo.yaml": yaml.dump({"prompts": ["x"], "tests": [{"vars": row} for row in ROWS]}),
    "github.yml": yaml.dump({"messages": TURNS, "testData": ROWS, "evaluators": [{"name": "x"}]}),
    "studio.json": [
        task(n, ticket, annotation("SKIPPED", was_cancelled=True), annotation(label))
        for n, (ticket, label) in enumerate(VALUES)
    ],
    "studio-votes.json": [
        task(n, ticket, annotation("IDEA"), annotation(label), annotation(label))
        for n, (ticket, label) in enumerate(VALUES)
    ],
}


def use(folder, name, data):
    text = data if isinstance(data, str | bytes) else json.dumps(data)
    folder.use_cases("demo." + name.partition(".")[2], text)


@pytest.mark.parametrize("name", SAME_CASES)
def test_each_layout_gives_the_rows_and_sends_no_label(folder, name):
    folder.write("Sort the ticket.")
    use(folder, name, SAME_CASES[name])
    results = folder.run()["results"]
    assert [[result["text"], result["expected"][0]] for result in results] == VALUES
    assert folder.sent == sorted(COLUMNS["ticket"])


def test_a_template_may_still_name_the_wrapper_which_holds_no_label(folder):
    folder.write("{{item.ticket}} / {{item}}")
    use(folder, "item.jsonl", lines([{"item": ROWS[0]}]))
    folder.run()
    assert folder.sent == ['It crashes / {"ticket": "It crashes"}']


def test_an_object_beside_other_inputs_stays_one_column(folder):
    folder.write("{{data.n}} {{question}}")
    use(folder, "plain.json", [{"data": {"n": 1}, "question": "Odd?"}])
    assert list(load_project(folder.prompt).cases[0].inputs) == ["data", "question"]


def test_annotations_that_are_no_single_question_are_named_and_not_sent(folder):
    folder.write("Sort the ticket.")
    use(folder, "studio.json", [task(1, "a", annotation("BUG"), annotation("fr", question="lang"))])
    assert "choices for kind, lang, so none is scored" in folder.notices()
    assert folder.sent == ["a"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("one.jsonl", {"messages": TURNS}),
        ("one.json", {"messages": TURNS}),
        ("one.jsonl", TURNS),
        ("one.jsonl", {"order": 7, "items": [{"sku": "a"}, {"sku": "b"}]}),
        ("one.jsonl", {"options": ["a", "b"]}),
        ("one.jsonl", {"options": ["a", "b"], "scores": [1, 2]}),
    ],
)
def test_one_line_that_holds_a_list_is_one_case(folder, name, data):
    folder.write("Go on. {{%s}}" % next(iter(data if isinstance(data, dict) else ["messages"])))  # noqa: UP031
    use(folder, name, data)
    assert len(load_project(folder.prompt).cases) == 1


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.parquet", b"PAR1\x15\x04\x15\xc0PAR1", "a Parquet file"),
        ("x.gz", gzip.compress(b"text\na\n"), "compressed with gzip"),
        ("x.csv", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"),
        ("x.json", VALUES, 'orient="records"'),
        ("x.json", {"q": {"a": 1, "b": 2}, "r": {"a": 3, "b": 4}}, "rows cannot be told"),
        ("x.json", {"columns": ["text"], "data": VALUES}, "do not fit 'columns'"),
        ("x.json", [{"data": {"text": "a"}, "annotations": [{"result": [3]}]}], "Label Studio"),
        ("x.yaml", "prompts: [a]\ntests: file://tests.csv\n", "only points to its tests"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_not_read_is_named(folder, name, data, message):
    use(folder, name, data)
    assert message in folder.refusal()


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("demo.prompt.yml", SAME_CASES["github.yml"], "GitHub Models"),
        ("promptfooconfig.yaml", SAME_CASES["promptfoo.yaml"], "promptfoo"),
        ("promptfooconfig.js", "module.exports = {}", "promptfoo"),
        ("evals.yaml", "---\n" + SAME_CASES["promptfoo.yaml"], "promptfoo"),
        ("chat.json", json.dumps(TURNS), "chat messages"),
        ("saved.json", '{"_type": "prompt", "template": "{q}"}', "saved template"),
        ("rows.jsonl", lines(ROWS), "a file of cases"),
    ],
    ids=lambda value: value[:12],
)
def test_another_tools_file_is_never_sent_as_the_prompt(folder, name, text, what):
    (folder.path / name).write_text(text)
    flags = ("--model", "openai:x", "--base-url", f"{folder.server.url}/v1")
    done = poncif("run", folder.path / name, "--cases", folder.path / "cases" / "demo.csv", *flags)
    assert (done.exit_code, folder.bodies) == (2, [])
    assert what in done.stderr
