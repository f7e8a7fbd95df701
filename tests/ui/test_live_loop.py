"""Saving, watching and running."""

import pytest

from poncif import load
from poncif.project.project import Overrides
from support.app import SMALL, using
from support.cli import make_project, poncif_json, write_cases, write_prompt
from support.messages_server import Fault
from support.runs import sent


async def test_opening_runs_and_a_save_in_the_pane_runs_the_new_text(tmp_path, server):
    prompt = make_project(tmp_path, ["apple", "pear"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", *"Hi ")
        await user.sees("unsaved")
        await user.press("ctrl+s")
        await user.settled(2)
        await user.sees("Hi apple", "Hi pear")
    assert prompt.read_text().endswith("Hi {{text}}\n")
    assert poncif_json("show", prompt)["version"] == 2


@pytest.mark.parametrize("by_rename", [False, True])
async def test_a_save_from_another_editor_runs_and_a_revert_calls_nothing(
    tmp_path, server, by_rename
):
    prompt = make_project(tmp_path, ["apple"], server)
    target = prompt.with_name("demo.md~") if by_rename else prompt
    async with using(prompt) as user:
        await user.settled(1)
        for body, version in (("Outside {{text}}", 2), ("{{text}}", 1)):
            write_prompt(target, body, server)
            target.replace(prompt)
            await user.settled(version)
            assert user.panes.prompt.editor.text == prompt.read_text()
    assert sent(server) == ["apple", "Outside apple"]


async def test_a_save_during_a_run_cancels_it_and_the_newest_text_runs(tmp_path, server):
    server.faults = [Fault("hang", match="^Slow")]
    prompt = make_project(tmp_path, ["apple", "pear"], server, body="Slow {{text}}")
    async with using(prompt) as user:
        await user.until(lambda: len(server.requests) == 2)
        write_prompt(prompt, "Quick {{text}}", server)
        await user.settled(1)
        await user.sees("Quick apple", "1 draft")


async def test_saving_the_cases_runs_only_the_new_one(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        write_cases(tmp_path / "cases" / "demo.csv", ["plum", "apple"])
        await user.sees("2/2")
    assert sent(server) == ["apple", "plum"]


async def test_a_new_target_or_flag_is_measured_with_no_call(tmp_path, server):
    prompt = make_project(tmp_path, ["red apple", "pear"], server)
    async with using(prompt) as user:
        await user.settled(1)
        write_prompt(prompt, "{{text}}", server, "targets:\n  - text.length.max < 5")
        await user.sees("✗ text.length.max")
        prompt.with_suffix(".cliches").write_text("red …\n")
        await user.sees("1/2 ⚑ red")
    assert len(server.requests) == 2


async def test_a_broken_file_shows_its_error_and_keeps_the_results(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        write_prompt(prompt, "{{txet}}", server)
        await user.sees("line 5", "Did you mean 'text'?", "apple")
        write_prompt(prompt, "{{text}}!", server)
        await user.settled(2)
        await user.no_longer_sees("Did you mean")


async def test_a_file_that_is_broken_on_opening_can_be_mended_in_the_pane(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server, body="{{xtext}}")
    async with using(prompt) as user:
        await user.sees("Did you mean 'text'?")
        await user.press("c", "b", "H", "e", "right", "right", "delete", "ctrl+s")
        await user.settled(1)


async def test_an_outside_save_never_overwrites_unsaved_text(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", *"Mine ")
        write_prompt(prompt, "Theirs {{text}}", server)
        await user.sees("changed on disk", "Mine {{text}}")
        await user.press("ctrl+s")
        await user.sees("Mine apple")
        await user.press("ctrl+z")
        await user.sees("Theirs {{text}}")


async def test_unsaved_text_is_back_at_the_next_opening(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.press("e", *"Kept ")
        await user.until(lambda: any("Kept" in p.read_text() for p in tmp_path.glob("runs/*saved")))
    async with using(prompt) as user:
        await user.sees("Kept {{text}}", "unsaved")
        await user.press("ctrl+r")
        await user.no_longer_sees("Kept")
    assert "Kept" not in prompt.read_text()


async def test_paused_watching_catches_up_when_it_resumes(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("w")
        await user.sees("paused")
        write_prompt(prompt, "Later {{text}}", server)
        await user.pilot.pause(0.5)
        assert sent(server) == ["apple"]
        await user.press("w")
        await user.sees("Later apple")


async def test_a_paid_model_waits_for_a_key(tmp_path):
    prompt = make_project(tmp_path, ["apple"], front="model: claude:sonnet")
    async with using(prompt) as user:
        await user.sees("Press r to run on claude:sonnet")
        assert not user.live.run_problem
        await user.press("r")
        await user.sees("PONCIF_CLAUDE_BIN")


async def test_no_run_only_browses(tmp_path, server):
    prompt = make_project(tmp_path, ["apple", "pear"], server)
    await load(prompt).run_async(limit=1)
    async with using(prompt, run=False) as user:
        await user.sees("partial: 1 of 2", "Press r to run")
    assert sent(server) == ["apple"]


async def test_with_no_model_those_available_are_offered(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"])
    async with using(prompt, overrides=Overrides(base_url=f"{server.url}/v1")) as user:
        await user.sees("The cases run on the model that you choose")
        await user.press(*"openai:x", "enter")
        await user.settled(1)


async def test_a_command_in_the_file_runs_only_once_it_is_allowed(tmp_path):
    trace = tmp_path / "ran"
    prompt = make_project(tmp_path, ["apple"], front=f"model: cmd:tee {trace}")
    async with using(prompt) as user:
        await user.sees("Allow?")
        await user.press("n", "r")
        await user.sees("Allow?")
        assert not trace.exists()
        await user.press("y")
        await user.settled(1)
    assert trace.exists()


async def test_stop_keeps_what_arrived_and_run_goes_on(tmp_path, server):
    server.faults = [Fault("hang", match="pear")]
    prompt = make_project(tmp_path, ["apple", "pear"], server)
    async with using(prompt) as user:
        await user.sees("partial: 1 of 2")
        await user.press("x")
        await user.sees("Press r to run")
        server.faults = []
        await user.press("r")
        await user.settled(1)
    assert sent(server).count("apple") == 1


async def test_after_a_save_the_last_failures_run_first(tmp_path, server):
    cases = [{"text": "yes", "expected": "yes"}, {"text": "yes!", "expected": "no"}]
    prompt = make_project(tmp_path, cases, server, front="concurrency: 1")
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", *"> ", "ctrl+s")
        await user.settled(2)
    assert sent(server)[2:] == ["> yes!", "> yes"]


async def test_markup_and_escapes_in_an_answer_are_only_text(tmp_path, server):
    nasty = "[/] [item] dit [X] \x1b]0;title\x07\x1b[31mred"
    prompt = make_project(tmp_path, [{"id": "[/b]", "text": nasty}], server)
    async with using(prompt, SMALL) as user:
        await user.settled(1)
        for keys in (["z"], ["enter"], ["escape", "F", *"dit [X]"]):
            await user.press(*keys)
            await user.sees("[/] [item] dit [X] red")
            assert "\x1b" not in user.screen()


async def test_four_outcomes_look_different(tmp_path, server):
    server.faults = [Fault(kind, match=kind) for kind in ("empty", "refusal", "400")]
    texts = ("empty", "refusal", "400", "no", "yes")
    cases = [{"id": f"c-{text}", "text": text, "expected": "yes"} for text in texts]
    prompt = make_project(tmp_path, cases, server, front="labels: [yes, no]")
    async with using(prompt) as user:
        await user.settled(1)
        marks = {
            line.split(f"c-{text} ")[1].split()[0]
            for text in texts
            for line in user.lines()
            if f"c-{text} " in line
        }
    assert marks == {"?", "⊘", "!", "✗", "✓"}
