"""What Ollama, Gemini, OpenRouter and Anthropic really send, through a whole run."""

import json
import shutil
import ssl
import subprocess
import time
from pathlib import Path

import pytest

from poncif.backends.prices import PriceList, Tokens
from poncif.backends.protocol import Connection
from poncif.errors import PoncifError
from support.backends import ask, conversation, failure, opened
from support.cli import make_project, poncif, poncif_json
from support.replies import completion, error, message, thinking
from support.runs import numbered_cases, statuses
from support.scripted_server import Response, ScriptedServer

OLLAMA = {"system_fingerprint": "fp_ollama"}


def ollama(context, cut_to=None, characters_a_token=4, **members):
    """Drops the earliest turns that do not fit, then cuts what is left."""

    def respond(received):
        sizes = [len(turn["content"]) // characters_a_token for turn in received.body["messages"]]
        while len(sizes) > 1 and sum(sizes) > context:
            sizes.pop(0)
        tokens = sum(sizes) if sum(sizes) <= context else cut_to or context
        return completion(tokens_in=tokens, **members)

    return respond


@pytest.mark.parametrize(
    "server",
    [
        ollama(4096, **OLLAMA),
        ollama(4096, cut_to=2050, **OLLAMA),
        ollama(4096, characters_a_token=2, **OLLAMA),
        ollama(3333, **OLLAMA),
        ollama(4096),  # behind a gateway
    ],
)
def test_a_prompt_that_ollama_cut_fails_with_the_cause(tmp_path, scripted, server):
    scripted.responses = [server]
    cases = ["short", "word " * 1200, "word " * 3400, "word " * 20_000]
    report = poncif_json("run", make_project(tmp_path, cases, scripted), status=3)
    assert statuses(report) == ["ok", "ok", "error", "error"]
    assert "OLLAMA_CONTEXT_LENGTH" in report["results"][2]["cause"]


async def test_turns_that_ollama_dropped_fail_their_case(scripted):
    scripted.responses = [ollama(4096, **OLLAMA)]
    async with opened("openai:m", base_url=scripted.url) as backend:
        assert (await ask(backend, *conversation("word " * 3000, "Yes", "And?"))).stop == "end"
        raised = await failure(backend, *conversation("word " * 3300, "Yes", "And?"))
    assert raised.kind == "rejected"


@pytest.mark.parametrize(
    ("responses", "calls"),
    [
        ([ollama(100_000, characters_a_token=9, **OLLAMA)], 2),  # a thrifty tokenizer
        ([completion(tokens_in=4096, **OLLAMA), completion(tokens_in=4100)], 2),  # by chance
        ([completion(tokens_in=1024, **OLLAMA), completion(tokens_in=5)], 2),  # a cache, unsaid
        ([completion(tokens_in=4096), error(400, "Over the context")], 2),
        ([completion(tokens_in=1024, usage={"prompt_tokens_details": {"cached_tokens": 8200}})], 1),
        ([completion(tokens_in=7, **OLLAMA)], 1),
        ([completion(tokens_in=0)], 1),
    ],
)
def test_few_tokens_alone_fail_no_answer(tmp_path, scripted, responses, calls):
    scripted.responses = responses
    report = poncif_json("run", make_project(tmp_path, ["word " * 6000], scripted))
    assert (statuses(report), len(scripted.requests)) == (["ok"], calls)


def gemini_limit(quota, delay):
    details = [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": quota}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    said = "You exceeded your current quota, please check your plan and billing details."
    return Response([{"error": {"code": 429, "message": said, "details": details}}], 429)


@pytest.mark.parametrize(
    "response",
    [
        gemini_limit("GenerateRequestsPerMinutePerProjectPerModel", "34s"),
        error(429, f"litellm: {json.dumps(gemini_limit('PerMinute', '34s').body)}"),
        error(429, "Rate limit reached. Please try again in 34s."),
        error(
            402,
            "In flight",
            {"Retry-After": 34},
            metadata={"limit_source": "openrouter_in_flight_budget"},
        ),
    ],
)
async def test_a_wait_is_read_wherever_it_is_given(scripted, response):
    scripted.responses = [response]
    async with opened("openai:m", base_url=scripted.url) as backend:
        raised = await failure(backend, "case")
    assert (raised.kind, raised.retry_after) == ("busy", 34)


def test_every_case_gets_through_a_tight_rate_limit(tmp_path, scripted, monkeypatch):
    monkeypatch.setattr("poncif.engine.caller.FIRST_BACKOFF", 0.001)
    opens = [0.0]

    def one_a_moment(received):
        if time.monotonic() < opens[0]:
            return gemini_limit("PerMinute", "0.04s")
        opens[0] = time.monotonic() + 0.04
        return completion()

    scripted.responses = [one_a_moment]
    report = poncif_json("run", make_project(tmp_path, numbered_cases(30), scripted))
    assert statuses(report) == ["ok"] * 30


SPEND_CAP = {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}


@pytest.mark.parametrize(
    ("model", "response"),
    [
        ("anthropic:m", error(429, "You will regain access on the first.", **SPEND_CAP)),
        ("openai:m", gemini_limit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "34s")),
    ],
)
def test_a_cap_that_no_wait_lifts_stops_the_run_at_once(tmp_path, scripted, model, response):
    scripted.responses = [response]
    prompt = make_project(tmp_path, numbered_cases(30))
    done = poncif("run", prompt, "--model", model, "--base-url", scripted.url)
    assert (done.exit_code, "quota is spent" in done.stderr) == (3, True)
    assert len(scripted.requests) <= 8


@pytest.mark.parametrize(
    "metadata",
    [
        {"reasons": ["violence"], "flagged_input": "spend limit", "provider_name": "OpenAI"},
        {"patterns": ["ignore all previous instructions"]},
        {"error_type": "content_policy_violation"},
    ],
)
def test_one_moderated_input_is_refused_and_the_run_goes_on(tmp_path, scripted, metadata):
    blocked = error(403, "Your input was flagged", code=403, metadata=metadata)
    scripted.responses = [lambda got: blocked if "bad" in str(got.body) else completion()]
    report = poncif_json("run", make_project(tmp_path, ["a", "bad", "c"], scripted))
    assert statuses(report) == ["ok", "refused", "ok"]


@pytest.mark.parametrize(
    ("model", "limit"),
    [("claude-sonnet-5-6", 21_000), ("claude-fable-5", 21_000), ("claude-3-5-haiku", 8192)],
)
async def test_a_model_that_thinks_unasked_gets_room_to(scripted, model, limit):
    scripted.responses = [message(thinking("Hm, hm"), stop="max_tokens")]
    async with opened(f"anthropic:{model}", base_url=scripted.url) as backend:
        answer = await ask(backend, "case")
    assert scripted.requests[0].body["max_tokens"] == limit
    assert "while thinking: raise max_tokens" in answer.detail


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 800}}, (200 * 1.25 + 100 + 1000) / 1e6),
        ({"total_tokens": 1600}, (1250 + 6000) / 1e6),  # thinking that only the total counts
        ({"cost": 0.5}, 0.5),
        ({"cost": 0.5, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 2.5),
        ({"cost": "free"}, (1250 + 1000) / 1e6),
    ],
)
async def test_cost_is_the_replys_own_or_that_of_the_model_that_answered(scripted, usage, cost):
    scripted.responses = [completion("a", 1000, 100, usage, model="gpt-5-2025-08-07")]
    async with opened("openai:our-alias", base_url=scripted.url) as backend:
        answer = await ask(backend, "case")
    assert (answer.model, answer.cost) == ("gpt-5-2025-08-07", pytest.approx(cost))


