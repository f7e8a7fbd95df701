import signal
import subprocess

import pytest

from poncif.backends.anthropic import split_batches
from poncif.backends.bodies import messages_body
from poncif.engine import batch, caller
from support.backends import VERDICT, WEATHER, conversation, opened, pdf, request, wait_until
from support.batch_server import TOKENS_IN, TOKENS_OUT, BatchServer, error_body
from support.cli import PONCIF, make_project, poncif, poncif_json
from support.replies import thinking, tool_use
from support.runs import texts
from support.scripted_server import Response

CASES = ["one", "two", "three", "four"]
EACH = (TOKENS_IN * 1 + TOKENS_OUT * 5) / 1e6 / 2  # half of Haiku 4.5's price
BUSY = Response(error_body("overloaded_error", "Overloaded"), 529)


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setattr(batch, "FIRST_POLL", 0.01)
    monkeypatch.setattr(caller, "FIRST_BACKOFF", 0.001)
    with BatchServer() as running:
        yield running
        running.may_reply.set()


def project(folder, api, cases=CASES, front="", **options):
    model = f"model: anthropic:claude-haiku-4-5\nbase_url: {api.url}\n"
    return make_project(folder, cases, front=model + front, **options)


def said(done):
    return " ".join(done.stderr.split())


def start(prompt):
    return subprocess.Popen([*PONCIF, "run", prompt, "--batch"], stderr=subprocess.DEVNULL)


def submit_and_kill(prompt, api):
    api.ended = False
    with start(prompt) as run:
        try:
            wait_until(lambda: any(each.method == "GET" for each in api.requests))
        finally:
            run.kill()
    api.ended = True


def test_a_batch_answers_every_case_once_at_half_price(tmp_path, api):
    prompt = project(tmp_path, api, [*CASES, "one"], "repeats: 2\nprefill: 'Say: '")
    report = poncif_json("run", prompt, "--batch")
    assert texts(report) == [f"Say: {case}" for case in [*CASES, "one"] for _ in range(2)]
    assert report["metrics"]["cost"] == pytest.approx(10 * EACH)
    assert texts(poncif_json("run", prompt, "--batch")) == texts(report)
    assert len(api.batches) == 1
    assert "stream" not in api.batches["msgbatch_1"][0]["params"]


def test_a_killed_run_picks_its_batch_up_again(tmp_path, api):
    prompt = project(tmp_path, api)
    submit_and_kill(prompt, api)
    refused = poncif("run", prompt)
    assert refused.exit_code == 2
    assert "run --batch" in said(refused)
    project(tmp_path, api, ["new", *reversed(CASES)])
    assert texts(poncif_json("run", prompt, "--batch")) == ["new", *reversed(CASES)]
    assert api.asked == [*CASES, "new"]


def test_a_batch_of_an_earlier_version_is_collected_too(tmp_path, api):
    prompt = project(tmp_path, api)
    submit_and_kill(prompt, api)
    project(tmp_path, api, body="New: {{text}}")
    assert poncif_json("run", prompt, "--batch")["version"] == 2
    assert texts(poncif_json("show", prompt, "v1")) == CASES


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stop_during_the_upload_never_pays_twice_unawares(tmp_path, api, name):
    prompt = project(tmp_path, api)
    api.may_reply.clear()
    with start(prompt) as run:
        wait_until(lambda: api.batches)
        run.send_signal(getattr(signal, name))
        api.may_reply.set()
    again = poncif("run", prompt, "--batch")
    assert api.asked == CASES
    if name == "SIGINT":
        assert again.exit_code == 0
    else:
        assert "its id never came back" in said(again)


def test_failed_requests_are_errors_and_only_they_are_sent_again(tmp_path, api):
    prompt = project(tmp_path, api)
    errored = {"type": "errored", "error": error_body("api_error", "It broke")}
    api.outcomes = {"one": errored, "two": {"type": "expired"}, "three": None}
    report = poncif_json("run", prompt, "--batch", status=3)
    assert [result["status"] for result in report["results"]] == ["error"] * 3 + ["ok"]
    api.outcomes = {}
    assert texts(poncif_json("run", prompt, "--batch")) == CASES
    assert api.asked[4:] == CASES[:3]


