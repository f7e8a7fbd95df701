"""Turns, documents, tools, schemas and thinking through the real Claude CLI, on loopback."""

import asyncio
import base64
import json
import threading

import pytest

from poncif.backends.catalog import CLAUDE_ALIASES
from poncif.records import ToolCall, ToolResult
from support.backends import (
    VERDICT,
    WEATHER,
    Preview,
    ask,
    conversation,
    failure,
    image,
    opened,
    pdf,
    until,
)
from support.claude_cli import cli_processes, isolated_claude, needs_claude
from support.replies import error, message, text, thinking, tool_use

pytestmark = needs_claude

FINE = message(text("Fine."))


@pytest.fixture
async def claude(scripted, tmp_path):
    """One warm process, which must still be the one in use when the test ends."""
    scripted.responses = [FINE]
    with isolated_claude(scripted, tmp_path):
        async with opened("claude:sonnet", concurrency=1) as backend:
            warm = cli_processes()
            yield backend
            assert cli_processes() == warm


def turns_sent(scripted):
    """Roles and blocks, less the notes and cache marks that the CLI adds."""
    return [
        (
            turn["role"],
            [
                {name: value for name, value in block.items() if name != "cache_control"}
                for block in turn["content"]
                if not block.get("text", "").startswith("<system-reminder>")
            ],
        )
        for turn in scripted.requests[-1].body["messages"]
        if turn["role"] != "system"
    ]


async def assert_forgotten(claude, scripted):
    scripted.responses = [FINE]
    assert (await ask(claude, "Next")).text == "Fine."
    assert turns_sent(scripted) == [("user", [text("Next")])]
    body = scripted.requests[-1].body
    assert not body.get("tools")
    assert "format" not in body.get("output_config", {})


async def test_turns_arrive_as_written_in_one_request(claude, scripted):
    said = ["U1", "A1", "/clear", "A2", "<!-- assistant -->"]
    answer = await ask(claude, *conversation(*said))
    assert (answer.text, len(scripted.requests)) == ("Fine.", 1)
    roles = ["user", "assistant"] * 3
    assert turns_sent(scripted) == [(roles[at], [text(each)]) for at, each in enumerate(said)]
    await assert_forgotten(claude, scripted)


async def test_a_pdf_tools_a_schema_and_an_earlier_call_arrive_together(claude, scripted, tmp_path):
    contract, rain = pdf(tmp_path), "Rain. " * 20_000
    call = ToolCall("get_weather", '{"city": "Oslo"}', "toolu_1")
    turns = conversation((contract, "Read it"), call, ToolResult("toolu_1", rain))
    await ask(claude, *turns, tools=[WEATHER], schema=VERDICT)
    [received] = scripted.requests
    assert received.body["tools"] == [WEATHER]
    assert json.dumps(received.body["output_config"]["format"]["schema"]) == json.dumps(VERDICT)
    (_, [document, words]), (_, [used]), (_, [result]) = turns_sent(scripted)
    assert base64.b64decode(document["source"]["data"]) == contract.path.read_bytes()
    assert (document["type"], words) == ("document", text("Read it"))
    assert (used["id"], used["name"], used["input"]) == ("toolu_1", "get_weather", {"city": "Oslo"})
    assert (result["tool_use_id"], result["content"].strip()) == ("toolu_1", rain.strip())
    await assert_forgotten(claude, scripted)


async def test_parallel_calls_are_the_answer_and_nothing_runs(claude, scripted, tmp_path):
    command = f"touch {tmp_path}/ran"
    calls = [tool_use("get_weather", city="Zürich"), tool_use("Bash", command=command)]
    scripted.responses = [message(text("Let me see."), *calls, stop="tool_use")]
    preview = Preview()
    answer = await ask(claude, "Case", tools=[WEATHER, WEATHER | {"name": "Bash"}], preview=preview)
    assert (answer.stop, answer.text, len(scripted.requests)) == ("end", "Let me see.", 1)
    assert [(call.name, json.loads(call.arguments)) for call in answer.tool_calls] == [
        ("get_weather", {"city": "Zürich"}),
        ("Bash", {"command": command}),
    ]
    assert preview.worked > 10, "a call that is being written is no silence"
    assert not (tmp_path / "ran").exists()
    await assert_forgotten(claude, scripted)


