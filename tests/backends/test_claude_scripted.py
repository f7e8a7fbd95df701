"""Older CLIs, subscriptions and spent quotas, which the loopback server cannot bring about."""

import asyncio
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from poncif.backends.claude import worker
from poncif.errors import PoncifError
from support.backends import ask, descendants, failure, opened
from support.claude_cli import isolated_claude
from support.replies import text as block

SCRIPTED = Path(__file__).parents[1] / "support" / "scripted_claude.py"


@pytest.fixture
def script(server, tmp_path):
    program = tmp_path / "scripted"
    program.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-I', str(SCRIPTED)])}\n")
    program.chmod(0o700)
    with isolated_claude(server, tmp_path, program):
        yield lambda **behaviour: os.environ.update(SCRIPT=json.dumps(behaviour))


async def test_a_cli_that_cannot_rewind_gets_a_process_for_each_case(script):
    script(rewinds=False)
    async with opened("claude:sonnet", concurrency=1) as claude:
        first, second = [json.loads((await ask(claude, text)).text) for text in "ab"]
    assert first[0] != second[0]
    assert second[2] == ["b"]


async def test_a_cli_that_would_run_a_case_as_a_command_is_asked_to_upgrade(script):
    script(version="2.1.247")
    with pytest.raises(PoncifError, match=r"too old \(2.1.247\). Run `claude update`"):
        async with opened("claude:sonnet"):
            pass


async def test_one_call_goes_first_on_a_subscription(script, tmp_path):
    log = tmp_path / "log"
    script(account={"subscriptionType": "max", "apiProvider": "firstParty"}, log=str(log))
    async with opened("claude:sonnet") as claude:
        await asyncio.gather(*(ask(claude, text) for text in "abc"))
    assert log.read_text().split()[:2] == ["asked", "replied"]


@pytest.mark.parametrize(
    ("said", "before"),
    [
        ("You've hit your weekly limit · resets Monday", []),
        ("Credit balance is too low", []),
        (
            "No more today",
            [{"type": "rate_limit_event", "rate_limit_info": {"status": "rejected"}}],
        ),
    ],
)
async def test_a_spent_quota_stops_the_run(script, said, before):
    result = {"type": "result", "is_error": True, "api_error_status": 429, "result": said}
    script(lines=[*before, result])
    async with opened("claude:sonnet") as claude:
        error = await failure(claude, "case")
    assert error.kind == "fatal"
    assert f"quota is spent: {said}" in str(error)


async def test_a_second_reply_never_replaces_one_that_was_cut_off(script):
    replies = [("1", "Half", "max_tokens"), ("2", "and the rest", "end_turn")]
    lines = [
        {
            "type": "assistant",
            "message": {"id": name, "content": [block(words)], "stop_reason": end},
        }
        for name, words, end in replies
    ]
    script(lines=[*lines, {"type": "result", "is_error": False, "num_turns": 1}])
    async with opened("claude:sonnet") as claude:
        answer = await ask(claude, "case")
    assert (answer.stop, answer.text) == ("cut_off", "Half")


async def test_thinking_is_left_out_and_text_blocks_are_joined(script):
    blocks = [{"type": "thinking", "thinking": "Hm."}]
    blocks += [{"type": "text", "text": text} for text in ("One. ", "Two.")]
    lines = [{"type": "assistant", "message": {"id": "1", "content": [each]}} for each in blocks]
    script(lines=[*lines, {"type": "result", "is_error": False, "num_turns": 1, "result": "Two."}])
    async with opened("claude:sonnet") as claude:
        assert (await ask(claude, "case")).text == "One. Two."


@pytest.mark.parametrize(
    ("crash", "advice"),
    [
        ("error: unknown option '--safe-mode'", "claude update"),
        ("bad dummy-key", r"bad \[hidden\]"),
    ],
)
async def test_a_cli_that_does_not_start_says_why(script, crash, advice):
    script(crash=crash)
    with pytest.raises(PoncifError, match=advice):
        async with opened("claude:sonnet"):
            pass


async def test_a_silent_cli_is_given_up(script, monkeypatch):
    monkeypatch.setattr(worker, "START_SECONDS", 0.2)
    Path(os.environ["PONCIF_CLAUDE_BIN"]).write_text("#!/bin/sh\nsleep 600\n")
    with pytest.raises(PoncifError, match="silent"):
        async with opened("claude:sonnet"):
            pass
    assert not descendants()
