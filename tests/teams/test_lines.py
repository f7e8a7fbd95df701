"""The history follows one model's edits."""

import re

import pytest

from support.cli import make_project, poncif, poncif_json, write_prompt
from support.priced_models import MODELS, Models
from support.scripted import CLASSIFY, CUE, tickets


@pytest.fixture
def models():
    with Models() as running:
        running.misses = {"small": lambda number: number % 2 == 0}
        yield running


def edit(prompt, models, words):
    front = f"model: openai:small\nbase_url: {models.url}/v1"
    write_prompt(prompt, f"{words} {CLASSIFY}{CUE}", front=front)


def test_the_star_stays_with_the_model_that_is_being_tuned(tmp_path, models):
    prompt = make_project(tmp_path, tickets(30))
    edit(prompt, models, "One.")
    poncif_json("run", prompt)
    poncif_json("run", prompt, "--model", "openai:big")
    history = poncif_json("history", prompt)
    assert (history["best"], history["followed_model"]) == (1, "openai:small")
    assert poncif_json("history", prompt, "v2")["best"] == 2
    edit(prompt, models, "Two.")
    poncif_json("run", prompt, "--model", "openai:big")
    assert poncif_json("history", prompt)["best"] == 2


def test_each_model_has_its_own_parents_and_no_plateau_from_the_others(tmp_path, models):
    prompt = make_project(tmp_path, tickets(60))
    edit(prompt, models, "One.")
    poncif_json("run", prompt, *MODELS)
    edit(prompt, models, "Two.")
    for at in (0, 2, 4):
        poncif_json("run", prompt, *MODELS[at : at + 2])
    history = poncif_json("history", prompt)
    assert [version["parent"] for version in history["versions"]][3:] == [1, 2, 3]
    assert (history["best"], history["plateaus"], history["notes"]) == (3, [], [])
    shown = " ".join(poncif("history", prompt).stdout.split())
    assert "v3 50% v1 100% v2 100% v6 50% v4 100% v5 100%" in shown
    assert re.search(r"Trends accuracy \S\S 50% → 50%", shown)
