"""The embedded model. With PONCIF_TEST_LOCAL=1, the real one, downloaded if need be."""

import asyncio
import importlib.util
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.backends.local import batching
from poncif.backends.local.batching import Generating, Prefixes, kindred, next_batch
from poncif.backends.local.model import model_folder
from poncif.errors import PoncifError
from support.backends import (
    Preview,
    ask,
    conversation,
    descendants,
    failure,
    opened,
    running,
    until,
    wait_until,
)
from support.cli import PONCIF, make_project, poncif, poncif_json
from support.scripted_server import Response

needs_extra = pytest.mark.skipif(
    not importlib.util.find_spec("ctranslate2"), reason="the `local` extra is not installed"
)
needs_model = pytest.mark.skipif(
    os.environ.get("PONCIF_TEST_LOCAL") != "1", reason="set PONCIF_TEST_LOCAL=1"
)
CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "the United Kingdom": "London"}
QUESTION = "What is the capital of {{text}}?"
ESSAY = "Write a long essay on the history of the bicycle."


@pytest.fixture
def empty_cache(tmp_path, monkeypatch, scripted):
    """Nothing is downloaded yet, and the hub is a loopback server that has nothing."""
    scripted.responses = [Response(status=404)]
    monkeypatch.setenv("PONCIF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_ENDPOINT", scripted.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def workers(pid=None):
    return [process for process in descendants(pid) if process.name() != "sh"]


@needs_model
async def test_earlier_turns_are_read_as_turns():
    turns = conversation("My name is Zoe.", "Hello!", "What is my name?")
    async with opened("local") as backend:
        answer = await ask(backend, *turns, temperature=0, max_tokens=12)
        joined = await ask(backend, *(turn.text for turn in turns), max_tokens=1)
    assert "Zoe" in answer.text
    assert answer.tokens_in > joined.tokens_in


@needs_model
def test_a_run_gives_real_answers(tmp_path):
    front = "model: local\ntemperature: 0\nmax_tokens: 16"
    report = poncif_json("run", make_project(tmp_path, CAPITALS, body=QUESTION, front=front))
    for result, capital in zip(report["results"], CAPITALS.values(), strict=True):
        assert capital in result["text"]
    assert not descendants()


@needs_model
async def test_one_worker_streams_limits_cancels_and_recovers():
    async with opened("local") as local:
        preview = Preview()
        short, prefilled = await asyncio.gather(
            ask(local, ESSAY, max_tokens=5, temperature=0, preview=preview),
            ask(local, "What is the capital of France?", prefill="It is ", temperature=0),
        )
        assert (short.stop, short.tokens_out, short.text) == ("cut_off", 5, preview.shown)
        assert len(preview.pieces) == 5
        assert prefilled.text.startswith("It is Paris")

        marker = await ask(local, "<|end_of_text|>", max_tokens=1)
        assert marker.tokens_in > (await ask(local, "a", max_tokens=1)).tokens_in
        assert (await failure(local, "word " * 5000)).kind == "rejected"

        for interruption in ("cancel", "crash"):
            preview = Preview()
            call = asyncio.create_task(failure(local, ESSAY, max_tokens=4000, preview=preview))
            await until(lambda shown=preview: shown.pieces)
            if interruption == "cancel":
                call.cancel()
            else:
                workers()[0].kill()
                assert (await call).kind == "transient"
            answer = await ask(local, "What is the capital of Japan?", temperature=0)
            assert "Tokyo" in answer.text


@needs_model
def test_the_worker_dies_with_poncif(tmp_path):
    prompt = make_project(tmp_path, [ESSAY], front="model: local\nrepeats: 500")
    with subprocess.Popen([*PONCIF, "run", prompt], stderr=subprocess.PIPE) as run:
        try:
            wait_until(lambda: any(sum(each.cpu_times()[:2]) > 3 for each in workers(run.pid)))
            family = descendants(run.pid)
        finally:
            run.kill()
    wait_until(lambda: not running(family))


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("poncif.backends.local.backend._LIBRARIES", ("no_such_library",))
    done = poncif("run", make_project(tmp_path, ["a"]), "--model", "local")
    assert done.exit_code == 2
    assert "[local]" in done.stderr


@needs_extra
def test_without_the_hub_it_says_so_and_leaves_no_model(tmp_path, empty_cache):
    done = poncif("run", make_project(tmp_path, ["a"]), "--model", "local")
    assert done.exit_code == 2
    assert "Check the network" in " ".join(done.stderr.split())
    assert not model_folder().exists()


@needs_extra
async def test_a_second_poncif_waits_for_the_first_ones_install(empty_cache, scripted):
    from filelock import FileLock

    async def start():
        async with opened("local", lambda message, fraction=None: said.append(message)):
            pass

    said, folder = [], model_folder()
    folder.parent.mkdir(parents=True)
    with FileLock(f"{folder}.lock"):
        second = asyncio.create_task(start())
        await until(lambda: any("Waiting for another" in message for message in said))
        folder.mkdir()
    # It takes the folder as the first one left it, which here is a damaged model.
    with pytest.raises(PoncifError, match=r"could not be loaded.* Delete "):
        await second
    assert not scripted.requests


def jobs(*own_lengths, template="t"):
    return [
        Generating(number, [template] * 100 + [str(number)] * length, 0, 256)
        for number, length in enumerate(own_lengths)
    ]


def test_short_answers_are_batched_by_length_and_long_ones_all_together():
    waiting = jobs(*[10, 60, 11, 61, 12, 62] * 2)
    assert sorted(job.id for job in next_batch(waiting, 2)) == [0, 2, 4, 6, 8, 10]
    assert len(next_batch(waiting, 200)) == 12


def test_a_call_with_another_prompt_or_temperature_waits_its_turn():
    ours, [stranger], [warm] = jobs(*[10] * 8), jobs(10, template="judge"), jobs(10)
    warm.temperature = 0.8
    assert kindred([ours[0], stranger, warm, *ours[1:]]) == ours


@given(st.lists(st.integers(2, 3000), min_size=1, max_size=40), st.integers(1, 300))
def test_a_batch_holds_the_oldest_call_and_fits_in_memory(lengths, answer_tokens):
    waiting = jobs(*lengths)
    batch = next_batch(waiting, answer_tokens)
    assert waiting[0] in batch
    assert len(batch) * max(len(job.prompt) for job in batch) <= batching.BATCH_TOKENS


def test_a_template_is_computed_once_and_the_cache_is_bounded():
    prefixes = Prefixes()
    first = prefixes.choose([job.prompt for job in jobs(5, 6)])
    assert (first.tokens, first.cached) == (["t"] * 100, True)
    assert prefixes.choose([jobs(5, 6, 7)[2].prompt]) == first
    versions = [[job.prompt for job in jobs(5, 6, template=f"v{n}")] for n in range(50)]
    assert sum(prefixes.choose(prompts).clear_first for prompts in versions) == 1


@given(st.lists(st.lists(st.tuples(st.integers(0, 60), st.text("ab", min_size=2)), min_size=1)))
def test_a_prefix_always_starts_every_prompt(rounds):
    prefixes = Prefixes()
    for shapes in rounds:
        prompts = [["t"] * shared + list(own) for shared, own in shapes]
        tokens = prefixes.choose(prompts).tokens
        assert all(prompt[:-2][: len(tokens)] == tokens for prompt in prompts)