def test_prices_are_the_providers_and_a_model_at_home_has_none():
    def cost(model, url=None):
        return PriceList(Connection(model, url)).cost(Tokens(1000, 1000))

    assert cost("claude:sonnet") == cost("anthropic:claude-sonnet-5-6") > 0
    assert cost("openai:deepseek-chat", "https://api.deepseek.com") > 0
    for name in ("deepseek-chat", "gpt-oss-20b", "qwen3-claude-4.5-distill"):
        assert cost(f"openai:{name}", "http://localhost:1234") is None
    assert cost("anthropic:not-invented-yet") is cost("cmd:./claude-sonnet-5-6") is None


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_a_certificate_is_trusted_only_once_its_authority_is(tmp_path, monkeypatch):
    pem, key = tmp_path / "server.pem", tmp_path / "server.key"
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *make.split(), "-out", pem, "-keyout", key], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    server = ScriptedServer(completion())
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http:", "https:")
    with server:
        async with opened("openai:m", base_url=url) as backend:
            assert "not trusted" in str(await failure(backend, "case"))
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        async with opened("openai:m", base_url=url) as backend:
            assert (await ask(backend, "case")).text == "Hello"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing"))
        with pytest.raises(PoncifError, match="no file of certificates"):
            async with opened("openai:m", base_url=url):
                pass


async def test_no_connection_to_llama_cpp_is_used_twice(scripted):
    scripted.responses = [Response(completion().body, headers={"Server": "llama.cpp"})]
    async with opened("openai:m", base_url=scripted.url) as backend:
        for _ in range(3):
            await ask(backend, "case")
    assert len({each.port for each in scripted.requests}) == 3


ROOT = Path(__file__).parents[2]
EXAMPLES = [*ROOT.glob("prompts/*.md"), *ROOT.glob("tui/poncif/starters/prompts/*.md")]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: str(path.relative_to(ROOT)))
def test_starters_and_examples_ask_nothing_that_some_models_refuse(tmp_path, scripted, example):
    for name in ("prompts", "cases"):
        shutil.copytree(example.parents[1] / name, tmp_path / name)
    scripted.responses = [completion()]
    flags = ("--model", "openai:m", "--base-url", scripted.url, "--limit", 1)
    poncif("run", tmp_path / "prompts" / example.name, *flags)
    assert set(scripted.requests[0].body) == {"model", "messages", "stream", "stream_options"}
