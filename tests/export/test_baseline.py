"""`run --baseline` fails on a real regression, and not on noise."""

import pytest

from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.messages_server import Reply

LABELS = "labels: BUG, IDEA"


@pytest.fixture
def prompt(tmp_path, server):
    """v1 gets all 40 cases right; the file holds a second text."""
    rows = [
        {"text": f"{at:02} {label}", "label": label}
        for at, label in enumerate(["BUG", "IDEA"] * 20)
    ]
    path = make_project(tmp_path, rows, server, front=LABELS)
    poncif_json("run", path)
    write_prompt(path, "{{text}}.", server, LABELS)
    return path


def test_a_real_regression_exits_1(prompt, server):
    server.replies = [Reply("^[012]", "BUG")]
    assert "accuracy" in poncif_json("run", prompt, "--baseline", "v1", status=1)["regressions"]
    assert "accuracy went from 100% to 62%" in poncif("run", prompt, "--baseline", "v1").stderr
    assert "v2 is worse on accuracy" in poncif("export", prompt, "v1", "v2").stdout


def test_noise_exits_0(prompt, server):
    server.replies = [Reply("^0[01]", "BUG")]
    report = poncif_json("run", prompt, "--baseline", "v1")
    assert (report["metrics"]["accuracy"], report["regressions"]) == (0.975, [])


def test_an_improvement_exits_0(prompt, server):
    server.replies = [Reply("", "BUG")]
    poncif_json("run", prompt)
    write_prompt(prompt, "{{text}}", server, LABELS)
    assert poncif_json("run", prompt, "--baseline", "v2")["regressions"] == []


def test_fresh_samples_are_compared_with_those_that_they_replace(prompt, server):
    write_prompt(prompt, "{{text}}", server, LABELS)
    server.replies = [Reply("", "BUG")]
    assert poncif_json("run", prompt, "--fresh", "--baseline", "v1", status=1)["regressions"]


def test_a_baseline_that_cannot_serve_is_refused_before_any_call(prompt, server, tmp_path):
    assert poncif("run", prompt, "--baseline", "v9").exit_code == 2
    write_cases(tmp_path / "cases" / "demo.csv", [{"text": "new", "label": "BUG"}])
    assert "no answers on these cases" in poncif("run", prompt, "--baseline", "v1").stderr
    assert len(server.requests) == 40


def test_a_run_that_shares_no_case_with_its_baseline_does_not_pass(prompt, tmp_path):
    rows = [{"text": text, "label": "BUG"} for text in ("new BUG", "00 BUG")]
    write_cases(tmp_path / "cases" / "demo.csv", rows)
    assert poncif("run", prompt, "--limit", 1, "--baseline", "v1").exit_code == 2


@pytest.mark.parametrize("first", ["", "judge: Kind"])
def test_a_new_or_changed_judge_scores_the_stored_baseline_too(tmp_path, server, first):
    marks = {"GOOD": 5, "POOR": 1}
    server.replies = [Reply(word, f'{{"reason": "r", "score": {n}}}') for word, n in marks.items()]
    server.replies += [Reply("^one", "GOOD"), Reply("^two", "POOR")]
    cases = [f"case {number}" for number in range(21)]
    prompt = make_project(tmp_path, cases, server, body="one {{text}}", front=first)
    poncif_json("run", prompt, "--limit", 20)
    write_prompt(prompt, "two {{text}}", server, "judge: Kind and polite")
    server.requests.clear()
    gate = ("run", prompt, "--baseline", "v1")
    assert poncif_json(*gate, "--budget", "3 calls", status=3)["baseline"]["state"] != "passed"
    for _ in range(2):
        assert poncif_json(*gate, status=1)["regressions"] == ["judge.mean"]
    assert len(server.requests) == 2 * 21 + 20
    assert poncif_json("show", prompt)["version"] == 2
