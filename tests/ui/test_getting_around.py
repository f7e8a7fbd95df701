"""Keys, the mouse, the config file and the table."""

import os
import re
from pathlib import Path

import pytest
from PIL import Image
from rich.cells import cell_len

from poncif.errors import PoncifError
from poncif.ui.commands import MAIN_COMMANDS
from poncif.ui.config import read_config
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.problems import ProblemsPage
from poncif.ui.screens.review import ReviewPage
from support.app import LARGE, SMALL, using
from support.cli import make_project, write_prompt
from support.demos import roast_project, tickets_project


async def test_the_table_filters_and_sorts(tmp_path, server):
    prompt = make_project(tmp_path, ["fig", "a long banana", "a pear"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("s", "s")
        assert user.listed_ids() == ["2", "3", "1"]
        await user.press("slash", *"PEA")
        await user.sees("1 of 3")
        await user.press("space", "z")
        await user.sees("0 of 3")
        await user.press(*["backspace"] * 5, "g")
        await user.sees("2 of 3")
        await user.press("escape")
        assert user.listed_ids() == ["2", "3", "1"]


async def test_the_mouse_chooses_a_bar_a_case_and_a_footer_key(tmp_path, server):
    async with using(roast_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.click("█", line=" 7 █")
        await user.sees("6 of 20")
        await user.click("fishing trip")
        await user.click("fishing trip")
        await user.sees("Case fishing")
        await user.click("close")
        await user.click("help")
        await user.sees("Ban the cliché in the prompt")


async def test_a_small_screen_has_tabs_and_a_large_one_zooms(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    async with using(prompt, SMALL) as user:
        await user.settled(1)
        await user.sees("de quelqu'un qui …")
        await user.click("1 Prompt")
        await user.sees("Answer in JSON")
        await user.no_longer_sees("selfie")
        await user.pilot.resize_terminal(*LARGE)
        await user.sees("selfie", "History")
        await user.press("escape", "z")
        await user.no_longer_sees("History")


async def test_the_palette_runs_a_command(tmp_path, server):
    async with using(tickets_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.press("ctrl+p", *"set's health")
        await user.sees("Check the test set's health")
        await user.press("enter")
        await user.sees("under 20 cases")


async def test_copy_rerun_and_switch_prompt(tmp_path, server):
    prompt = make_project(tmp_path, ["apple", "pear"], server)
    write_prompt(prompt.with_name("b.md"), "B {{text}}", server, "cases: ../cases/demo.csv")
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("j", "y", "R")
        assert user.app.clipboard == "pear"
        await user.until(lambda: len(server.requests) == 3)
        await user.settled(1)
        await user.press("o")
        await user.sees("b.md")
        await user.press("enter")
        await user.sees("B apple")


async def test_wide_characters_keep_the_columns_straight(tmp_path, server):
    cases = [{"id": "猫", "text": "日本語🙂"}, {"id": "dog", "text": "plain"}]
    async with using(make_project(tmp_path, cases, server, body="={{text}}"), SMALL) as user:
        await user.settled(1)
        rows = [line for line in user.lines() if re.search("=(日|p)", line)]
    assert len(rows) == 2
    assert len({(cell_len(row.partition("=")[0]), cell_len(row)) for row in rows}) == 1


async def test_the_detail_shows_the_image(tmp_path, server):
    prompt = make_project(tmp_path, [{"photo": "a.png"}], server, body="{{photo}} Roast it.")
    Image.new("RGB", (64, 64), "red").save(tmp_path / "cases" / "a.png")
    async with using(prompt) as user:
        await user.settled(1)
        Image.new("RGB", (64, 64), "blue").save(tmp_path / "cases" / "a.png")
        await user.until(lambda: len(server.requests) == 2)
        await user.settled(1)
        await user.press("enter")
        await user.sees("▀▀▀▀▀▀", "a.png")


def write_config(text):
    Path(os.environ["PONCIF_CONFIG_DIR"], "config.toml").write_text(text)


async def test_the_config_file_sets_the_theme_and_keys(tmp_path, server):
    write_config('theme = "light"\n[keys]\nban = "ctrl+b"\n')
    async with using(roast_project(tmp_path, server), config=read_config()) as user:
        await user.settled(1)
        await user.sees("^b ban")
        assert not user.app.current_theme.dark
        await user.press("ctrl+b")
        await user.settled(2)


@pytest.mark.parametrize(
    ("text", "words"),
    [('theme = "ligth"', "'light'"), ('[keys]\nbann = "x"', "'ban'"), ("theme =", "line 1|end of")],
)
def test_a_bad_config_file_says_what_is_wrong(text, words):
    write_config(text)
    with pytest.raises(PoncifError) as raised:
        read_config()
    assert re.search(f"config.toml.*({words})", str(raised.value))


@pytest.mark.parametrize("project", [roast_project, tickets_project, None])
async def test_no_command_crashes_in_any_state(tmp_path, server, project):
    """Each key, with results of either kind, and with a file that cannot be read."""
    prompt = project(tmp_path, server) if project else make_project(tmp_path, ["a"], body="{{")
    async with using(prompt, SMALL) as user:
        await (user.settled(1) if project else user.sees("✗"))
        for name in sorted(MAIN_COMMANDS.keys() - {"quit", "edit_outside"}):
            user.app.main.do(name)
            await user.pilot.pause()
            while user.app.screen is not user.app.main:
                await user.press("escape")
        assert user.app.is_running


@pytest.mark.parametrize("screen", [MainScreen, ReviewPage, ProblemsPage])
def test_no_key_has_two_commands(screen):
    keys = [key for binding in screen.BINDINGS for key in binding.key.split(",")]
    assert len(keys) == len(set(keys))
