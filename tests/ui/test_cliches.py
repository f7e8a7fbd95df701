"""Flagging, banning and following clichés."""

from support.app import SMALL, using
from support.demos import COPIED, EXAMPLE_LINE, roast_project


async def test_a_cliche_leads_to_its_line_and_its_cases(tmp_path, server):
    async with using(roast_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.sees("de quelqu'un qui …", f"copied from line {EXAMPLE_LINE}")
        await user.press("3", "enter")
        assert len(user.listed_ids()) == COPIED
        await user.press("escape")
        assert len(user.listed_ids()) == 20


async def test_a_ban_reruns_shows_the_next_cliche_and_can_be_undone(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    before = prompt.read_text()
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("b")
        await user.settled(2)
        assert prompt.read_text().count("de quelqu'un qui") == 1  # the ban, and not the example
        await user.sees("C'est la photo officielle", "new", "gone")
        await user.press("t")
        await user.sees("Clichés across versions", "v1", "v2", "gone")
        await user.press("escape", "u")
        await user.settled(1)
    assert prompt.read_text() == before
    assert len(server.requests) == 40


async def test_flag_unflag_and_dismiss_are_kept_in_the_flags_file(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    flags = prompt.with_suffix(".cliches")
    async with using(prompt, SMALL) as user:
        await user.settled(1)
        await user.press("3", "f")
        await user.sees("⚑")
        assert "de quelqu'un qui" in flags.read_text()
        await user.press("f")
        await user.no_longer_sees("⚑")
        await user.press("d")
        await user.no_longer_sees("12/20")
    assert flags.read_text().startswith("! ")


async def test_selected_words_become_a_general_pattern_with_a_live_count(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("review 1 of 20")
        await user.press("w", "right", *["shift+right"] * 5, "f")
        await user.sees(f"{COPIED} of 20 answers match")
        await user.type(" négocie")
        await user.sees("1 of 20 answers match")
        await user.press("enter", "escape", "escape")
        await user.sees("1/20 ⚑")
    assert "coupe" not in prompt.with_suffix(".cliches").read_text()
