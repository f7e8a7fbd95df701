"""Several models in the app."""

import pytest

from poncif.project.project import Overrides
from support.app import using
from support.cli import make_project, write_prompt
from support.priced_models import Models
from support.scripted import CLASSIFY, CUE, tickets


@pytest.fixture
def models():
    with Models() as running:
        running.misses = {"small": lambda number: number % 2 == 0}
        yield running


def front(models):
    return f"model: openai:big\nbase_url: {models.url}/v1"


async def has_versions(user, count):
    def is_done():
        history = user.live.history
        whole = history and history.complete and len(history.versions) == count
        return whole and not user.live.is_running

    await user.until(is_done, f"{count} versions")


async def test_a_save_reruns_every_model_and_the_history_has_them_across(tmp_path, models):
    prompt = make_project(tmp_path, tickets(12), body=CLASSIFY + CUE, front=front(models))
    async with using(prompt, others=(Overrides(model="openai:small"),)) as user:
        await has_versions(user, 2)
        write_prompt(prompt, f"Hello. {CLASSIFY}{CUE}", front=front(models))
        await has_versions(user, 4)
        pane = user.panes.history
        assert (pane.count, len(models.requests), user.live.history.summary.best) == (2, 48, 1)
        assert pane.line(0, 0).plain.split()[0] == "v3"
        assert pane.line(0, 0).plain.split()[-1] == "50%"
        await user.press("4", "right")
        await user.until(lambda: user.live.past and user.live.past.version.number == 4)
        await user.press("down")
        await user.until(lambda: user.live.past and user.live.past.version.number == 2)
        await user.press("escape", "2", "V")
        await user.sees("in every version", "openai:small", "openai:big")


async def test_a_model_is_added_from_the_table_and_dropped_again(tmp_path, models):
    prompt = make_project(tmp_path, tickets(60), body=CLASSIFY + CUE, front=front(models))
    async with using(prompt, overrides=Overrides(model="openai:big")) as user:
        await user.settled(1)
        await user.press("O")
        await user.sees("Each save runs one model")
        await user.press("a")
        await user.sees("Also run on")
        await user.type("openai:mid")
        await user.press("enter")
        await user.sees("openai:mid is the cheapest", "Each save also runs openai:mid")
        await user.press("x")
        await user.sees("Each save runs one model")
        await user.press("escape")
        write_prompt(prompt, f"Hello. {CLASSIFY}{CUE}", front=front(models))
        await has_versions(user, 3)
        assert len(models.requests) == 180
