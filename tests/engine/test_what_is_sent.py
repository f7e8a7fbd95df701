"""What reaches the model, and what is refused before any call."""

import pytest

from support.cli import make_project, poncif, poncif_json
from support.runs import (
    sent,
    texts,
)

KEYS = "temperature: 0\n# goals\ntargets:\n  - fallback_rate < 5%\n\n---\nSay {{text}}\n"


@pytest.mark.parametrize("start", ["", "\n", "--\n", "—\n", "x---\n", "# Roast\n\n---\n"])
def test_settings_that_lost_their_opening_line_are_not_sent(tmp_path, start):
    prompt = make_project(tmp_path, ["one"])
    prompt.write_text(start + KEYS, encoding="utf-8")
    done = poncif("show", prompt)
    assert done.exit_code == 2
    assert f"line {start.count(chr(10)) + 1}: 'temperature:' looks like a setting" in done.stderr


@pytest.mark.parametrize(
    "body",
    [
        "task: sort this\n---\n{{text}}",
        "make: Fiat\nmodel: Panda\nyear: 1990\n---\n{{text}}",
        "model: Panda\nDescribe this car.\n---\n{{text}}",
        "---\n---\nmodel: Panda\n---\n{{text}}",
    ],
)
def test_a_prompt_may_still_open_like_settings(tmp_path, server, body):
    prompt = make_project(tmp_path, ["one"], body=body)
    report = poncif_json("run", prompt, "--model", "openai:x", "--base-url", f"{server.url}/v1")
    sent = body.removeprefix("---\n---\n").replace("{{text}}", "one")
    assert report["results"][0]["text"] == sent


def test_a_row_that_misspells_its_input_is_noticed(tmp_path, server):
    prompt = make_project(tmp_path, ["one"], server)
    (cases := tmp_path / "rows.jsonl").write_text('{"text": "one"}\n{"txet": "two"}\n')
    assert "1 case (2) has nothing in 'text'" in poncif("run", prompt, "--cases", cases).stderr


def test_nested_braces_in_the_prompt_are_sent_unchanged(tmp_path, server):
    poncif_json("run", make_project(tmp_path, ["x"], server, body='{{text}} {"a": {"b": 1}}'))
    assert sent(server) == ['x {"a": {"b": 1}}']


def test_a_line_of_dashes_in_the_body_is_part_of_one_prompt(tmp_path, server):
    poncif_json("run", make_project(tmp_path, ["x"], server, body="Above\n---\n{{text}}\n---\nEnd"))
    assert sent(server) == ["Above\n---\nx\n---\nEnd"]


def test_template_syntax_in_a_case_is_sent_as_typed_and_no_label_leaks(tmp_path, server):
    typed = ["{{label}}", "{% raw %}", "{# x #}"]
    rows = [{"text": text, "label": "SECRET"} for text in typed]
    poncif_json("run", make_project(tmp_path, rows, server, front="labels: SECRET, OTHER"))
    assert sorted(sent(server)) == sorted(typed)
    assert "SECRET" not in str(server.requests)


def test_a_misspelt_placeholder_is_named_before_any_call(tmp_path, server):
    done = poncif("run", make_project(tmp_path, ["x"], server, body="{{txet}}"))
    assert (done.exit_code, server.requests) == (2, [])
    assert "txet" in done.stderr
    assert "Did you mean 'text'" in done.stderr


def test_a_byte_order_mark_leaves_the_first_column_its_name(tmp_path, server):
    prompt = make_project(tmp_path, ["x"], server)
    (tmp_path / "cases" / "demo.csv").write_text("text,id\ncafé,k\n", encoding="utf-8-sig")
    assert texts(poncif_json("run", prompt)) == ["café"]
