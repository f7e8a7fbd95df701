"""Spending stops at the budget, and a large paid run shows its estimate first."""

import pytest

from poncif.cli import session
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault
from support.replies import chunk, completion, error
from support.runs import numbered_cases, sent
from support.scripted_server import events


@pytest.fixture
def priced(scripted):
    """A gateway on this machine, which charges a cent an answer and says so."""
    scripted.responses = [completion(usage={"cost": 0.01})]
    return scripted


def test_a_budget_in_calls_is_exact_and_the_next_run_goes_on(tmp_path, server):
    cases = numbered_cases(20)
    prompt = make_project(tmp_path, cases, server, front="budget: 12 calls")
    report = poncif_json("run", prompt, status=3)
    assert (report["stopped"], report["missing"], len(server.requests)) == ("budget", 8, 12)
    assert poncif_json("run", prompt)["missing"] == 0
    assert sorted(sent(server)) == cases


def test_retries_count_as_calls(tmp_path, server):
    server.faults = [Fault("500")]
    poncif_json("run", make_project(tmp_path, ["x"], server), "--budget", "3 calls", status=3)
    assert len(server.requests) == 3


@pytest.mark.parametrize("budget", [0.01, 0.055, 0.2])
def test_a_budget_in_dollars_is_kept_with_calls_in_flight(tmp_path, priced, budget):
    prompt = make_project(tmp_path, numbered_cases(40), priced)
    report = poncif_json("run", prompt, "--budget", budget, "--concurrency", 16, status=3)
    assert len(priced.requests) == int(budget * 100)
    assert report["metrics"]["cost"] == pytest.approx(int(budget * 100) / 100)


def test_a_budget_that_is_just_enough_ends_well(tmp_path, priced):
    prompt = make_project(tmp_path, numbered_cases(10), priced)
    assert poncif_json("run", prompt, "--budget", "$0.10")["stopped"] == "done"


def test_dollars_cannot_be_kept_at_an_unknown_price(tmp_path, server):
    done = poncif("run", make_project(tmp_path, numbered_cases(10), server), "--budget", 5)
    assert (done.exit_code, len(server.requests)) == (3, 1)
    assert "Give it in calls" in done.stderr


@pytest.mark.parametrize("model", ["openai:gpt-6-luna", "openai:anthropic/claude-haiku-5-5"])
def test_list_prices_keep_a_budget_through_a_gateway_on_this_machine(tmp_path, scripted, model):
    scripted.responses = [completion(tokens_in=10_000, tokens_out=2_000)]  # $0.002
    prompt = make_project(tmp_path, numbered_cases(300), front="budget: 0.01")
    report = poncif_json("run", prompt, "--model", model, "--base-url", scripted.url, status=3)
    assert (len(scripted.requests), report["metrics"]["cost"]) == (5, pytest.approx(0.01))


def test_a_model_that_runs_on_this_machine_spends_no_dollars(tmp_path, scripted):
    scripted.responses = [completion(system_fingerprint="fp_ollama")]
    prompt = make_project(tmp_path, numbered_cases(20), scripted, front="budget: 0.01")
    assert poncif_json("run", prompt)["stopped"] == "done"


@pytest.mark.parametrize("lost", [events(chunk(content="Half")), None])
def test_answers_that_are_lost_on_the_way_are_paid_for_too(tmp_path, priced, lost):
    priced.responses.append(lost)
    poncif_json(
        "run", make_project(tmp_path, numbered_cases(40), priced), "--budget", 0.05, status=3
    )
    assert len(priced.requests) == 5


def test_a_lost_first_attempt_is_charged_once_the_price_is_known(tmp_path, priced):
    priced.responses[:0] = [events(chunk(content="Half"))] * 2
    poncif_json(
        "run", make_project(tmp_path, numbered_cases(40), priced), "--budget", 0.05, status=3
    )
    assert len(priced.requests) == 5


def test_a_call_that_the_server_turns_down_costs_no_dollars(tmp_path, priced):
    priced.responses[:0] = [error(500, "Oops"), error(403, "No", metadata={"reasons": ["x"]})]
    poncif_json(
        "run", make_project(tmp_path, numbered_cases(40), priced), "--budget", 0.05, status=3
    )
    assert len(priced.requests) == 2 + 5


@pytest.mark.parametrize("response", [None, error(400, "Unknown field: stream_options")])
def test_a_backend_sends_nothing_again_behind_the_budgets_back(tmp_path, priced, response):
    priced.responses.append(response)
    poncif_json(
        "run", make_project(tmp_path, numbered_cases(9), priced), "--budget", "4 calls", status=3
    )
    assert len(priced.requests) == 4


def test_a_large_paid_run_shows_its_estimate_and_asks(tmp_path, priced, monkeypatch):
    monkeypatch.setattr(session, "is_interactive", lambda: True)
    prompt = make_project(tmp_path, numbered_cases(152), priced)
    assert "Estimate" not in poncif("run", prompt, "--limit", 2).stderr
    declined = poncif("run", prompt, stdin="n\n")
    assert "Estimate: 150 calls, about $1.50" in declined.stderr
    assert (declined.exit_code, len(priced.requests)) == (130, 2)
    assert poncif("run", prompt, "--yes").exit_code == 0
