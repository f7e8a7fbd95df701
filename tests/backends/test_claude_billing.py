"""Who pays, through the real Claude CLI with a made-up login, on loopback."""

import json
import os
import time

import pytest

from poncif.backends.catalog import open_backend
from poncif.backends.claude.billing import is_remote_gateway
from poncif.backends.protocol import Connection
from support.app import using
from support.backends import Preview, ask, failure, opened
from support.claude_cli import isolated_claude, needs_claude, subscribe
from support.cli import make_project, poncif
from support.replies import error, message, text

pytestmark = needs_claude


def limits(status, **more):
    """A reply with the headers in which the API reports a subscription's limits."""
    reset = int(time.time()) + 86_400
    said = {
        "status": status,
        "representative-claim": "seven_day",
        "reset": reset,
        "7d-reset": reset,
    }
    said |= {name.replace("_", "-").replace("week", "7d"): value for name, value in more.items()}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in said.items()}
    return message(text("Fine."), headers=headers)


NEAR = {"status": "allowed_warning", "week_utilization": 0.95, "week_surpassed_threshold": 0.75}
PAST = {"status": "rejected", "overage_status": "allowed"}


@pytest.fixture
def home(scripted, tmp_path):
    scripted.responses = [message(text("Fine."))]
    with isolated_claude(scripted, tmp_path) as folder:
        (folder / ".claude").mkdir()
        yield folder


def give_key(home, way):
    del os.environ["ANTHROPIC_API_KEY"]
    settings = {
        "apiKeyHelper": {"apiKeyHelper": "echo dummy-key"},
        "settings": {"env": {"ANTHROPIC_API_KEY": "dummy-key"}},
    }
    if way in settings:
        (home / ".claude" / "settings.json").write_text(json.dumps(settings[way]))
    else:
        os.environ[way] = "dummy-key"


async def payer_and_headers(scripted):
    backend = open_backend(Connection("claude:sonnet"))
    try:
        payer = await backend.start(lambda message, fraction=None: None)
        await ask(backend, "Case")
    finally:
        await backend.close()
    return payer, str(scripted.requests[-1].headers)


WAYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "apiKeyHelper", "settings"]


@pytest.mark.parametrize("way", WAYS)
async def test_a_subscription_pays_though_there_is_a_key(home, scripted, way):
    subscribe(home)
    give_key(home, way)
    payer, headers = await payer_and_headers(scripted)
    assert payer == "your Claude Max subscription"
    assert "dummy-login" in headers
    assert "dummy-key" not in headers


@pytest.mark.parametrize("way", WAYS[:3])
async def test_without_a_subscription_the_key_pays_and_is_named(home, scripted, way):
    give_key(home, way)
    payer, headers = await payer_and_headers(scripted)
    assert payer == f"your API key ({way})"
    assert "dummy-key" in headers


async def test_a_remote_gateway_keeps_its_key(home, scripted, monkeypatch):
    assert is_remote_gateway({"ANTHROPIC_BASE_URL": "https://llm.example.com"})
    for url in ("", "https://api.anthropic.com/", "http://localhost:4000"):
        assert not is_remote_gateway({"ANTHROPIC_BASE_URL": url})
    monkeypatch.setattr("poncif.backends.claude.billing.is_loopback", lambda url: False)
    subscribe(home)
    payer, headers = await payer_and_headers(scripted)
    assert payer == "your API key (ANTHROPIC_API_KEY)"
    assert "dummy-login" not in headers


async def test_a_limit_that_is_near_is_a_warning(home, scripted):
    subscribe(home)
    scripted.responses = [limits(**NEAR)]
    preview = Preview()
    async with opened("claude:sonnet") as claude:
        assert (await ask(claude, "Case", preview=preview)).text == "Fine."
    assert "95% of your Claude subscription's weekly limit" in preview.warnings[0]


async def test_a_keys_spend_cap_stops_the_run(home, scripted):
    cap = {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}
    scripted.responses = [error(429, "You have reached your API usage limits.", **cap)]
    async with opened("claude:sonnet") as claude:
        kinds = [(await failure(claude, "Case")).kind for _ in range(4)]
    assert kinds == ["busy", "busy", "busy", "fatal"]


def test_paid_extra_usage_stops_the_run_until_it_is_agreed_to(home, scripted, tmp_path):
    subscribe(home)
    scripted.responses = [limits(**PAST)]
    prompt = make_project(tmp_path, list("abcdef"), front="model: claude:sonnet\nconcurrency: 3")
    stopped = poncif("run", prompt, "--yes")
    assert (stopped.exit_code, len(scripted.requests)) == (3, 1)
    assert "PONCIF_EXTRA_USAGE=1" in stopped.stderr
    os.environ["PONCIF_EXTRA_USAGE"] = "1"
    assert (poncif("run", prompt).exit_code, len(scripted.requests)) == (0, 6)


@pytest.mark.parametrize(("reply", "status", "calls"), [("y\n", 0, 4), ("\n", 3, 1)])
def test_on_a_terminal_it_asks(home, scripted, tmp_path, monkeypatch, reply, status, calls):
    monkeypatch.setattr("poncif.cli.session.is_interactive", lambda: True)
    subscribe(home)
    scripted.responses = [limits(**PAST)]
    prompt = make_project(tmp_path, list("abcd"), front="model: claude:sonnet\nconcurrency: 2")
    done = poncif("run", prompt, stdin=reply)
    assert "as paid extra usage? [y/N]" in done.stderr
    assert (done.exit_code, len(scripted.requests)) == (status, calls)


def test_check_and_run_say_who_pays_and_json_repeats_the_warning(home, scripted, tmp_path):
    subscribe(home)
    scripted.responses = [limits(**NEAR)]
    prompt = make_project(tmp_path, ["a"], front="model: claude:sonnet")
    assert "paid by your Claude Max subscription" in " ".join(
        poncif("check", prompt).output.split()
    )
    assert not scripted.requests
    done = poncif("run", prompt, "--json")
    assert "claude:sonnet is paid by your Claude Max subscription." in done.stderr
    assert any("95%" in notice for notice in json.loads(done.stdout)["notices"])


async def test_the_app_says_who_pays_before_a_run_and_asks_about_extra_usage(
    home, scripted, tmp_path
):
    subscribe(home)
    scripted.responses = [limits(**PAST)]
    prompt = make_project(tmp_path, list("abc"), front="model: claude:sonnet\nconcurrency: 2")
    async with using(prompt) as user:
        await user.sees("on Claude Max subscription", "Press r to run")
        await user.press("r")
        await user.sees("Stopped: your Claude subscription is past its limit")
        await user.press("r")
        await user.sees("Pay?", "Go on, as paid extra")
        assert len(scripted.requests) == 1
        await user.press("y")
        await user.settled()
        await user.sees("calls are paid extra usage")
    assert len(scripted.requests) == 3
