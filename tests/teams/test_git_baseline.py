"""`run --baseline` with a git ref."""

import json
import subprocess
import sys

import pytest

from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.scripted import CLASSIFY, CUE, ScriptedServer, knows_when, tickets

GOOD, BAD = f"{CLASSIFY} Read closely.{CUE}", CLASSIFY + CUE
GATE = ("run", "prompts", "--baseline", "main")
APP = """import json, re, sys
from rules import RIGHT
number = int(re.findall(r"Input: t(\\d+)", sys.stdin.read())[-1])
print(("BUG", "FEATURE", "QUESTION")[(number + (not RIGHT)) % 3])
"""


def git(*arguments):
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    return subprocess.run(["git", *who, *arguments], check=True, capture_output=True).stdout


def commit():
    git("add", "--all")
    git("commit", "-m", "A change")


@pytest.fixture
def model():
    with ScriptedServer() as running:
        running.model = knows_when("Read closely")
        yield running


@pytest.fixture
def prompt(tmp_path, monkeypatch, model):
    """`main` has a prompt that is always right."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-config"))
    git("init", "--initial-branch=main")
    path = make_project(tmp_path, tickets(30), model, body=GOOD)
    commit()
    return path


def test_a_regression_fails_and_the_working_tree_is_untouched(prompt, model, tmp_path):
    write_prompt(prompt, BAD, model)
    before = prompt.stat().st_mtime_ns, (tmp_path / ".git" / "index").read_bytes()
    found = poncif_json(*GATE, status=1)
    assert "accuracy" in found["regressions"]
    assert (found["version"], found["baseline"]["state"]) == (1, "regressed")
    assert before == (prompt.stat().st_mtime_ns, (tmp_path / ".git" / "index").read_bytes())
    assert git("status", "--porcelain") == b" M prompts/demo.md\n"
    page = poncif(*GATE, "--markdown").stdout
    assert page.startswith("## poncif: failed")
    assert "accuracy went from 100% to 50%" in page
    assert len(model.requests) == 60
    assert poncif_json("show", prompt)["metrics"]["accuracy"] == 0.5


def test_the_baseline_runs_only_the_cases_that_it_lacks(prompt, model, tmp_path):
    assert poncif_json(*GATE)["baseline"]["state"] == "unchanged"
    write_prompt(prompt, f"Hello. {GOOD}", model)
    write_cases(tmp_path / "cases" / "demo.csv", tickets(33))
    baseline = poncif_json(*GATE)["baseline"]
    assert (baseline["state"], baseline["cases"], len(model.requests)) == ("passed", 33, 66)


def test_a_new_prompt_and_an_old_text_that_does_not_fit_are_reported(prompt, model, tmp_path):
    rows = [{"ticket": row["text"], "label": row["label"], "x": "y"} for row in tickets(6)]
    write_cases(tmp_path / "cases" / "demo.csv", rows)
    write_prompt(prompt, GOOD.replace("text", "ticket"), model)
    write_prompt(prompt.with_name("fresh.md"), GOOD, model)
    write_cases(tmp_path / "cases" / "fresh.csv", tickets(6))
    demo, fresh = poncif_json(*GATE)["runs"]
    assert (demo["baseline"]["state"], fresh["baseline"]["state"]) == ("unfit", "new")
    said = poncif(*GATE).stderr
    assert "no longer fits the cases" in said
    assert "fresh.md is new" in said


def test_a_renamed_prompt_is_not_new(prompt, model):
    write_prompt(prompt, GOOD + "\n" + "A line that stays.\n" * 10, model)
    commit()
    git("mv", "prompts/demo.md", "prompts/other.md")
    git("mv", "cases/demo.csv", "cases/other.csv")
    write_prompt(prompt.with_name("other.md"), BAD + "\n" + "A line that stays.\n" * 10, model)
    assert poncif_json(*GATE, status=1)["baseline"]["state"] == "regressed"


def test_a_version_then_a_tag_come_before_a_ref(prompt, model):
    write_prompt(prompt, BAD, model)
    poncif_json("run", prompt)
    git("tag", "v1")
    poncif("history", prompt, "v1", "--tag", "main")
    for name in ("v1", "main"):
        assert poncif_json("run", prompt, "--baseline", name)["baseline"]["commit"] is None
    assert poncif_json("run", prompt, "--baseline", "refs/tags/v1", status=1)["regressions"]


@pytest.mark.parametrize(
    "ref", ["--output=made", "main; touch made", "$(touch made)", "main:prompts", "^main", "", "x"]
)
def test_a_ref_is_data(prompt, model, tmp_path, ref):
    done = poncif("run", prompt, f"--baseline={ref}")
    assert (done.exit_code, len(model.requests), list(tmp_path.rglob("made"))) == (2, 0, [])
    assert "no version, tag or git ref" in done.stderr


def test_the_baseline_has_its_own_schema(prompt, model):
    def write_schema(name):
        schema = {"type": "object", "properties": {name: {"type": "string"}}}
        prompt.with_name("answer.json").write_text(json.dumps(schema))

    write_prompt(prompt, GOOD, model, "schema: answer.json")
    write_schema("then")
    commit()
    write_schema("now")
    poncif(*GATE)
    sent = [json.dumps(request["body"]) for request in model.requests]
    assert [sum(f'"{name}"' in body for body in sent) for name in ("then", "now")] == [30, 30]
    write_prompt(prompt, GOOD, model, f"schema: {prompt.with_name('answer.json')}")
    commit()
    assert "outside the commit" in poncif(*GATE).stderr


@pytest.mark.parametrize("absolute", [False, True])
def test_the_baseline_runs_its_own_program_with_consent(prompt, tmp_path, absolute):
    (tmp_path / "app.py").write_text(APP)
    (tmp_path / "rules.py").write_text("RIGHT = True")
    app = tmp_path / "app.py" if absolute else "app.py"
    write_prompt(prompt, GOOD, front=f"model: cmd:{sys.executable} -S -B {app}")
    commit()
    (tmp_path / "rules.py").write_text("RIGHT = False")
    assert "accuracy" in poncif_json(*GATE, "--allow", "--limit", 9, status=1)["regressions"]
    write_prompt(prompt, GOOD, front="model: openai:test\nbase_url: http://127.0.0.1:9/v1")
    done = poncif(*GATE)
    assert done.exit_code == 2
    assert "at main asks to run the command" in done.stderr


def test_a_weakened_check_does_not_hide_a_regression(prompt, model, tmp_path):
    checks, front = prompt.with_name("checks.py"), "checks: {calm: {python: checks.py:calm}}"
    checks.write_text("open('ran', 'w').close()\ndef calm(text): return '!' not in text")
    write_prompt(prompt, GOOD, model, front)
    commit()
    right = model.model
    model.model = lambda text: right(text) + ("!" if "Shout" in text else "")
    write_prompt(prompt, f"Shout. {GOOD}", model)
    assert (poncif(*GATE).exit_code, (tmp_path / "ran").exists()) == (2, False)
    checks.write_text("def calm(text): return True")
    write_prompt(prompt, f"Shout. {GOOD}", model, front)
    assert poncif_json(*GATE, "--allow", status=1)["regressions"] == ["check.calm (as at main)"]


def test_a_baseline_that_is_not_whole_does_not_pass(prompt, model):
    write_prompt(prompt, f"Hello. {GOOD}", model)
    found = poncif_json(*GATE, "--budget", "35 calls", status=3)
    assert "The baseline is not whole" in " ".join(found["notices"])
    assert (poncif(*GATE).exit_code, len(model.requests)) == (0, 60)
    assert poncif(*GATE, "--limit", 1).exit_code == 2


@pytest.mark.parametrize("changed", ["signs.txt", "helper.py", None])
def test_a_check_is_the_same_only_with_the_same_modules_and_data(prompt, model, changed):
    files = {
        "checks.py": "from helper import signs\ndef calm(text): return signs() not in text",
        "helper.py": "from pathlib import Path\n"
        "def signs(): return Path(__file__).with_name('signs.txt').read_text()",
        "signs.txt": "!",
    }
    for name, text in files.items():
        prompt.with_name(name).write_text(text)
    front = "checks: {calm: {python: checks.py:calm}}"
    write_prompt(prompt, GOOD, model, front)
    commit()
    if changed:
        prompt.with_name(changed).write_text("def signs(): return '?'")
    right = model.model
    model.model = lambda text: right(text) + ("!" if "Shout" in text else "")
    write_prompt(prompt, f"Shout. {GOOD}", model, front)
    expected = "check.calm (as at main)" if changed else "check.calm"
    assert poncif_json(*GATE, "--allow", status=1)["regressions"] == [expected]


def test_a_commit_that_names_no_model_runs_on_todays_server(prompt, model):
    write_prompt(prompt, GOOD)
    commit()
    write_prompt(prompt, BAD, model)
    assert poncif_json(*GATE, status=1)["baseline"]["state"] == "regressed"


def test_both_sides_are_judged_by_todays_rubric(prompt, model, tmp_path):
    def answer(text):
        if "Is kind" in text:
            return json.dumps({"reason": "So.", "pass": "rude" not in text})
        return f"{'rude' if 'Shout' in text else 'gentle'} {text[-30:]}"

    model.model = answer
    write_cases(tmp_path / "cases" / "demo.csv", [row["text"] for row in tickets(12)])
    write_prompt(prompt, f"Shout.{CUE}", model, "judges: {kind: Is kind.}")
    assert "judge.kind" in poncif_json(*GATE, status=1)["regressions"]


def test_a_project_in_a_subfolder_is_gated_from_a_hook(prompt, tmp_path, monkeypatch):
    inner = tmp_path / "service"
    front = f"model: cmd:{sys.executable} -S -B app.py"
    make_project(inner, tickets(9), body=GOOD, front=front)
    (inner / "app.py").write_text(APP)
    (inner / "rules.py").write_text("RIGHT = True")
    commit()
    index = tmp_path / ".git" / "index"
    before = index.read_bytes()
    monkeypatch.chdir(inner)
    monkeypatch.setenv("GIT_INDEX_FILE", str(index))
    assert poncif_json(*GATE, "--allow")["baseline"]["state"] == "unchanged"
    (inner / "rules.py").write_text("RIGHT = False")
    assert poncif_json(*GATE, "--allow", status=1)["baseline"]["state"] == "regressed"
    assert index.read_bytes() == before
