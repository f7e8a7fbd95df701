"""What would otherwise give a plausible report of the wrong thing."""

import json
import sys
from shlex import quote

import pytest

from support.cli import make_project, poncif, poncif_json, write_cases
from support.versions import SCORED, Takes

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


def test_extract_picks_the_part_of_a_generated_answer_to_measure(tmp_path, server):
    answers = ["Hmm. <a>short</a> Done.", "No tags", "<a> </a>"]
    report = poncif_json("run", make_project(tmp_path, answers, server, front="extract: <a>(.*)<"))
    assert report["metrics"]["text.length.max"] == len("short")
    causes = [result.get("cause") for result in report["results"]]
    assert causes == [None, "`extract` does not match", "empty"]
    assert report["results"][0]["text"] == answers[0]


def test_a_mean_says_when_few_answers_have_its_field(tmp_path, server):
    prompt = make_project(tmp_path, ['{"score": 3}', '{"score": "3/10"}', '{"score": 5}'], server)
    assert "in only 2 of 3 answers" in poncif("run", prompt).stdout


def test_a_target_with_no_value_says_why_it_fails(tmp_path, server):
    done = poncif("run", make_project(tmp_path, ["one"], server, front="targets: [cost < 1]"))
    assert done.exit_code == 1
    assert "no answer gives it a value" in done.stdout


def test_a_run_says_that_an_edited_program_is_not_called_again(tmp_path):
    prompt, model = make_project(tmp_path, ["one"]), f"cmd:{quote(sys.executable)} -c print(1)"
    assert "Reusing" not in poncif("run", prompt, "--model", model).stderr
    said = poncif("run", prompt, "--model", model).stderr
    assert "Reusing 1 stored answer. If the program has changed, pass --fresh." in said


def test_a_row_that_misspells_its_input_is_noticed(tmp_path, server):
    prompt = make_project(tmp_path, ["one"], server)
    (cases := tmp_path / "rows.jsonl").write_text('{"text": "one"}\n{"txet": "two"}\n')
    assert "1 case (2) has nothing in 'text'" in poncif("run", prompt, "--cases", cases).stderr


def test_the_star_names_the_versions_that_new_cases_left_out(tmp_path, server):
    takes = Takes(tmp_path, server, 4, SCORED + "targets: [score.mean > 9]")
    takes.run([9] * 4)
    takes.cases += ["case 5", "case 6"]
    write_cases(tmp_path / "cases" / "demo.csv", takes.cases)
    takes.run([2] * 6)
    printed = " ".join(poncif("history", takes.prompt).stdout.split())
    assert "Not ranked, since it lacks answers on these cases: v1" in printed


def test_a_comparison_of_classifiers_always_lists_accuracy(tmp_path, server):
    takes = Takes(tmp_path, server, [{"text": f"case {n}", "label": n} for n in "xyz"])
    for _ in range(2):
        takes.run(list("xyz"))
    assert "\naccuracy " in poncif("compare", takes.prompt).stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--model", "sonnet"], "Did you mean 'claude:sonnet'?"),
        (["--model", "gpt-4o"], "Did you mean 'openai:gpt-4o'?"),
        (["--model", "openai:x", "--base-url", "localhost:1"], "not an http or https one"),
        (["--model", "openai:x", "--base-url", " "], "not an http or https one"),
    ],
)
def test_a_mistyped_flag_says_what_to_write(tmp_path, flags, words):
    done = poncif("check", make_project(tmp_path, ["one"]), *flags)
    assert (done.exit_code, words in done.stderr) == (2, True)


@pytest.mark.parametrize("row", [str, lambda text: json.dumps({"text": text})])
def test_cliches_are_found_in_piped_texts(tmp_path, row):
    things = ["a wet dog", "lost luggage", "my uncle", "old bread", "tax forms", "cold soup"]
    lines = "".join(row(f"You have the quiet dignity of {thing}") + "\n" for thing in things)
    found = json.loads(poncif("cliches", "-", "--json", stdin=lines).stdout)
    assert (found["texts"], found["cliches"][0]["ids"]) == (6, list("123456"))