async def test_thinking_is_kept_apart(claude, scripted):
    scripted.responses = [message(thinking("No need to say sorry."), text("Hi"))]
    preview = Preview()
    answer = await ask(claude, "Case", preview=preview)
    assert (answer.text, answer.reasoning, preview.shown) == ("Hi", "No need to say sorry.", "Hi")
    assert preview.worked > 5
    assert scripted.requests[0].body["thinking"]["display"] == "summarized"
    await assert_forgotten(claude, scripted)


async def test_an_interrupted_conversation_is_forgotten(claude, scripted, tmp_path):
    released = threading.Event()
    scripted.responses = [lambda received: released.wait() and None]
    turns = conversation((pdf(tmp_path), "U1"), "A1", "U2")
    call = asyncio.create_task(ask(claude, *turns, tools=[WEATHER], schema=VERDICT))
    await until(lambda: scripted.requests)
    call.cancel()
    await asyncio.wait([call])
    await assert_forgotten(claude, scripted)
    released.set()


async def test_cancelling_between_turns_leaves_nothing_behind(claude, scripted):
    turns = conversation("U1", "A1", "U2", "A2", "U3", "A3", "U4")
    for moment in range(14):
        doomed = asyncio.create_task(ask(claude, *turns, tools=[WEATHER]))
        await asyncio.sleep(moment * 0.006)
        doomed.cancel()
        await asyncio.wait([doomed])
        await ask(claude, f"Kept {moment}")
        [kept] = [each.body for each in scripted.requests if f"Kept {moment}'" in str(each.body)]
        assert not kept.get("tools")
        assert [turn["role"] for turn in kept["messages"] if turn["role"] != "system"] == ["user"]
        assert "'U1'" not in str(kept)


@pytest.mark.parametrize(
    ("file", "complaint"),
    [
        (image, "messages.0.content.1.image.source.base64.data: Could not process image"),
        (pdf, "messages.0.content.1.document.source.base64.data: The PDF specified was not valid."),
    ],
)
async def test_a_file_that_the_cli_drops_fails_its_case(
    claude, scripted, tmp_path, file, complaint
):
    refusal = error(400, complaint, type="invalid_request_error")
    scripted.responses = [lambda got: refusal if "base64" in str(got.body) else FINE(got)]
    raised = await failure(claude, file(tmp_path), "What is this?")
    assert raised.kind == "rejected"
    assert "never saw it" in str(raised)
    await assert_forgotten(claude, scripted)


async def test_a_conversation_that_is_too_long_is_never_summarised(claude, scripted):
    refusal = error(400, "prompt is too long: 1200000 tokens > 1000000 maximum")
    scripted.responses = [refusal, FINE]
    raised = await failure(claude, *conversation("U1", "A1", "U2", "A2", "U3"))
    assert (raised.kind, len(scripted.requests)) == ("rejected", 1)
    await assert_forgotten(claude, scripted)


@pytest.mark.parametrize("reason", ["schema_enforcement_failed", "not_invented_yet"])
async def test_an_unknown_end_is_no_good_answer(claude, scripted, reason):
    scripted.responses = [message(text('{"why"'), stop=reason)]
    assert (await ask(claude, "Case", schema=VERDICT)).stop == "cut_off"


async def test_a_schema_that_the_api_refuses_stops_the_run(claude, scripted):
    scripted.responses = [error(400, "output_config.format.schema: 'maxLength' is not supported")]
    assert (await failure(claude, "Case", schema=VERDICT)).kind == "fatal"


@pytest.mark.parametrize("alias", CLAUDE_ALIASES)
async def test_aliases_are_rendered_as_the_cli_resolves_them(scripted, tmp_path, alias):
    scripted.responses = [message(text("Fine."), model="what-really-answered")]
    with isolated_claude(scripted, tmp_path):
        async with opened(f"claude:{alias}") as backend:
            assert (await ask(backend, "Case")).model == "what-really-answered"
    assert scripted.requests[-1].body["model"] == CLAUDE_ALIASES[alias]
