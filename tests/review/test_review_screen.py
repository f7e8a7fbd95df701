"""The review screen, and what the list shows of a review."""

import asyncio
import json

import pytest
from textual import events

from poncif.ui.config import Config
from support.app import SMALL, using
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.helpdesk import OPENING, helpdesk_project
from support.messages_server import Reply
from support.replies import message, tool_use


@pytest.fixture
def prompt(tmp_path, server):
    prompt = helpdesk_project(tmp_path, server, count=5)
    poncif("run", prompt)
    return prompt


def reviews(prompt, *version):
    results = poncif_json("show", prompt, *version)["results"]
    return [(r.get("rating", {}).get("up"), r["note"], r["tags"]) for r in results]


async def test_it_shows_the_whole_case_and_markdown_and_a_key_shows_the_raw_text(prompt):
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("Case t-1", "plan  free", "1. Open Settings", "(https://example.com/help)")
        assert "**" not in user.screen()
        await user.press("p")
        await user.sees("Request t-1", "Reply to this ticket", "**Settings**")


async def test_a_rating_moves_on_and_notes_and_tags_stay_in_place(prompt):
    async with using(prompt, SMALL) as user:
        await user.settled(1)
        await user.press("enter", "plus", "n", *"+ q [/] no", "enter")
        await user.press("number_sign", *"Over-promise slow", "enter")
        await user.sees("review 2 of 5", "#over_promise #slow  + q [/] no")
        await user.press("minus", "number_sign", "o", "tab", "enter", "n", *"junk", "escape")
        await user.sees("review 3 of 5", "▲ 1  ▼ 1  2 left")
        assert reviews(prompt)[:4] == [
            (True, "", []),
            (False, "+ q [/] no", ["over_promise", "slow"]),
            (None, "", ["over_promise"]),
            (None, "", []),
        ]
        await user.press("escape", "slash", *"#slow", "enter")
        assert user.listed_ids() == ["t-2"]
        await user.sees("#over_promise #slow")


async def test_a_review_resumes_and_comes_back_for_what_was_skipped(prompt):
    for case in ("t-1", "t-2"):
        poncif("rate", prompt, case, "--up")
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("review 3 of 5")
        await user.press("right", "plus", "plus")
        await user.sees("review 3 of 5", "1 left")
        await user.press("minus")
        await user.sees("all reviewed", "P problems")


async def test_failures_can_come_first(tmp_path, server):
    front = "checks:\n  calm: {contains: wrongly, not: true}"
    async with using(helpdesk_project(tmp_path, server, front, count=5)) as user:
        await user.settled(1)
        await user.press("enter", "s")
        await user.sees("Case t-4", "review 1 of 5", "✗ check.calm")


async def test_a_case_is_shown_in_every_version_with_its_replaced_samples(prompt, server):
    poncif("rate", prompt, "t-2", "--note", "rash")
    await asyncio.to_thread(poncif, "run", prompt, "--fresh")
    write_prompt(prompt, "Never promise. {{text}}", server)
    async with using(prompt, (160, 80)) as user:
        await user.settled(2)
        await user.press("j", "enter", "V")
        await user.sees(
            " v2 ", "passed this on", "I guarantee", "replaced by a newer sample · rash"
        )


async def test_its_keys_can_be_rebound(prompt):
    async with using(prompt, config=Config(keys={"next_answer": "x", "rate_up": "1"})) as user:
        await user.settled(1)
        await user.press("enter", "right", "x", "1")
        await user.sees("review 3 of 5", "1 good", "x next")
    assert [up for up, _, _ in reviews(prompt)[:3]] == [None, True, None]


async def test_words_are_selected_with_the_mouse(prompt):
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees(OPENING)
        y, shown = next((y, line) for y, line in enumerate(user.lines()) if OPENING in line)
        await user.pilot.mouse_down(offset=(shown.index("thank"), y))
        x = shown.index("reaching")
        user.app.post_message(events.MouseMove(None, x, y, 1, 0, 1, False, False, False))
        await user.pilot.pause()
        await user.press("y")
        assert user.app.clipboard == "thank you for reaching"


async def test_a_conversation_and_reasoning_are_shown_as_such(tmp_path, server):
    turns = [("user", "Hello?"), ("assistant", "Yes."), ("user", "Help me.")]
    prompt = make_project(tmp_path, ["x"], server, body="Be brief.", front="cases: chat.jsonl")
    row = {"messages": [{"role": role, "content": words} for role, words in turns]}
    prompt.with_name("chat.jsonl").write_text(json.dumps(row))
    server.replies = [Reply("", "<think>They are lost.</think>Gladly.")]
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("Gladly.", "reasoning", "They are lost.")
        case = [line[1:40].strip() for line in user.lines()[2:10]]
        assert [*filter(None, case)] == [words for turn in turns for words in turn]
        assert "<think>" not in user.screen()


async def test_a_tool_call_is_shown_with_the_words_around_it(tmp_path, scripted):
    said = message({"type": "text", "text": "On it."}, tool_use("refund", amount=30))
    scripted.responses = [said]
    front = f"model: anthropic:x\nbase_url: {scripted.url}\ntools: [{{name: refund}}]"
    async with using(make_project(tmp_path, ["Money back!"], front=front)) as user:
        await user.settled(1)
        await user.press("enter")
        await user.sees("review 1 of 1", "On it.", 'refund({"amount": 30})')


async def test_the_list_skips_a_shared_opening_and_keeps_the_end_of_an_id(tmp_path, server):
    cases = [
        {"id": f"customer-support-ticket-{n}", "text": f"w{n} and more"} for n in range(70, 75)
    ]
    prompt = make_project(tmp_path, cases, server, body=f"{OPENING} {{{{text}}}}")
    async with using(prompt, (120, 35)) as user:
        await user.settled(1)
        await user.sees("after “Hi, thank", "ticket-73", "w73 and more  …w73 and more")


async def test_side_by_side_says_what_broke_and_takes_a_rating(tmp_path, server):
    front = "checks:\n  calm: {contains: wrongly, not: true}"
    prompt = helpdesk_project(tmp_path, server, front, count=5)
    await asyncio.to_thread(poncif, "run", prompt)
    poncif("rate", prompt, "t-4", "--note", "blames")
    write_prompt(prompt, "Never promise. {{text}}", server, front)
    async with using(prompt) as user:
        await user.settled(2)
        await user.sees("+ Never promise.", "− Reply to this ticket:")
        await user.press("c")
        await user.sees("v1 → v2")
        await user.press("a", "plus", "left", "minus")
        await user.sees("▼▲ ✓ fixed: calm", "v1 · openai:test", "▼  blames", "✗ check.calm")
        await user.press("escape")
        await user.sees("1 rated")
    assert (reviews(prompt, "v1")[3][0], reviews(prompt, "v2")[3][0]) == (False, True)
