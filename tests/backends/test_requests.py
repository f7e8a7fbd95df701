"""Turns, documents, tools, schemas and params: what each backend sends, and what it reads back."""

import json
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from poncif.backends.bodies import request_body
from poncif.records import ToolCall, ToolResult
from support.backends import (
    CITY,
    VERDICT,
    WEATHER,
    Preview,
    ask,
    conversation,
    failure,
    opened,
    pdf,
    request,
)
from support.replies import chunk, completion, message, text, thinking, tool_use
from support.scripted_server import Response, events

CALL = ToolCall("get_weather", '{"city": "Oslo"}', "call_1")
BOTH_CALLS = (ToolCall("get_weather", '{"city": "Oslo"}'), ToolCall("get_time", "{}"))


def for_model(model, *parts, endpoint="", **settings):
    made = request(*parts, **settings)
    return replace(made, generation=replace(made.generation, model=model, endpoint=endpoint))


@pytest.fixture
def everything(tmp_path):
    turns = conversation(
        (pdf(tmp_path), "Read it"), ("One moment.", CALL), ToolResult("call_1", "Rain")
    )
    settings = {"system": "Be terse.", "effort": "low", "max_tokens": 9, "params": {"top_p": 0.9}}
    return turns, settings | {"tools": [WEATHER], "schema": VERDICT}


async def sent_and_rendered(scripted, model, turns, settings):
    made = for_model(model, *turns, endpoint=scripted.url, **settings)
    async with opened(model, base_url=scripted.url) as backend:
        await backend.complete(made, Preview())
    body = scripted.requests[0].body
    assert {name: body[name] for name in body if "stream" not in name} == request_body(made)
    return body


async def test_anthropic_is_sent_the_rendered_body(scripted, everything):
    scripted.responses = [message(text("a"))]
    body = await sent_and_rendered(scripted, "anthropic:m", *everything)
    assert [[block["type"] for block in turn["content"]] for turn in body["messages"]] == [
        ["document", "text"],
        ["text", "tool_use"],
        ["tool_result"],
    ]
    assert (body["tools"], body["top_p"]) == ([WEATHER], 0.9)
    wanted = {"effort": "low", "format": {"type": "json_schema", "schema": VERDICT}}
    assert body["output_config"] == wanted


async def test_openai_is_sent_the_rendered_body(scripted, everything):
    scripted.responses = [completion()]
    body = await sent_and_rendered(scripted, "openai:m", *everything)
    _, user, assistant, result = body["messages"]
    assert user["content"][0]["file"]["file_data"].startswith("data:application/pdf;base64,JVBER")
    function = {"name": "get_weather", "arguments": '{"city": "Oslo"}'}
    assert assistant["tool_calls"] == [{"id": "call_1", "type": "function", "function": function}]
    assert result == {"role": "tool", "tool_call_id": "call_1", "content": "Rain"}
    assert (body["tools"][0]["function"]["parameters"], body["top_p"]) == (CITY, 0.9)
    assert body["response_format"]["json_schema"] == {
        "name": "answer",
        "schema": VERDICT,
        "strict": True,
    }


@pytest.mark.parametrize(
    "schema",
    [CITY, VERDICT | {"required": ["why"]}, VERDICT | {"$defs": {"city": CITY}}, {"items": CITY}],
)
def test_a_schema_that_strict_mode_would_refuse_is_sent_without_it(schema):
    named = request_body(for_model("openai:m", "a", schema=schema))["response_format"][
        "json_schema"
    ]
    assert (named["schema"], named["strict"]) == (schema, False)


def test_openais_own_server_gets_its_own_name_for_the_limit():
    assert request_body(for_model("openai:m", "a", max_tokens=9))["max_completion_tokens"] == 9


def test_building_a_body_imports_nothing_heavy():
    code = "import sys, poncif.backends.bodies; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"aiohttp", "textual", "sqlite3", "genai_prices"} & set(loaded)


