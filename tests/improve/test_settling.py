import asyncio
import random

import pytest

from support.app import using
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault
from support.scripted import CLASSIFY, CUE, case_number, label_for, tickets

RULE = "A fault is always a BUG."


@pytest.fixture
def two_versions(tmp_path, server):
    """On the first sample v2 mends two cases of 24; `later(text)` says if the others are right."""

    def make(later, front=""):
        prompt = make_project(tmp_path, tickets(24), server, body=CLASSIFY + CUE, front=front)
        server.model = lambda text: label_for(
            text, right=case_number(text) < 12 + 2 * (RULE in text)
        )
        poncif_json("run", prompt)
        prompt.write_text(prompt.read_text().replace(CLASSIFY, f"{RULE}\n{CLASSIFY}"))
        poncif_json("run", prompt)
        if later:
            server.model = lambda text: label_for(text, right=later(text))
        return prompt

    return make


def by_chance(gain):
    dice = random.Random(0)
    return lambda text: dice.random() < 0.4 + gain * (RULE in text)


def test_a_real_gain_is_settled_and_the_versions_stay_as_they_were(two_versions, server):
    prompt = two_versions(by_chance(0.5))
    before = poncif_json("compare", prompt)
    result = poncif_json("compare", prompt, "--settle")
    settled = result["settled"]
    assert (settled["metric"], settled["ending"]) == ("accuracy", "verdict")
    assert result["metrics"]["accuracy"]["verdict"] == "higher"
    assert settled["calls"] == len(server.requests) - 48 == 48 * (settled["samples"] - 1)
    assert poncif_json("compare", prompt) == before

    assert "v2 is better on accuracy" in " ".join(
        poncif("compare", prompt, "--settle").stdout.split()
    )
    assert len(server.requests) == 48 + settled["calls"]


def test_no_difference_is_called_small(two_versions):
    prompt = two_versions(lambda text: True)
    assert poncif_json("compare", prompt, "--settle")["settled"]["ending"] == "small"


@pytest.mark.parametrize(("front", "calls"), [("temperature: 0", 0), ("", 48)])
def test_answers_that_never_vary_need_new_cases(two_versions, front, calls):
    result = poncif_json("compare", two_versions(None, front), "--settle")
    assert (result["settled"]["ending"], result["settled"]["calls"]) == ("new_cases", calls)
    assert result["notes"][0].startswith("Only new cases can settle accuracy")


def test_the_budget_is_kept_and_the_next_launch_goes_on(two_versions):
    prompt = two_versions(by_chance(0))
    for samples in (2, 3):
        settled = poncif_json("compare", prompt, "--settle", "--budget", "60 calls")["settled"]
        assert (settled["ending"], settled["calls"], settled["samples"]) == ("budget", 48, samples)


def test_a_version_of_another_model_is_sampled_on_that_model(two_versions, server):
    prompt = two_versions(None)
    poncif_json("run", prompt, "--model", "openai:other")
    poncif_json("compare", prompt, "v1", "v3", "--settle")
    assert len(server.sent_to("other")) == 48


def test_failing_calls_give_no_verdict(two_versions, server):
    prompt = two_versions(None)
    server.faults = [Fault("400")]
    assert poncif("compare", prompt, "--settle").exit_code == 3


def test_a_budget_needs_the_flag(two_versions):
    done = poncif("compare", two_versions(None), "--budget", "2")
    assert (done.exit_code, "go with --settle" in done.stderr) == (2, True)


async def test_one_key_settles_in_the_app(two_versions):
    async with using(await asyncio.to_thread(two_versions, by_chance(0.5))) as user:
        await user.settled(2)
        await user.press("c")
        await user.sees("settle the noise")
        await user.press("N")
        await user.sees("Settled after", "better on accuracy")
