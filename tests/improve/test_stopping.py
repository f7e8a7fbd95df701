import subprocess
import threading

import pytest

from poncif.engine.workspace import Workspace
from support.cli import PONCIF, make_project, poncif, poncif_json
from support.messages_server import Fault
from support.scripted import (
    CLASSIFY,
    CUE,
    ROAST,
    WRITER,
    knows_when,
    rewriting,
    subjects,
    tickets,
    words,
)

SHORTER = "targets:\n  - text.length.mean < 30"
STATED = "Keep the answer under 30 characters."
BRIEF = "Be brief."
TO_THE_WRITER = "The current prompt"
SENSE = 11  # verdicts on ten answers, and on nonsense


@pytest.fixture
def wordy(tmp_path, server):
    """A project that only the writer can improve."""
    server.model = lambda text: words(text, 3 if BRIEF in text else 12)
    server.writer = rewriting(lambda body: f"{BRIEF}\n{body}")
    return lambda front="": make_project(
        tmp_path, subjects(20), server, body=f"{STATED}\n{ROAST}{CUE}", front=f"{SHORTER}\n{front}"
    )


@pytest.mark.parametrize(
    "fault", ["refusal:first=21", "empty:first=21", "max_tokens:first=21", "400:first=21"]
)
def test_a_failing_writer_costs_one_attempt(server, wordy, improve, fault):
    server.faults = [Fault.parse(f"{fault}:match={TO_THE_WRITER}")]
    result = improve(wordy())
    assert [past["outcome"] for past in result["rounds"]] == ["failed", "kept"]
    assert (result["stopped"], result["calls"]) == ("targets_met", 42 + SENSE)


def test_a_hanging_writer_costs_one_attempt(server, wordy, improve):
    prompt = wordy()
    poncif("run", prompt)
    prompt = wordy("timeout: 0.2")
    server.faults = [Fault("hang", match=TO_THE_WRITER)]
    result = improve(prompt, "--rounds", 1)
    assert (result["best"], result["stopped"]) == (1, "rounds")
    assert "no answer within 0.2 s" in result["rounds"][0]["detail"]


@pytest.mark.parametrize(
    "junk", ["I'm sorry, I cannot write a short roast.", "\x1b[2J[/]{{{", "<prompt></prompt>", "42"]
)
def test_junk_ends_on_a_plateau_and_loses_nothing(server, wordy, junk):
    server.writer = lambda text: junk
    prompt = wordy()
    before = prompt.read_bytes()
    done = poncif("improve", prompt, *WRITER, "--apply")
    assert done.exit_code == 1
    assert "Nothing beat your prompt (v1). Nothing was kept in 3 rounds" in done.stdout
    assert "\x1b" not in done.output
    assert (prompt.read_bytes(), len(server.requests)) == (before, 23)


def test_a_length_target_is_stated_when_the_writer_gets_nowhere(server, wordy, improve):
    server.model = lambda text: words(text, 3 if STATED in text else 12)
    prompt = wordy()
    prompt.write_text(prompt.read_text().replace(f"{STATED}\n", ""))
    result = improve(prompt)
    assert [past["by"] for past in result["rounds"]][:2] == ["writer", "move"]
    assert result["stopped"] == "targets_met"


def test_a_loop_that_version_0_1_left_unfinished_starts_again(wordy, improve):
    prompt = wordy()
    proposal = {"source": "Old.\n", "reason": "Ban", "move": "ban", "aim": "cliche_share"}
    past = {"number": 1, "proposal": proposal, "fate": "kept", "detail": "", "version": "v2"}
    workspace = Workspace(prompt)
    workspace.store.state.put("improve", {"key": "0" * 64, "rounds": [past], "pending": proposal})
    workspace.store.close()
    assert [past["reason"] for past in improve(prompt)["rounds"]] == ["A change"]


def test_the_prompts_own_model_writes_by_default(server, wordy):
    prompt, model = wordy(), server.model
    server.model = lambda text: (server.writer if TO_THE_WRITER in text else model)(text)
    assert poncif_json("improve", prompt)["stopped"] == "targets_met"
    assert not server.sent_to("writer")


@pytest.mark.parametrize("calls", [5, 45, 70, 100])
def test_a_budget_in_calls_is_never_exceeded(tmp_path, server, improve, calls):
    server.model = knows_when("never said")
    server.writer = rewriting(lambda body: f"{len(server.requests)}\n{body}")
    prompt = make_project(tmp_path, tickets(90), server, body=CLASSIFY + CUE)
    result = improve(prompt, "--budget", f"{calls} calls", "--patience", 8)
    assert (result["stopped"], result["start"], result["best"]) == ("budget", 1, 1)
    assert result["calls"] == len(server.requests) <= calls


def test_a_budget_in_dollars_is_kept(tmp_path, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
    server.model = knows_when("never said")
    prompt = make_project(tmp_path, tickets(60), body=CLASSIFY + CUE)
    model = ("--model", "anthropic:claude-haiku-4-5", "--base-url", server.url)
    one_pass = poncif_json("run", prompt, *model)["metrics"]["cost"]
    result = poncif_json("improve", prompt, *model, "--fresh", "--budget", f"{1.3 * one_pass:.6f}")
    assert result["stopped"] == "budget"
    assert one_pass * 0.99 <= result["cost"] <= 1.3 * one_pass


def test_a_spent_budget_is_taken_up_by_the_next_launch(wordy, improve):
    prompt = wordy()
    assert improve(prompt, "--budget", "25 calls")["stopped"] == "budget"
    result = improve(prompt, "--budget", "25 calls")
    assert (result["stopped"], result["calls"]) == ("targets_met", 25)


def test_the_loop_resumes_after_a_kill(server, wordy, improve):
    prompt, model, reached = wordy("concurrency: 1"), server.model, threading.Event()

    def stalling(text):
        if len(server.requests) == 30:
            reached.set()
            server.stopping.wait()
        return model(text)

    server.model = stalling
    with subprocess.Popen([*PONCIF, "improve", prompt, *WRITER], stderr=subprocess.PIPE) as loop:
        try:
            assert reached.wait(120)
        finally:
            loop.kill()
    result = improve(prompt)
    assert (result["best"], result["stopped"]) == (2, "targets_met")
    # 20 answers, the rewrite and 8 of its answers were paid for already.
    assert (result["calls"], len(server.sent_to("writer"))) == (12 + SENSE, 1 + SENSE)


def test_a_model_that_cannot_be_reached_is_an_error(server, wordy):
    server.faults = [Fault("400")]
    done = poncif("improve", wordy(), *WRITER)
    assert done.exit_code == 3
    assert "Every call failed" in done.stderr


def test_an_unknown_writer_is_refused_before_any_call(server, wordy):
    done = poncif("improve", wordy(), "--writer", "opnai:gpt")
    assert (done.exit_code, server.requests) == (2, [])