def piece(index=None, id=None, **function):
    call = {"index": index, "id": id, "function": function}
    return chunk(tool_calls=[{name: value for name, value in call.items() if value is not None}])


@pytest.mark.parametrize(
    "pieces",
    [
        [  # OpenAI, with the calls' pieces mixed
            piece(0, "a", name="get_weather", arguments=""),
            piece(0, arguments='{"city"'),
            piece(1, "b", name="get_time"),
            piece(0, arguments=': "Oslo"}'),
        ],
        [
            piece(0, "a", name="get_weather", arguments=CALL.arguments),
            piece(0, "b", name="get_time"),
        ],
        [
            piece(id="", name="get_weather", arguments={"city": "Oslo"}),
            piece(id="", name="get_time"),
        ],
        [
            piece(0, "a", name="get_weather", arguments='{"city"'),
            piece(0, "a", name="get_weather", arguments=': "Oslo"}'),
            piece(1, "b", name="get_time", arguments="{}"),
        ],
    ],
)
async def test_parallel_calls_in_each_servers_spelling(scripted, pieces):
    scripted.responses = [events(chunk(reasoning="Hm."), *pieces, chunk("tool_calls"))]
    async with opened("openai:m", base_url=scripted.url) as backend:
        answer = await ask(backend, "case", tools=[WEATHER])
    assert (answer.stop, answer.text, answer.reasoning) == ("end", "", "Hm.")
    assert answer.tool_calls == BOTH_CALLS


BLOCKS = [thinking("Hm."), tool_use("get_weather", city="Oslo"), tool_use("get_time")]


@pytest.mark.parametrize(
    "response",
    [message(*BLOCKS, stop="tool_use"), Response({"content": BLOCKS, "stop_reason": "tool_use"})],
)
async def test_anthropics_thinking_and_calls_streamed_or_whole(scripted, response):
    scripted.responses = [response]
    async with opened("anthropic:m", base_url=scripted.url) as backend:
        answer = await ask(backend, "case", tools=[WEATHER])
    assert (answer.stop, answer.reasoning, answer.tool_calls) == ("end", "Hm.", BOTH_CALLS)


async def test_a_key_in_thinking_or_a_call_is_hidden(scripted, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key := "sk-test-0123456789")
    scripted.responses = [message(thinking(key), tool_use("f", key=key))]
    async with opened("anthropic:m", base_url=scripted.url) as backend:
        assert key not in repr(await ask(backend, "case"))


async def test_a_program_gets_the_new_members_only_when_they_are_used(everything):
    turns, settings = everything
    async with opened("cmd:cat") as backend:
        plain = json.loads((await ask(backend, "case")).text)
        answer = await ask(backend, *turns, **settings)
    assert list(plain) == ["system", "messages", "temperature", "max_tokens", "effort", "prefill"]
    full = json.loads(answer.text)
    assert full == request_body(for_model("cmd:cat", *turns, **settings))
    assert (full["tools"], full["schema"], full["params"]) == ([WEATHER], VERDICT, {"top_p": 0.9})
    assert [turn["role"] for turn in full["messages"]] == ["user", "assistant", "user"]
    assert answer.model == "cmd:cat"


async def test_a_program_that_is_offered_tools_may_print_calls():
    calls = [
        {"name": "get_weather", "arguments": {"city": "Oslo"}},
        {"function": {"name": "get_time"}},
    ]
    printed = json.dumps({"content": "One moment.", "tool_calls": calls})
    async with opened(f"cmd:echo {shlex.quote(printed)}") as backend:
        answer = await ask(backend, "case", tools=[WEATHER])
        assert (answer.text, answer.tool_calls) == ("One moment.", BOTH_CALLS)
        assert (await ask(backend, "case")).text == printed
    async with opened("""cmd:echo '{"tool_calls": [7]}'""") as backend:
        assert (await failure(backend, "case", tools=[WEATHER])).kind == "rejected"
