"""What `openai:` and `anthropic:` share: addresses, keys, errors and streams."""

import socket
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif import limits
from poncif.backends.catalog import endpoint_of
from poncif.backends.openai import OpenAIBackend
from poncif.backends.protocol import Connection
from poncif.backends.web.address import Address
from poncif.backends.web.failures import retry_after
from poncif.backends.web.sse import EventParser
from poncif.errors import PoncifError
from support.backends import ask, failure, opened
from support.cli import make_project, poncif
from support.messages_server import Fault
from support.replies import error
from support.scripted_server import Response, ScriptedServer, events

KEY = "sk-test-0123456789abcdef"
BOTH = pytest.mark.parametrize("model", ["openai:m", "anthropic:m"])


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)


def saying(text):
    return events({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]}, "[DONE]")


@pytest.mark.parametrize(
    ("response", "kind", "words"),
    [
        (error(401, "Incorrect API key"), "fatal", "Set OPENAI_API_KEY"),
        (error(404, "No such model"), "fatal", "model's name"),
        (error(400, "Invalid model: x"), "fatal", "model's name"),
        (error(429, "Pay", code="insufficient_quota"), "fatal", "quota is spent"),
        (error(400, "Your credit balance is too low"), "fatal", "quota is spent"),
        (error(400, "Unsupported value: 'temperature'"), "fatal", "that setting"),
        (error(400, "This model does not support assistant prefill"), "fatal", "that setting"),
        (error(400, "max_tokens and the prompt exceed the context"), "rejected", "context"),
        (error(500, "image input is not supported - hint: mmproj"), "fatal", "takes images"),
        (error(400, "Invalid schema for response_format 'answer'"), "fatal", "that setting"),
        (error(400, "tools.0.custom.name: String should match"), "fatal", "that setting"),
        (error(400, "Unknown parameter: 'top_z'"), "fatal", "that setting"),
        (error(400, "Please pass a valid API key"), "fatal", "OPENAI_API_KEY"),
        (error(402, "Insufficient credits"), "fatal", "quota is spent"),
        (error(403, "Over", metadata={"limit_source": "openrouter_key_limit"}), "fatal", "spent"),
        (error(422, "Over", type="budget_exceeded"), "fatal", "quota is spent"),
        (error(502, "Provider returned error", metadata={"raw": "Down"}), "transient", "Down"),
        (error(413, "Too big"), "rejected", "Too big"),
        (error(429, "Request too large for gpt-5"), "rejected", "alone"),
        (error(429, "Slow down"), "busy", "Slow down"),
        (error(529, "Overloaded"), "busy", "HTTP 529"),
        (error(503, "Loading model"), "busy", "Loading model"),
        (error(408, "Timeout"), "transient", "Timeout"),
        (error(500, "For good", {"x-should-retry": "false"}), "rejected", "For good"),
        (Response(b"<h1>Bad\x1b[2J gateway</h1>", 502), "transient", ": Bad gateway"),
        (Response({"detail": "Missing field"}, 422), "rejected", "Missing field"),
        (Response(b"", 500), "transient", "Internal Server Error"),
    ],
)
async def test_an_error_tells_the_engine_what_to_do(scripted, response, kind, words):
    scripted.responses = [response]
    async with opened("openai:m", base_url=scripted.url) as backend:
        raised = await failure(backend, "case")
    assert raised.kind == kind
    assert words in str(raised)


@BOTH
async def test_faults_then_an_answer(server, model):
    server.faults = [Fault("429", first=1, retry_after=7), Fault("cut", first=2)]
    async with opened(model, base_url=server.url) as backend:
        assert (await failure(backend, "a b c d")).retry_after == 7
        assert (await failure(backend, "a b c d")).kind == "transient"
        assert (await ask(backend, "a b c d")).text == "a b c d"


