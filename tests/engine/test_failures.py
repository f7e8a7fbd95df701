"""Servers that are busy, broken or silent."""

import asyncio
import random
from collections import Counter

import pytest

from poncif.backends.protocol import CallError, Connection
from poncif.engine import caller
from poncif.engine.caller import Call, Caller, Halt
from poncif.engine.meter import Meter
from poncif.records import Answer, Generation, Request
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault, MessagesServer, Reply
from support.runs import numbered_cases, sent, statuses, stored, texts


class Crowded:
    """A backend that is busy for its first calls, and notes how many it has at a time."""

    def __init__(self, busy, retry_after=None):
        self.busy, self.retry_after = busy, retry_after
        self.in_flight, self.crowds = 0, []

    async def complete(self, request, stream):
        self.in_flight += 1
        self.crowds.append(self.in_flight)
        number = len(self.crowds)
        await asyncio.sleep(0)
        self.in_flight -= 1
        if number <= self.busy:
            raise CallError("busy", "Busy.", self.retry_after)
        return Answer("fine")


async def call(backend, count):
    answers, request = [], Request.single("", ("x",), Generation("openai:test"))
    pool = Caller(backend, Connection("openai:test"), 60, Meter(), lambda notice: None)
    await pool.call_all(Call(request, answers.append) for _ in range(count))
    return answers


async def test_a_busy_server_slows_the_whole_pool_which_then_recovers():
    backend = Crowded(busy=8, retry_after=0.05)
    assert [answer.text for answer in await call(backend, 200)] == ["fine"] * 200
    assert max(backend.crowds[:8]) == 8
    assert max(backend.crowds[8:12]) <= 4
    assert max(backend.crowds[-40:]) == 8


async def test_a_very_long_pause_stops_the_run_and_says_when_to_come_back():
    with pytest.raises(Halt, match="60 minutes"):
        await call(Crowded(busy=1, retry_after=3600), 20)


def test_no_call_is_made_during_the_pause_that_the_server_asks_for(tmp_path, server):
    server.faults = [Fault("429", first=2, retry_after=1)]
    poncif_json("run", make_project(tmp_path, numbered_cases(6), server), "--concurrency", 2)
    times = [request["time"] for request in server.requests]
    assert min(times[2:]) - times[0] >= 0.99


@pytest.mark.parametrize("kind", ["429", "529", "500", "cut", "hang"])
@pytest.mark.parametrize("model", ["openai:test", "anthropic:test"])
def test_a_passing_failure_is_retried(tmp_path, server, kind, model):
    server.faults = [Fault(kind, first=1, retry_after=0)]
    cases = ["one two three four five six", "seven eight nine ten eleven"]
    prompt = make_project(tmp_path, cases, front="timeout: 1")
    report = poncif_json("run", prompt, "--model", model, "--base-url", server.url)
    assert texts(report) == cases
    assert sorted(stored(prompt)) == cases


@pytest.mark.parametrize("kind", ["401", "404"])
def test_a_fatal_error_stops_the_run_at_once_with_one_message(tmp_path, server, kind):
    server.faults = [Fault(kind)]
    prompt = make_project(tmp_path, numbered_cases(100), server)
    done = poncif("run", prompt)
    assert (done.exit_code, done.stdout) == (3, "")
    assert done.stderr.count(f"HTTP {kind}") == 1
    assert len(server.requests) <= 8
    server.faults = []
    assert poncif_json("run", prompt)["version"] == 1


def test_a_server_that_is_not_there_is_one_message(tmp_path):
    with MessagesServer() as gone:
        prompt = make_project(tmp_path, numbered_cases(20), gone)
    done = poncif("run", prompt)
    assert (done.exit_code, done.stderr.count("Cannot reach")) == (3, 1)


def test_a_server_that_always_fails_is_given_up(tmp_path, server):
    server.faults = [Fault("500")]
    done = poncif("run", make_project(tmp_path, numbered_cases(500), server))
    assert done.exit_code == 3
    assert "calls in a row failed" in done.stderr
    assert len(server.requests) < 250


def test_hopeless_cases_do_not_keep_the_others_from_running(tmp_path, server):
    server.faults = [Fault("400", match="bad")]
    prompt = make_project(tmp_path, [*(f"bad {n}" for n in range(60)), *["good"] * 20], server)
    poncif_json("run", prompt, status=3)
    assert statuses(poncif_json("run", prompt, status=3)).count("ok") == 20


def test_the_next_run_retries_only_the_failed_calls(tmp_path, server):
    kinds = ("cut", "400", "refusal", "empty", "max_tokens")
    server.faults = [Fault(kind, match=kind) for kind in kinds]
    prompt = make_project(tmp_path, [f"{kind} and more words" for kind in kinds], server)
    report = poncif_json("run", prompt, status=3)
    assert statuses(report) == ["error", "error", "refused", "unparsed", "unparsed"]
    assert texts(report)[:2] == ["", ""]
    calls = Counter(text.split()[0] for text in sent(server))
    assert (calls["cut"], calls["400"]) == (caller.ATTEMPTS, 1)
    server.faults, server.requests[:] = [], []
    assert statuses(poncif_json("run", prompt))[:2] == ["ok", "ok"]
    assert len(server.requests) == 2


def test_a_failed_call_to_the_judge_exits_3_and_is_retried_alone(tmp_path, server):
    server.replies, server.faults = [Reply("<answer>", "4")], [Fault("400", match="<answer>\nb")]
    prompt = make_project(tmp_path, ["a", "b"], server, front="judge: {rubric: Is it kind}")
    poncif_json("run", prompt, status=3)
    server.faults = []
    assert [result["judge"] for result in poncif_json("run", prompt)["results"]] == [4, 4]
    assert len(server.requests) == 5


def test_a_call_that_always_hangs_is_an_error(tmp_path, server):
    server.faults = [Fault("hang")]
    report = poncif_json(
        "run", make_project(tmp_path, ["x"], server, front="timeout: 0.05"), status=3
    )
    assert report["results"][0]["cause"] == "no answer within 0.05 s"


def test_half_a_surrogate_pair_does_not_cost_the_answer(tmp_path, server):
    server.replies = [Reply("", "broken \ud83d and \x00 kept")]
    prompt = make_project(tmp_path, ["x"], server)
    expected = ["broken \ufffd and \x00 kept"]
    assert texts(poncif_json("run", prompt)) == texts(poncif_json("show", prompt)) == expected


class Lottery:
    """Fails a share of the requests, by a draw that depends on the case and the attempt."""

    retry_after = 0

    def __init__(self, kind, share):
        self.kind, self._share, self._attempts, self.hits = kind, share, Counter(), 0

    def applies(self, number, text):
        self._attempts[text] += 1
        draw = random.Random(f"{self.kind} {text} {self._attempts[text]}").random()
        self.hits += (hit := draw < self._share)
        return hit


def test_1000_cases_with_a_fifth_of_requests_failing_are_each_answered_once(tmp_path, server):
    shares = {"hang": 0.01, "429": 0.05, "529": 0.05, "500": 0.06, "cut": 0.06}
    server.faults = [Lottery(kind, share) for kind, share in shares.items()]
    cases = numbered_cases(1000)
    prompt = make_project(tmp_path, cases, server, front="timeout: 2\nconcurrency: 16")
    report = poncif_json("run", prompt)
    assert all(fault.hits for fault in server.faults)
    assert sum(fault.hits for fault in server.faults) >= 0.2 * len(server.requests)
    assert texts(report) == sorted(stored(prompt)) == cases
    assert report["metrics"]["tokens.out"] == 3 * 1000
