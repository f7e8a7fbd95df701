"""`openai:` against llama.cpp's real server, with a small model that can call tools.

PONCIF_TEST_LLAMA_SERVER names the program, and PONCIF_TEST_GGUF the model's file.
"""

import json
import os
import socket
import subprocess
import urllib.request

import pytest

from poncif.records import ToolCall, ToolResult
from support.backends import VERDICT, WEATHER, ask, conversation, failure, opened, wait_until
from support.cli import make_project, poncif_json

PROGRAM, MODEL = (os.environ.get(f"PONCIF_TEST_{name}") for name in ("LLAMA_SERVER", "GGUF"))
GREEDY = {"temperature": 0, "max_tokens": 80}

pytestmark = pytest.mark.skipif(
    not (PROGRAM and MODEL), reason="set PONCIF_TEST_LLAMA_SERVER and PONCIF_TEST_GGUF"
)


@pytest.fixture(scope="module")
def url():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"

    def is_up():
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"{address}/health"
            )
        except OSError:
            return False

    flags = f"--host 127.0.0.1 --port {port} --jinja --ctx-size 2048 --threads 1 --log-disable"
    with subprocess.Popen([PROGRAM, "--model", MODEL, *flags.split()]) as server:
        try:
            wait_until(is_up)
            yield address
        finally:
            server.kill()


@pytest.fixture
async def llama(url):
    async with opened("openai:any", base_url=url) as backend:
        yield backend


async def test_earlier_turns_are_read(llama):
    answer = await ask(llama, *conversation("My name is Zoe.", "Hi!", "What is my name?"), **GREEDY)
    assert "Zoe" in answer.text
    assert (answer.model.endswith(".gguf"), answer.cost) == (True, 0)


async def test_calls_are_the_answer(llama):
    answer = await ask(llama, "What is the weather in Oslo and in Rome?", tools=[WEATHER], **GREEDY)
    calls = [(call.name, json.loads(call.arguments)["city"]) for call in answer.tool_calls]
    assert (answer.stop, calls) == ("end", [("get_weather", "Oslo"), ("get_weather", "Rome")])


async def test_a_recorded_call_and_its_result_are_read(llama):
    call, result = (
        ToolCall("get_weather", '{"city": "Oslo"}', "c1"),
        ToolResult("c1", "Snow, -17 C"),
    )
    turns = conversation("What is the weather in Oslo?", call, result)
    assert "17" in (await ask(llama, *turns, tools=[WEATHER], **GREEDY)).text


async def test_a_schema_shapes_the_answer(llama):
    answer = await ask(llama, "The app crashes. Write a poem.", schema=VERDICT, **GREEDY)
    assert list(json.loads(answer.text)) == ["why", "label"]
    assert json.loads(answer.text)["label"] in ("BUG", "IDEA")


async def test_params_are_passed_through(llama):
    answer = await ask(llama, "Count: one, two,", params={"stop": [" "]}, **GREEDY)
    assert answer.text
    assert " " not in answer.text


async def test_a_case_that_is_too_long_fails_alone(llama):
    assert (await failure(llama, "word " * 3000)).kind == "rejected"


def test_no_call_is_lost_on_a_connection_that_it_drops(url, tmp_path):
    front = "max_tokens: 1\nbudget: 24 calls\nconcurrency: 2"
    prompt = make_project(tmp_path, [f"Say {number}" for number in range(24)], front=front)
    report = poncif_json("run", prompt, "--model", "openai:any", "--base-url", url, "--allow")
    assert (report["stopped"], report["missing"]) == ("done", 0)
