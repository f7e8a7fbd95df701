"""`poncif run` on the real Claude CLI, as a user starts it and as it may be stopped."""

import base64
import io
import os
import signal
import subprocess

import pytest
from PIL import Image

from support.backends import descendants, running, wait_until
from support.claude_cli import claude_environment, cli_processes, isolated_claude, needs_claude
from support.cli import PONCIF, make_project, poncif, poncif_json
from support.messages_server import Fault

MODEL = "model: claude:sonnet\nconcurrency: 2"


def test_a_missing_cli_says_how_to_install_it(tmp_path, monkeypatch):
    prompt = make_project(tmp_path, ["a"], front=MODEL)
    done = poncif("run", prompt)
    assert done.exit_code == 2
    assert "PONCIF_CLAUDE_BIN names" in done.stderr
    monkeypatch.delenv("PONCIF_CLAUDE_BIN")
    monkeypatch.setenv("PATH", str(tmp_path))
    done = poncif("run", prompt)
    assert done.exit_code == 2
    assert "npm install" in " ".join(done.stderr.split())


@needs_claude
def test_a_logged_out_cli_says_how_to_log_in(server, tmp_path):
    prompt = make_project(tmp_path, ["a"], front=MODEL)
    with isolated_claude(server, tmp_path):
        del os.environ["ANTHROPIC_API_KEY"]
        done = poncif("run", prompt)
    assert done.exit_code == 2
    assert "not logged in" in done.stderr
    assert not server.requests
    assert not descendants()


@needs_claude
def test_a_run_recovers_from_faults_and_leaves_nothing(server, tmp_path):
    cases = [f"case number {number} of six" for number in range(6)]
    prompt = make_project(tmp_path, cases, front=MODEL + "\ntimeout: 3")
    server.faults = [Fault("hang", first=1), Fault("529", first=2), Fault("cut", first=4)]
    with isolated_claude(server, tmp_path):
        report = poncif_json("run", prompt)
    assert [result["text"] for result in report["results"]] == cases
    assert report["metrics"]["cost"] > 0
    assert not descendants()


@needs_claude
def test_images_reach_the_model_untouched_by_the_cli(server, tmp_path):
    rows = [{"photo": "large.jpg"}, {"photo": "modern.avif"}]
    prompt = make_project(tmp_path, rows, body="{{photo}}\nDescribe it.", front=MODEL)
    Image.new("RGB", (4000, 3000), "teal").save(tmp_path / "cases" / "large.jpg")
    Image.new("RGB", (64, 48), "teal").save(tmp_path / "cases" / "modern.avif")
    with isolated_claude(server, tmp_path):
        poncif_json("run", prompt)
        sizes = set()
        for entry in server.requests:
            *_, picture, words = entry["body"]["messages"][0]["content"]
            assert words["text"].strip() == "Describe it."
            sizes.add(Image.open(io.BytesIO(base64.b64decode(picture["source"]["data"]))).size)
        assert sizes == {(1568, 1176), (64, 48)}

        (tmp_path / "cases" / "large.jpg").write_bytes(b"\xff\xd8\xff truncated")
        done = poncif("run", prompt)
    assert done.exit_code == 2
    assert "large.jpg" in done.stderr
    assert len(server.requests) == 2


@needs_claude
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_poncif(server, tmp_path, name):
    prompt = make_project(tmp_path, ["a", "b", "c"], front=MODEL)
    server.faults = [Fault("hang")]
    with subprocess.Popen(
        [*PONCIF, "run", prompt], env=claude_environment(server, tmp_path), stderr=subprocess.PIPE
    ) as run:
        try:
            wait_until(lambda: len(server.requests) == 2)
            assert len(cli_processes(run.pid)) == 2
            family = descendants(run.pid)
            run.send_signal(getattr(signal, name))
            assert b"Traceback" not in run.communicate(timeout=60)[1]
        finally:
            run.kill()
    wait_until(lambda: not running(family))
