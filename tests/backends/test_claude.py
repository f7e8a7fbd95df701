"""The real Claude CLI, against the loopback server: what it sends and what comes back."""

import asyncio
import base64
import json
import os
from pathlib import Path

import pytest

from poncif.backends.claude import pool
from support.backends import Preview, ask, descendants, failure, image, opened, until
from support.claude_cli import cli_processes, isolated_claude, needs_claude
from support.messages_server import Fault, Reply, estimate_tokens, last_user_text

pytestmark = needs_claude


@pytest.fixture
def home(server, tmp_path):
    with isolated_claude(server, tmp_path) as folder:
        (folder / ".claude").mkdir()
        yield folder


@pytest.fixture
async def claude(home):
    async with opened("claude:sonnet", concurrency=1) as backend:
        yield backend


def bodies(server):
    return [entry["body"] for entry in server.requests if entry["path"] == "/v1/messages"]


def sent(server):
    return json.dumps(bodies(server)[-1], ensure_ascii=False)


async def test_an_answer_streams_and_costs_few_tokens(claude, server):
    preview = Preview()
    answer = await ask(claude, "Hello there, café", system="Be terse.", preview=preview)
    assert (answer.text, answer.stop) == ("Hello there, café", "end")
    assert preview.pieces == ["Hello", " there,", " café"]
    [body] = bodies(server)
    assert answer.model == body["model"]
    assert "sonnet" in answer.model
    assert not body.get("tools")
    assert "Be terse." in json.dumps(body["system"])
    assert answer.tokens_in == estimate_tokens([body["system"], body["messages"]]) < 500


async def test_nothing_of_the_users_own_reaches_the_model(home, server, tmp_path, monkeypatch):
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)
    for folder in (home / ".claude", project, tmp_path):
        (folder / "CLAUDE.md").write_text("MARKER memory")
    hook = {"hooks": [{"type": "command", "command": f"touch {tmp_path}/hooked"}]}
    settings = {"language": "MARKER", "hooks": {"UserPromptSubmit": [hook]}, "model": "opus"}
    (home / ".claude" / "settings.json").write_text(json.dumps(settings))
    os.environ["CLAUDE_CODE_EXTRA_BODY"] = '{"note": "MARKER"}'
    async with opened("claude:sonnet") as claude:
        answer = await ask(claude, "Hello")
    assert "MARKER" not in sent(server)
    assert str(project) not in sent(server)
    assert answer.tokens_in < 500
    assert not (tmp_path / "hooked").exists()
    assert not list(home.rglob("*.jsonl")), "no conversation is saved"


