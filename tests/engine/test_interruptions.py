"""Kills, signals, a full disk and rival processes lose nothing."""

import json
import resource
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support.backends import running
from support.cli import PONCIF, make_project, poncif, poncif_json, write_prompt
from support.messages_server import Fault
from support.runs import numbered_cases, query, sent, started, stored, texts, wait_until

SLEEPER = "import os, sys, time; open(f'{sys.argv[1]}/{os.getpid()}.pid', 'w'); time.sleep(300)"


def default_signals():
    """A test run in the background inherits ignored ones."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def test_kills_lose_no_stored_answer_and_none_is_paid_for_twice(tmp_path, server):
    server.delay = 0.02
    cases, safe = numbered_cases(400), set()
    prompt = make_project(tmp_path, cases, server)
    for calls in (1, 23, 57):
        server.requests.clear()
        with started("run", prompt):
            wait_until(lambda calls=calls: len(server.requests) >= calls)
        assert query(prompt, "PRAGMA integrity_check") == [("ok",)]
        assert safe <= set(stored(prompt))
        assert not safe & set(sent(server))
        safe = set(stored(prompt))
    assert len(safe) >= 23 + 57 - 2 * 8
    report = poncif_json("run", prompt)
    assert (report["version"], texts(report), sorted(stored(prompt))) == (1, cases, cases)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM])
def test_a_signal_stops_the_run_and_keeps_what_arrived(tmp_path, server, number):
    server.faults = [Fault("hang", match="001.")]
    cases = numbered_cases(20)
    prompt = make_project(tmp_path, cases, server)
    with started("run", prompt, "--json", preexec_fn=default_signals) as process:
        wait_until(lambda: len(server.requests) == 18)
        process.send_signal(number)
        output, errors = process.communicate()
    assert (process.returncode, output) == (130, "")
    assert "run again" in errors
    assert "Traceback" not in errors
    assert sorted(stored(prompt)) == cases[:10]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_no_child_process_is_left_behind(tmp_path, number):
    prompt = make_project(tmp_path, ["a", "b"])
    model = "cmd:" + shlex.join([sys.executable, "-S", "-c", SLEEPER, str(tmp_path)])
    with started("run", prompt, "--model", model, preexec_fn=default_signals) as process:
        wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        process.wait()
    wait_until(lambda: not running(children), seconds=30)


def test_a_full_disk_is_one_message_and_the_next_run_goes_on(tmp_path, server):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    cases = numbered_cases(200)
    prompt = make_project(tmp_path, cases, server)
    with started("run", prompt, preexec_fn=small_disk) as process:
        errors = process.communicate()[1]
    assert (process.returncode, errors.count("Error:")) == (2, 1)
    assert "free some space" in errors
    assert "Traceback" not in errors
    safe = set(stored(prompt))
    assert 0 < len(safe) >= len(server.requests) - 8
    server.requests.clear()
    assert texts(poncif_json("run", prompt)) == cases
    assert not safe & set(sent(server))


def test_two_processes_that_run_one_version_pay_once(tmp_path, server):
    server.delay = 0.05
    cases = numbered_cases(200)
    prompt = make_project(tmp_path, cases, server)
    with started("run", prompt, "--json") as one, started("run", prompt, "--json") as other:
        reports = [json.loads(process.communicate()[0]) for process in (one, other)]
    assert reports[0] == reports[1]
    assert texts(reports[0]) == sorted(sent(server)) == cases


def test_a_waiting_run_takes_over_from_one_that_dies(tmp_path, server):
    server.faults = [Fault("hang", first=1)]
    prompt = make_project(tmp_path, ["a", "b"], server)
    with started("run", prompt, "--concurrency", 1) as first:
        wait_until(lambda: server.requests)
        with started("run", prompt, "--json") as second:
            assert "waiting for it" in second.stderr.readline()
            first.kill()
            assert texts(json.loads(second.communicate()[0])) == ["a", "b"]


def test_other_versions_run_and_are_read_beside_a_run_but_not_pruned(tmp_path, server):
    server.faults = [Fault("hang", match="^b")]
    prompt = make_project(tmp_path, ["a", "b"], server)
    with started("run", prompt, "--concurrency", 1):
        wait_until(lambda: len(server.requests) == 2)
        assert texts(poncif_json("show", prompt)) == ["a"]
        write_prompt(prompt, "Next {{text}}", server)
        assert poncif_json("run", prompt)["version"] == 1
        refused = poncif("prune", prompt, "--yes")
    assert refused.exit_code == 2
    assert "Another poncif is running" in refused.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_report_that_meets_a_full_disk_is_one_message(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PONCIF, "run", prompt], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, stored(prompt)) == (2, ["a"])
    assert done.stderr.endswith(b"free some space and try again.\n")
