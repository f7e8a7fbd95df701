import pytest

from support.cli import poncif
from support.messages_server import Fault

FIELDS = "fields:\n  a: text\n  n: number 1..10"


def read(folder, answer, front=FIELDS):
    """The server echoes, so the case is the answer."""
    folder.write(front=front, cases=[answer])
    return folder.run()["results"][0]


@pytest.mark.parametrize(
    "answer",
    [
        'Sure! {"a": "x } y", "n": 3} Hope it helps',
        '```json\n{"a": "x } y", "n": 3}\n```',
        '{"a": "x } y", "n": "3",}',
        '[{"a": "x } y", "n": 3}]',
        'The form is {"a": …, "n": N}, so: {"a": "x } y", "n": 3}',
        '{"a": "first", "n": 1} No, rather: {"a": "x } y", "n": 3} {"done": true}',
        '<think>{"a": "draft", "n": 1, "b": 2}</think>{"a": "x } y", "n": 3}',
        '{"a": "never closed\n```json\n{"a": "x } y", "n": 3}\n```',
    ],
)
def test_the_object_is_found(folder, answer):
    result = read(folder, answer)
    assert (result["status"], result["fields"]) == ("ok", {"a": "x } y", "n": 3})


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ('{"a": "x", "n": 11}', "'n' is out of range"),
        ('{"a": "x", "n": "7/10"}', "'n' is not a number"),
        ('{"a": "x", "n": true}', "'n' is not a number"),
        ('{"a": "x", "n": NaN}', "no field 'n'"),
        ('{"a": "x", "n": 1e999}', "no field 'n'"),
        ('{"a": "x", "n": ' + "9" * 5000 + "}", "no field 'n'"),
        ('{"a": ["x"], "n": 3}', "'a' is not text"),
        ('{"outer": {"a": "x", "n": 3}, "more": "cut', "broken JSON"),
        ('{"a": ' * 2000 + "1" + "}" * 2000, "broken JSON"),
        ('[{"a": "x", "n": 1}, {"a": "y", "n": 2}]', "a list, not an object"),
        ("Seven out of ten.", "no JSON object"),
        ("Je ne peux pas commenter cette photo.", "declined in words"),
    ],
    ids=lambda value: value[:30],
)
def test_another_shape_is_unparsed_with_its_cause(folder, answer, cause):
    assert read(folder, answer)["status"] == "unparsed"
    assert cause in poncif("show", folder.prompt).stdout


def test_a_cut_off_answer_is_unparsed_even_when_it_looks_whole(folder, server):
    server.faults = [Fault("max_tokens")]  # cuts the answer in half
    result = read(folder, '{"a": "x", "n": 3}' + " and so on" * 3)
    assert (result["status"], result["text"][:18]) == ("unparsed", '{"a": "x", "n": 3}')


def test_nested_fields_are_dotted(folder):
    front = "fields:\n  roast:\n    rap: text\n  meta.ok: boolean\n  tags: list"
    answer = '{"roast": {"rap": "é\\ud83d"}, "meta": {"ok": "True"}, "tags": [Infinity]}'
    fields = {"roast.rap": "é\ufffd", "meta.ok": True, "tags": [None]}
    assert read(folder, answer, front)["fields"] == fields
    assert folder.run()["metrics"]["roast.rap.length.mean"] == 2


def test_fields_are_discovered_when_none_are_declared(folder):
    scores = ("2", '"4"', '"6"', "NaN", "1e200")
    folder.write(cases=[f'{{"line": {{"fr": "été"}}, "score": {score}}}' for score in scores])
    metrics = folder.run()["metrics"]
    assert (metrics["score.mean"], metrics["line.fr.length.max"]) == (4, 3)


def test_a_plain_answer_is_the_field_text(folder):
    assert read(folder, "42", front="")["fields"] == {"text": "42"}
    assert folder.run()["metrics"]["text.length.mean"] == 2


def test_a_target_on_a_field_that_no_answer_has_is_not_met_in_silence(folder):
    folder.write(front="targets: [scroe.mean > 1]", cases=['{"score": 5}'])
    done = poncif("run", folder.prompt)
    assert done.exit_code == 2
    assert "Did you mean 'score.mean'?" in done.stderr