def test_retry_after_in_each_spelling():
    assert retry_after({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert 50 < retry_after({"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert retry_after({"retry-after": "-3"}) == 0
    assert [retry_after({"retry-after": bad}) for bad in ("", "soon", "nan", "inf")] == [None] * 4


async def test_a_server_that_is_not_running_stops_the_run():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        async with opened("openai:m", base_url=url) as backend:
            raised = await failure(backend, "case")
    assert raised.kind == "fatal"
    assert f"Cannot reach {url}" in str(raised)


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/v1beta/openai?api-version=1", "/v1beta/openai/chat/completions?api-version=1"),
    ],
)
async def test_any_usual_base_url_works_on_one_connection(scripted, base, path):
    scripted.responses = [saying("a")]
    async with opened("openai:m", base_url=scripted.url + base) as backend:
        for _ in range(3):
            await ask(backend, "case")
    assert {each.path for each in scripted.requests} == {path}
    assert len({each.port for each in scripted.requests}) == 1
    assert "authorization" not in scripted.requests[0].headers


@BOTH
async def test_the_vendors_own_server_needs_a_key(model):
    with pytest.raises(PoncifError, match="_API_KEY is not set"):
        async with opened(model):
            pass


@BOTH
@pytest.mark.parametrize("allowed", [True, False])
async def test_a_key_is_sent_only_where_allowed(scripted, keys, model, allowed):
    scripted.responses = [error(401, "No")]
    async with opened(model, base_url=scripted.url, send_key=allowed) as backend:
        raised = await failure(backend, "case")
    assert (KEY in str(scripted.requests[0].headers)) == allowed
    assert ("--allow" in str(raised)) != allowed


@BOTH
async def test_a_redirect_is_not_followed(scripted, keys, model):
    with ScriptedServer(saying("a")) as elsewhere:
        scripted.responses = [Response(status=307, headers={"Location": elsewhere.url})]
        async with opened(model, base_url=scripted.url) as backend:
            raised = await failure(backend, "case")
    assert not elsewhere.requests
    assert raised.kind == "fatal"
    assert elsewhere.url in str(raised)


def test_secrets_that_a_server_repeats_reach_no_file_and_no_screen(scripted, keys, tmp_path):
    secrets = [KEY, "password-0123", "query-key-0123"]
    echoed = " ".join(secrets)
    scripted.responses = [saying(echoed), error(400, echoed), error(401, echoed)]
    url = scripted.url.replace("//", f"//me:{secrets[1]}@") + f"/v1?key={secrets[2]}"
    prompt = make_project(tmp_path, ["a", "b", "c"], front="concurrency: 1")
    done = poncif("run", prompt, "--model", "openai:m", "--base-url", url, "--json")
    assert done.exit_code == 3
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"[hidden]" in stored
    for secret in secrets:
        assert secret not in done.output
        assert secret.encode() not in stored


async def test_a_placeholder_key_or_a_plain_query_garbles_no_answer(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    scripted.responses = [saying("anything on 2024-10-21")]
    async with opened("openai:m", base_url=scripted.url + "?api-version=2024-10-21") as backend:
        assert (await ask(backend, "case")).text == "anything on 2024-10-21"


async def test_a_key_with_a_line_break_is_refused_unshown(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsecond")
    with pytest.raises(PoncifError, match="Copy it again") as raised:
        async with opened("openai:m", base_url=scripted.url):
            pass
    assert "sk-first" not in str(raised.value)


@pytest.mark.parametrize("url", ["me:secret@host/v1", "http://[secret", "ftp://secret"])
def test_a_bad_address_in_the_environment_is_refused_unshown(monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(PoncifError, match="not an http") as raised:
        endpoint_of(Connection("openai:m"))
    assert "secret" not in str(raised.value)


def test_a_proxy_serves_all_but_loopback(monkeypatch):
    monkeypatch.setenv("http_proxy", "proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", "near.invalid")
    proxies = [
        Address(OpenAIBackend.vendor, Connection("openai:m", f"http://{host}")).proxy()
        for host in ("far.invalid", "near.invalid", "localhost:8080")
    ]
    assert proxies == ["http://proxy.invalid:3128", None, None]


async def test_an_endless_answer_is_cut_off(scripted):
    piece = {"choices": [{"delta": {"content": "x" * limits.MEGABYTE}}]}
    scripted.responses = [events(*[piece] * 6)]
    async with opened("openai:m", base_url=scripted.url) as backend:
        answer = await ask(backend, "case")
    assert (answer.stop, len(answer.text)) == ("cut_off", limits.ANSWER_CHARACTERS)


@given(
    st.lists(st.lists(st.text("ab: é\u2028\x0b", min_size=1), min_size=1, max_size=3), max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sets(st.integers(1, 200)),
)
def test_events_survive_any_line_ending_and_any_split(messages, newline, cuts):
    lines = [
        [": comment", "event: e", *(f"data: {line}" for line in each), ""] for each in messages
    ]
    wire = "".join(line + newline for event in lines for line in event).encode()
    edges, parser = [0, *sorted(cuts), len(wire) + 200], EventParser()
    found = [data for start, end in pairwise(edges) for data in parser.feed(wire[start:end])]
    assert found + parser.finish() == ["\n".join(each).encode() for each in messages]