def test_a_blank_case_fails_alone(tmp_path, api):
    rows = [{"id": "a", "text": "one"}, {"id": "b", "text": " "}]
    report = poncif_json("run", project(tmp_path, api, rows), "--batch", status=3)
    assert [result["status"] for result in report["results"]] == ["ok", "error"]
    assert api.asked == ["one"]


def test_faults_at_each_step_are_retried(tmp_path, api):
    cut = Response(b'{"custom_id": "', headers={"Content-Length": 999, "Connection": "close"})
    api.faults = {"create": [BUSY], "poll": [BUSY, None], "results": [BUSY, cut]}
    assert texts(poncif_json("run", project(tmp_path, api), "--batch")) == CASES
    assert api.asked == CASES


def test_an_upload_with_no_reply_is_not_sent_again(tmp_path, api):
    api.faults["create"] = [None]
    done = poncif("run", project(tmp_path, api), "--batch")
    assert done.exit_code == 3
    assert "its id never came back" in said(done)
    assert api.asked == CASES


def test_a_batch_that_is_gone_says_how_to_give_it_up(tmp_path, api):
    prompt = project(tmp_path, api)
    api.faults["poll"] = [Response(error_body("not_found_error", "No such batch"), 404)]
    done = poncif("run", prompt, "--batch")
    assert done.exit_code == 3
    assert "prune --batches" in said(done)
    assert texts(poncif_json("run", prompt, "--batch")) == CASES
    assert api.asked == CASES


@pytest.mark.parametrize("budget", ["3 calls", f"${3.5 * EACH}"])
def test_a_budget_bounds_what_is_submitted(tmp_path, api, budget):
    poncif_json("run", project(tmp_path, api), "--batch", "--budget", budget, status=3)
    assert api.asked == CASES[:3]


def test_other_backends_have_no_batches(tmp_path, server):
    done = poncif("run", make_project(tmp_path, CASES, server), "--batch")
    assert done.exit_code == 2
    assert "anthropic:" in said(done)
    assert not server.requests


def test_a_large_set_is_split_by_count_and_by_size():
    requests = [(str(number), request("x" * 10_000)) for number in range(5)]
    assert [len(group) for group in split_batches(requests, count=2)] == [2, 2, 1]
    assert [len(group) for group in split_batches(requests, size=35_000)] == [3, 2]
    assert [len(group) for group in split_batches(requests, size=1)] == [1] * 5


async def test_a_batch_carries_turns_files_tools_and_a_schema_and_gives_calls_back(api, tmp_path):
    blocks = [
        thinking("Hm."),
        tool_use("get_weather", city="Oslo"),
        tool_use("get_weather", city="Rome"),
    ]
    reply = {"model": "m-1", "content": blocks, "stop_reason": "tool_use"}
    api.outcomes["U2"] = {"type": "succeeded", "message": reply}
    turns = conversation((pdf(tmp_path), "U1"), "A1", "U2")
    asked = request(*turns, tools=[WEATHER], schema=VERDICT, params={"top_k": 5})
    async with opened("anthropic:m", base_url=api.url) as backend:
        name = await backend.submit_batch({"one": asked})
        [(_, answer)] = [each async for each in backend.batch_results(name)]
    assert api.batches[name][0]["params"] == messages_body("m", asked)
    assert (answer.stop, answer.model, answer.reasoning) == ("end", "m-1", "Hm.")
    assert [call.arguments for call in answer.tool_calls] == [
        '{"city": "Oslo"}',
        '{"city": "Rome"}',
    ]


def test_documents_and_tools_count_towards_a_batchs_size(tmp_path):
    contract = pdf(tmp_path)
    contract.path.write_bytes(b"%PDF" * 10_000)
    for heavy in (request(contract), request("a", tools=[WEATHER] * 300)):
        assert len(list(split_batches([("a", heavy), ("b", heavy)], size=80_000))) == 2
