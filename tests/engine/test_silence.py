"""`timeout` counts silence: not a long answer, and not a wait behind our own calls."""

import itertools
import threading
import time

import pytest

from support.cli import make_project, poncif_json
from support.replies import chunk, completion, message_events, slowly, text, thinking, tool_use
from support.runs import numbered_cases, statuses
from support.scripted_server import Response, events

TIMEOUT = "timeout: 0.6"
PING = b'event: ping\ndata: {"type": "ping"}\n\n'
LONG = "x" * 75


def chat_stream(delta):
    pieces = [events(chunk(**delta)).body] * 25
    return [*pieces, completion("Done").body]


def hidden_thought():
    start, block, *rest = message_events(thinking(""), text("Done"))
    return [start, block, *[PING] * 25, *rest]


STREAMS = {
    "openai text": chat_stream({"content": "x"}),
    "openai thinking": chat_stream({"reasoning_content": "x"}),
    "openai call": chat_stream({"tool_calls": [{"index": 0, "function": {"arguments": " "}}]}),
    "anthropic text": message_events(text(LONG)),
    "anthropic thinking": message_events(thinking(LONG), text("Done")),
    "anthropic hidden thinking": hidden_thought(),
    "anthropic call": message_events(tool_use("f", x=LONG), text("Done"), stop="tool_use"),
}


def run(tmp_path, scripted, scheme, cases=("x",), front=TIMEOUT, status=0):
    prompt = make_project(tmp_path, cases, front=front)
    flags = ("--model", f"{scheme}:m", "--base-url", scripted.url)
    return poncif_json("run", prompt, *flags, status=status)


@pytest.mark.parametrize("kind", STREAMS)
def test_a_stream_that_is_still_writing_is_bought_once_and_kept(tmp_path, scripted, kind):
    scripted.responses = [slowly(STREAMS[kind], 0.04)]
    report = run(tmp_path, scripted, kind.split()[0])
    assert (statuses(report), len(scripted.requests)) == (["ok"], 1)


@pytest.mark.parametrize(
    ("scheme", "start", "filler"),
    [
        ("openai", events(chunk(content="Half")).body, b": still here\n\n"),
        ("openai", b": hello\n\n", events(chunk(content="")).body),
        ("anthropic", b"".join(message_events(thinking("Hm"), text("Half"))[:6]), PING),
    ],
    ids=["comments", "empty deltas", "pings"],
)
def test_keeping_the_connection_alive_is_still_silence(tmp_path, scripted, scheme, start, filler):
    scripted.responses = [slowly(itertools.chain([start], itertools.repeat(filler)), 0.02)]
    report = run(tmp_path, scripted, scheme, front="timeout: 0.1", status=3)
    assert report["results"][0]["cause"] == "no answer within 0.1 s"


def test_a_program_that_is_still_printing_is_not_cut(tmp_path):
    model = "cmd:sh -c 'for i in 1 2 3 4 5 6 7 8 9; do printf $i; sleep 0.12; done'"
    report = poncif_json("run", make_project(tmp_path, ["x"], front=TIMEOUT), "--model", model)
    assert report["results"][0]["text"] == "123456789"


def one_at_a_time(seconds, **members):
    turn = threading.Lock()

    def respond(received):
        def pieces():
            with turn:
                time.sleep(seconds)
                yield completion(**members).body

        return Response(pieces())

    return respond


@pytest.mark.parametrize("members", [{"system_fingerprint": "fp_ollama"}, {}])
def test_waiting_behind_our_own_calls_is_no_timeout(tmp_path, scripted, members):
    scripted.responses = [one_at_a_time(0.15, **members)]
    report = run(tmp_path, scripted, "openai", numbered_cases(10))
    assert (statuses(report), len(scripted.requests)) == (["ok"] * 10, 10)


def test_ollamas_queue_is_no_part_of_a_duration(tmp_path, scripted):
    scripted.responses = [one_at_a_time(0.1, system_fingerprint="fp_ollama")]
    began = time.monotonic()
    report = run(tmp_path, scripted, "openai", numbered_cases(8), front="")
    # With the queue, the durations would add up to four and a half times the run.
    assert 0.7 < 8 * report["metrics"]["duration.mean"] < 1.2 * (time.monotonic() - began)
