"""The history, comparisons, ratings and rewrites."""

import pytest

from support.app import SMALL, using
from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.demos import ROAST_BODY, roast_project
from support.messages_server import Reply


@pytest.fixture
def three_versions(tmp_path, server):
    prompt = make_project(tmp_path, ["apple", "pear", "plum"], server)
    for word in ("First", "Second", "Third"):
        write_prompt(prompt, word + " {{text}}", server)
        poncif("run", prompt)
    return prompt


async def test_arrows_load_a_past_version_and_a_key_restores_it(three_versions, server):
    async with using(three_versions) as user:
        await user.settled(3)
        await user.press("4", "down", "down")
        await user.sees("v1, read-only", "First {{text}}", "First apple")
        assert "Third" in three_versions.read_text()
        await user.press("v")
        await user.no_longer_sees("read-only")
        await user.settled(1)
    assert three_versions.read_text().endswith("First {{text}}\n")
    assert len(server.requests) == 9


async def test_a_marked_version_is_compared_with_another(three_versions):
    async with using(three_versions, SMALL) as user:
        await user.settled(3)
        await user.press("4", "space", "j", "j", "c")
        await user.sees("v1 → v3", "[-First-]{+Third+}")
        await user.press("a", "j")
        await user.sees("First pear", "Third pear")


async def test_blind_picks_give_a_win_rate(three_versions):
    async with using(three_versions) as user:
        await user.settled(3)
        await user.press("B")
        for place in (1, 2, 3):
            await user.sees(f"{place} of 3")
            assert "v2" not in user.screen()
            row = next(line for line in user.lines() if "Third" in line)
            await user.press("1" if row.index("Third") < row.index("Second") else "2")
        await user.press("1", "escape")
        await user.sees("v3 wins 100% of 3 blind picks")


async def test_ratings_notes_and_tags_are_stored(three_versions):
    async with using(three_versions) as user:
        await user.settled(3)
        await user.press("plus", "j", "minus", "n")
        await user.sees("Note on the answer")
        await user.press(*"flat", "enter", "4", "n")
        await user.sees("Note on v3")
        await user.press(*"short", "enter", "number_sign")
        await user.sees("Tags of v3")
        await user.press(*"live", "enter")
        await user.sees("#live", "short", "2 rated")
    report = poncif_json("show", three_versions)
    assert (report["note"], report["tags"]) == ("short", ["live"])
    assert report["metrics"]["rating.up_rate"] == 0.5
    assert report["results"][1]["rating"] == {"up": False, "note": "flat"}


async def test_one_key_runs_a_second_model_and_compares(three_versions, server):
    async with using(three_versions) as user:
        await user.settled(3)
        await user.press("m")
        await user.sees("Run on a second model")
        await user.press(*"openai:other", "enter")
        await user.sees("v3 → v4", "openai:other")
    assert [request["body"]["model"] for request in server.requests[9:]] == ["other"] * 3


async def test_the_ceiling_offers_a_second_cases_file(three_versions, tmp_path):
    write_cases(tmp_path / "cases" / "real.csv", ["a much longer input", "and another long one"])
    async with using(three_versions) as user:
        await user.settled(3)
        await user.press("C")
        await user.sees("run a second cases file")
        await user.press("S")
        await user.sees("real.csv")
        await user.press("enter")
        await user.sees("demo.csv and real.csv", "text.length.mean")
        await user.press("escape")
        await user.sees("Third apple")


@pytest.mark.parametrize(("key", "changed"), [("y", True), ("e", False), ("n", False)])
async def test_a_proposal_changes_the_file_only_when_accepted(tmp_path, server, key, changed):
    prompt = roast_project(tmp_path, server)
    before = prompt.read_text()
    rewritten = ROAST_BODY.replace("Aim for", "Use the whole scale, and aim for")
    answer = f"<reason>Spread the scores</reason><prompt>{rewritten}</prompt>"
    server.replies.insert(0, Reply("<prompt>", answer))
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("i")
        await user.sees("Spread the scores", "{+Use the whole scale", "y accept")
        await user.press(key)
        await user.settled(2 if changed else 1)
        assert user.panes.prompt.editor.unsaved == (key == "e")
    assert (prompt.read_text() != before) == changed


async def test_a_writer_that_fails_gives_way_to_a_move(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    server.replies.insert(0, Reply("<prompt>", "No idea."))
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("i")
        await user.sees("Remove the example", "[-Example:")


async def test_the_loop_fills_the_history_and_asks_before_it_writes(tmp_path, server):
    prompt = make_project(tmp_path, [f"thing{n}" for n in range(30)], server)
    write_prompt(prompt, "Praise {{text}}", server, "targets:\n  - cliche_share < 20%")
    before = prompt.read_text()
    for n in range(30):
        server.replies += [
            Reply(rf"(?s)^Praise thing{n}\n.*BANNED", f"w{n}x w{n}y w{n}z."),
            Reply(rf"^Praise thing{n}$", f"It is not just a k{n}, it is a way of life."),
        ]
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("I")
        await user.sees("Run the improve loop?")
        await user.press("y")
        await user.sees("v2 beats your prompt")
        assert prompt.read_text() == before
        await user.press("y")
        await user.settled(2)
        await user.sees("1 of 1 target met")
