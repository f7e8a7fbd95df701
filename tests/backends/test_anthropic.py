import pytest

from support.backends import Preview, ask, failure, image, opened
from support.scripted_server import events

MODEL = "anthropic:claude-haiku-4-5-20251001"
USAGE = {"input_tokens": 10, "cache_read_input_tokens": 2000, "cache_creation_input_tokens": 400}
START = {"type": "message_start", "message": {"model": "m", "usage": USAGE | {"output_tokens": 1}}}
STOP = {"type": "message_stop"}


def delta(**fields):
    return {"type": "content_block_delta", "delta": fields}


def text(piece):
    return delta(type="text_delta", text=piece)


def ending(reason, **fields):
    usage = {"output_tokens": 50, "input_tokens": None}
    return {"type": "message_delta", "delta": {"stop_reason": reason, **fields}, "usage": usage}


@pytest.fixture
async def backend(scripted):
    scripted.responses = [events(START, text(" Paris"), ending("end_turn"), STOP)]
    async with opened(MODEL, base_url=scripted.url) as running:
        yield running


async def test_usage_and_cost_count_the_cache(backend):
    answer = await ask(backend, "case")
    assert (answer.tokens_in, answer.tokens_out) == (2410, 50)
    assert answer.cost == pytest.approx((10 * 1 + 2000 * 0.1 + 400 * 1.25 + 50 * 5) / 1e6)


async def test_the_request_has_the_apis_shape(backend, scripted, tmp_path):
    await ask(backend, "\n", image(tmp_path), "What?", system="Short", effort="low", temperature=0)
    [sent] = scripted.requests
    assert (sent.path, sent.headers["anthropic-version"]) == ("/v1/messages", "2023-06-01")
    picture, words = sent.body.pop("messages")[0]["content"]
    assert (picture["source"]["media_type"], words["text"]) == ("image/png", "What?")
    assert sent.body == {
        "model": "claude-haiku-4-5-20251001",
        "max_tokens": 8192,
        "system": "Short",
        "temperature": 0,
        "output_config": {"effort": "low"},
        "stream": True,
    }


async def test_a_gateways_token_serves_when_there_is_no_key(scripted, monkeypatch):
    scripted.responses = [events(START, ending("end_turn"), STOP)]
    for variable in ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, variable.lower())
        async with opened(MODEL, base_url=scripted.url) as backend:
            await ask(backend, "case")
    assert [
        (each.headers.get("authorization"), each.headers.get("x-api-key"))
        for each in scripted.requests
    ] == [("Bearer anthropic_auth_token", None), (None, "anthropic_api_key")]


async def test_a_long_system_prompt_is_cached(backend, scripted):
    await ask(backend, "case", system="A rule. " * 500)
    assert scripted.requests[0].body["system"][0]["cache_control"] == {"type": "ephemeral"}


async def test_a_prefill_is_sent_trimmed_and_starts_the_answer(backend, scripted):
    preview = Preview()
    answer = await ask(backend, "case", prefill="City: ", preview=preview)
    assert scripted.requests[0].body["messages"][-1] == {"role": "assistant", "content": "City:"}
    assert answer.text == "City: Paris"
    assert preview.pieces[0] == "City: "


@pytest.mark.parametrize(
    ("reason", "stop"),
    [
        ("end_turn", "end"),
        ("stop_sequence", "end"),
        (None, "end"),
        ("schema_enforcement_failed", "cut_off"),
        ("not_invented_yet", "cut_off"),
        ("max_tokens", "cut_off"),
        ("model_context_window_exceeded", "cut_off"),
        ("refusal", "refused"),
    ],
)
async def test_stop_reasons(backend, scripted, reason, stop):
    thinking, novelty = delta(type="thinking_delta", thinking="Hm"), {"type": "not_invented_yet"}
    scripted.responses = [events(START, thinking, novelty, text("a"), ending(reason), STOP)]
    answer = await ask(backend, "case")
    assert (answer.stop, answer.text) == (stop, "a")


async def test_a_refusal_keeps_its_explanation(backend, scripted):
    scripted.responses = [
        events(START, ending("refusal", stop_details={"explanation": "Why"}), STOP)
    ]
    assert (await ask(backend, "case")).detail == "Why"


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        ({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}, "busy"),
        ({"type": "error", "error": {"type": "api_error", "message": "Oops"}}, "transient"),
        (ending("end_turn"), "transient"),
    ],
)
async def test_a_stream_that_breaks_off_is_no_answer(backend, scripted, last, kind):
    scripted.responses = [events(START, text("Half"), last)]
    assert (await failure(backend, "case")).kind == kind
