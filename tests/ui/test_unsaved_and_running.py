"""Keys and saves that come at a bad time lose nothing and spend nothing."""

import asyncio

from textual import events

from poncif import load
from support.app import SMALL, using
from support.cli import make_project, poncif_json, write_cases, write_prompt
from support.demos import ROAST_BODY, ROAST_FRONT, roast_project, tickets_project
from support.messages_server import Fault, Reply


async def test_another_prompt_opens_during_a_run(tmp_path, server):
    server.faults = [Fault("hang", match="^apple")]
    prompt = make_project(tmp_path, ["apple"], server)
    write_prompt(prompt.with_name("b.md"), "B {{text}}", server, "cases: ../cases/demo.csv")
    async with using(prompt) as user:
        await user.until(lambda: server.requests)
        await user.press("o")
        await user.sees("b.md")
        await user.press("enter")
        await user.sees("B apple")


async def test_two_keys_at_once_close_a_dialog_only_once(tmp_path, server):
    async with using(make_project(tmp_path, ["apple"], server)) as user:
        await user.settled(1)
        await user.press("F", *"apple")
        for _ in range(2):
            user.app.post_message(events.Key("enter", None))
        await user.sees("1/1 ⚑ apple")


async def test_a_rating_never_lands_on_an_answer_that_is_not_on_show(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("review 1 of 1")
        write_prompt(prompt, "New {{text}}", server)
        await user.settled(2)
        await user.press("plus", "R")
        await user.sees("no longer lists this answer")
    assert "rating" not in poncif_json("show", prompt, "v2")["results"][0]


async def test_a_new_sample_asks_before_it_replaces_a_rated_answer(tmp_path, server):
    async with using(make_project(tmp_path, ["apple"], server)) as user:
        await user.settled(1)
        await user.press("plus", "R")
        await user.sees("1 answer that you reviewed")
        await user.press("n")
    assert len(server.requests) == 1


async def test_undo_takes_back_a_label_and_leaves_the_prompt(tmp_path, server):
    prompt, cases = tickets_project(tmp_path, server), tmp_path / "cases" / "demo.csv"
    before = cases.read_bytes()
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", *"Go. ", "ctrl+s")
        await user.settled(2)
        await user.press("escape", "j", "j", "j", "a")
        await user.sees("now expects BUG or FEATURE")
        await user.press("u")
        await user.sees("Undone: the label of case 4", "9/14")
    assert cases.read_bytes() == before
    assert "Go. " in prompt.read_text()


async def test_a_ban_does_not_save_half_typed_text(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    before = prompt.read_text()
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", *"Half", "escape", "b")
        await user.sees("The prompt has unsaved text")
    assert prompt.read_text() == before


async def test_recovered_text_does_not_hide_a_newer_file(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.press("e", *"Mine ")
    write_prompt(prompt, "Theirs {{text}}", server)
    async with using(prompt) as user:
        await user.sees("Mine {{text}}", "changed on disk")


async def test_accepting_a_rewrite_keeps_a_target_changed_meanwhile(tmp_path, server):
    prompt = roast_project(tmp_path, server)
    server.replies.insert(0, Reply("<prompt>", f"<prompt>Be bold.\n{ROAST_BODY}</prompt>"))
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("i")
        await user.sees("y accept")
        write_prompt(prompt, ROAST_BODY, server, ROAST_FRONT.replace("150", "99"))
        await user.until(lambda: "< 99" in user.panes.prompt.editor.text)
        await user.press("y")
        await user.settled(2)
    assert "< 99" in prompt.read_text()
    assert "Be bold." in prompt.read_text()


async def test_typing_during_the_loop_stays_typing(tmp_path, server):
    prompt = roast_project(tmp_path, server, ROAST_FRONT + "  - cliche_share < 20%")
    async with using(prompt) as user:
        await user.settled(1)
        server.delay = 0.2
        await user.press("I")
        await user.sees("Run the improve loop?")
        await user.press("y", "e")
        await user.until(lambda: user.live.past)
        await user.type("bye ")
        server.delay = 0
        await user.sees("The result is ready", "bye Roast")
        await user.press("escape")
        await user.sees("The loop has ended")


async def test_an_outside_save_does_not_start_a_paid_model(tmp_path):
    prompt = make_project(tmp_path, ["apple"], front="model: claude:sonnet")
    async with using(prompt) as user:
        await user.sees("Press r to run on claude:sonnet: 1 call")
        write_cases(tmp_path / "cases" / "demo.csv", ["apple", "pear"])
        await user.sees("Press r to run on claude:sonnet: 2 calls")
        assert not user.live.run_problem


async def test_a_headless_run_shows_in_the_app(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server, body="Hi {{text}}")
    async with using(prompt, run=False) as user:
        await user.sees("Press r to run")
        await asyncio.to_thread(load(prompt).run)
        await user.settled(1)
        await user.sees("Hi apple")
        await user.no_longer_sees("Press r to run")


async def test_a_table_that_was_hidden_keeps_its_width(tmp_path, server):
    async with using(tickets_project(tmp_path, server), SMALL) as user:
        await user.settled(1)
        await user.press("3", "j", "l", "l", "enter")
        await user.sees("Is there any chance of a calendar view?")
