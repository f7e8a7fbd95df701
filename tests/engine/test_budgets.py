"""Spending stops at the budget, and a large paid run shows its estimate first."""

import pytest

from poncif.backends import openai
from poncif.backends.prices import Price
from poncif.cli import session
from poncif.engine import caller, estimate
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault
from support.runs import numbered_cases, sent

A_CENT = Price(0, 10_000 / 3, 0)  # for an answer of three tokens


@pytest.fixture
def paid(monkeypatch):
    """The loopback server stands for one that charges."""
    for module in (caller, estimate):
        monkeypatch.setattr(module, "is_free", lambda connection: False)


@pytest.fixture
def priced(paid, monkeypatch):
    completion = openai._Completion
    monkeypatch.setattr(openai, "_Completion", lambda price: completion(A_CENT))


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
def test_a_budget_in_dollars_is_kept_with_calls_in_flight(tmp_path, server, priced, budget):
    prompt = make_project(tmp_path, numbered_cases(40), server)
    report = poncif_json("run", prompt, "--budget", budget, "--concurrency", 16, status=3)
    assert len(server.requests) == int(budget * 100)
    assert report["metrics"]["cost"] == pytest.approx(int(budget * 100) / 100)


def test_a_budget_that_is_just_enough_ends_well(tmp_path, server, priced):
    prompt = make_project(tmp_path, numbered_cases(10), server)
    assert poncif_json("run", prompt, "--budget", "$0.10")["stopped"] == "done"


def test_dollars_cannot_be_kept_at_an_unknown_price(tmp_path, server, paid):
    done = poncif("run", make_project(tmp_path, numbered_cases(10), server), "--budget", 5)
    assert (done.exit_code, len(server.requests)) == (3, 1)
    assert "Give it in calls" in done.stderr


def test_a_large_paid_run_shows_its_estimate_and_asks(tmp_path, server, priced, monkeypatch):
    monkeypatch.setattr(session, "is_interactive", lambda: True)
    prompt = make_project(tmp_path, numbered_cases(152), server)
    assert "Estimate" not in poncif("run", prompt, "--limit", 2).stderr
    declined = poncif("run", prompt, stdin="n\n")
    assert "Estimate: 150 calls, about $1.50" in declined.stderr
    assert (declined.exit_code, len(server.requests)) == (130, 2)
    assert poncif("run", prompt, "--yes").exit_code == 0
