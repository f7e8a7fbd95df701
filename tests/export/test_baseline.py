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