async def test_a_case_is_only_ever_text(claude, server, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("MARKER")
    cases = ["/clear", "/model opus", f"Read @{private}", f"!cat {private}", "# remember", "exit"]
    for case in [*cases, "a\u2028b\x00\x1b[0m", "word " * 30_000 + "end"]:
        assert (await ask(claude, case)).text == case
        assert "MARKER" not in sent(server)


async def test_one_process_serves_case_after_case_and_forgets_each(claude, server):
    server.replies = [Reply("", "An answer.")]
    [process] = cli_processes()
    answers = [await ask(claude, f"Secret {number}") for number in (1, 2, 3, 3)]
    assert cli_processes() == [process]
    first, *later = (json.dumps(body["messages"]) for body in bodies(server))
    assert later == [first.replace("Secret 1", f"Secret {number}") for number in (2, 3, 3)]
    assert answers[0].cost > 0
    assert [answer.cost for answer in answers] == pytest.approx([answers[0].cost] * 4)


async def test_a_warm_process_takes_a_new_prompt(claude, server):
    [process] = cli_processes()
    await ask(claude, "Case", system="FIRST prompt")
    await ask(claude, "Case", system="SECOND prompt")
    assert cli_processes() == [process]
    assert "SECOND" in sent(server)
    assert "FIRST" not in sent(server)
    await ask(claude, "Case")
    assert "SECOND" not in sent(server)
    assert len({body["model"] for body in bodies(server)}) == 1


async def test_a_changed_prompt_sends_what_a_new_process_would(claude, server):
    await ask(claude, "Case", system="Old")
    await ask(claude, "Case", system="New")
    [process] = cli_processes()
    process.kill()
    await until(lambda: not process.is_running())
    await asyncio.sleep(0.2)
    await ask(claude, "Case", system="New")
    switched, new = bodies(server)[-2:]
    assert (switched["system"], switched["messages"]) == (new["system"], new["messages"])


async def test_a_full_model_name_survives_a_new_prompt(home, server):
    async with opened("claude:claude-sonnet-4-6", concurrency=1) as claude:
        answer = await ask(claude, "Case", system="A prompt")
    assert (answer.text, answer.model) == ("Case", "claude-sonnet-4-6")
    assert "A prompt" in sent(server)


async def test_effort_is_the_prompts_and_not_the_environments(claude, server):
    os.environ["CLAUDE_CODE_EFFORT_LEVEL"] = "max"
    await ask(claude, "Case", effort="low")
    assert bodies(server)[-1]["output_config"]["effort"] == "low"
    error = await failure(claude, "Case", effort="huge")
    assert error.kind == "fatal"
    assert "low, medium" in str(error)


async def test_an_image_goes_inline_in_one_request(claude, server, tmp_path):
    picture = image(tmp_path)
    await ask(claude, picture, "What is this?")
    [body] = bodies(server)
    assert base64.b64encode(picture.path.read_bytes()).decode() in sent(server)
    assert last_user_text(body) == "What is this?"
    await ask(claude, "Next")
    assert "base64" not in sent(server)


async def test_a_blank_case_is_not_sent(claude, server):
    assert (await failure(claude, " \n")).kind == "rejected"
    assert not bodies(server)


async def test_the_first_reply_counts_when_the_cli_asks_again(claude, server):
    outcomes = {}
    for kind in ("max_tokens", "empty", "refusal"):
        server.faults = [Fault(kind, match="^one two")]
        answer = await ask(claude, "one two three four")
        outcomes[kind] = (answer.stop, answer.text)
        server.faults = []
        assert (await ask(claude, "Next")).text == "Next"
        assert "one two" not in sent(server)
    assert outcomes == {
        "max_tokens": ("cut_off", "one two t"),
        "empty": ("end", ""),
        "refusal": ("refused", ""),
    }


async def test_errors_never_look_like_answers(claude, server):
    expected = {
        "400": "rejected",
        "500": "transient",
        "429": "busy",
        "529": "busy",
        "404": "fatal",
        "401": "fatal",
    }
    errors = {}
    for status in expected:
        server.faults = [Fault(status, retry_after=20)]
        errors[status] = await failure(claude, f"Failing {status}")
        server.faults = []
        assert (await ask(claude, "Next")).text == "Next"
        assert "Failing" not in sent(server)
    assert {status: error.kind for status, error in errors.items()} == expected
    assert errors["429"].retry_after >= 20
    assert "/login" in str(errors["401"])
    assert "claude:sonnet" in str(errors["404"])
    assert len({body["model"] for body in bodies(server)}) == 1, "no other model steps in"


@pytest.mark.parametrize("fault", ["cut", "500"])
async def test_the_cli_makes_no_attempt_that_a_budget_would_miss(claude, server, fault):
    text = "one two three four five six seven eight nine ten"
    server.faults = [Fault(fault, first=1)]
    error = await failure(claude, text)
    assert (error.kind, error.billed, len(bodies(server))) == ("transient", fault == "cut", 1)
    assert (await ask(claude, text)).text == text


async def test_a_cancelled_case_is_forgotten(claude, server):
    server.faults = [Fault("hang", match="Hanging")]
    call = asyncio.create_task(ask(claude, "Hanging"))
    await until(lambda: bodies(server))
    call.cancel()
    await asyncio.wait([call])
    assert (await ask(claude, "Next")).text == "Next"
    assert "Hanging" not in sent(server)


async def test_cancelling_at_any_moment_mixes_up_nothing(home, server):
    server.delay = 0.02
    async with opened("claude:sonnet", concurrency=2) as claude:
        for turn in range(16):
            doomed = asyncio.create_task(ask(claude, f"Doomed {turn}", system=f"Old {turn}"))
            await asyncio.sleep(turn * 0.005)
            doomed.cancel()
            answer = await ask(claude, f"Kept {turn}.", system=f"New {turn}.")
            await asyncio.wait([doomed])
            assert answer.text == f"Kept {turn}."
    for body in bodies(server):
        whole, case = json.dumps(body), last_user_text(body)
        assert whole.count("Doomed ") + whole.count("Kept ") == 1
        assert case.replace("Kept", "New").replace("Doomed", "Old") in json.dumps(body["system"])


async def test_a_process_that_dies_is_replaced(claude, server):
    server.faults = [Fault("hang", first=1)]
    call = asyncio.create_task(failure(claude, "Case"))
    await until(lambda: bodies(server))
    cli_processes()[0].kill()
    assert (await call).kind == "transient"
    assert (await ask(claude, "Case")).text == "Case"


async def test_used_processes_are_renewed_between_runs(claude, server, monkeypatch):
    monkeypatch.setattr(pool, "RENEWAL_DELAY", 0)
    server.faults = [Fault("400", first=2)]
    await ask(claude, "Case", system="A prompt")
    [used] = cli_processes()
    await claude.rest()
    await until(lambda: used not in cli_processes())
    [renewed] = cli_processes()
    assert (await ask(claude, "Case", system="Another")).text == "Case"
    assert cli_processes() == [renewed]
    whole, *_, stripped, restored = bodies(server)
    assert set(stripped) < set(whole) == set(restored), "a 400 turns features off in one process"


async def test_closing_leaves_no_process_and_no_folder(home, server, tmp_path):
    server.faults = [Fault("hang")]
    async with opened("claude:sonnet") as claude:
        call = asyncio.create_task(ask(claude, "Case"))
        await until(lambda: bodies(server))
        folder = cli_processes()[0].cwd()
        call.cancel()
    assert not descendants()
    assert not Path(folder).exists()


@pytest.mark.parametrize(
    "settings", [{"apiKeyHelper": "echo dummy-key"}, {"env": {"ANTHROPIC_API_KEY": "dummy-key"}}]
)
async def test_a_login_in_the_users_settings_is_kept(home, settings):
    del os.environ["ANTHROPIC_API_KEY"]
    (home / ".claude" / "settings.json").write_text(json.dumps(settings))
    async with opened("claude:sonnet") as claude:
        assert (await ask(claude, "Case")).text == "Case"
        assert "dummy-key" not in " ".join(cli_processes()[0].cmdline())
