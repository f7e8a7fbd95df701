"""The app survives what git, editors and people do to its folders."""

import asyncio
import os
import shutil
import time

from poncif.engine import watcher, workspace
from poncif.project.project import Overrides
from support.app import using
from support.cli import make_project, poncif_json, write_cases, write_prompt
from support.messages_server import Fault
from support.runs import Numbered, numbered_cases, sent, texts


async def test_an_edited_program_runs_as_a_new_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.sh").write_text("echo before")
    prompt = make_project(tmp_path, ["a"])
    async with using(prompt, overrides=Overrides(model="cmd:sh app.sh")) as user:
        await user.settled(1)
        (tmp_path / "app.sh").write_text("echo afterwards")
        await user.settled(2)
        await user.sees("afterwards")


async def test_a_program_that_writes_its_own_files_does_not_run_for_ever(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.sh").write_text('sleep 0.05; echo x >> "$1"; echo hi')
    (tmp_path / "count.txt").touch()
    prompt = make_project(tmp_path, ["a"])
    async with using(prompt, overrides=Overrides(model="cmd:sh app.sh count.txt")) as user:
        await user.sees("Press r to run")
    assert (tmp_path / "count.txt").read_text() == "x\n"


async def test_a_program_that_keeps_a_log_ends_its_run_as_one_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "app.sh").write_text("echo x >> app/calls.txt; sleep 0.2; echo hi")
    front = "depends: app\nconcurrency: 1"
    prompt = make_project(tmp_path, numbered_cases(4), front=front)
    async with using(prompt, overrides=Overrides(model="cmd:sh app/app.sh")) as user:
        await user.settled(1)
    await asyncio.to_thread(poncif_json, "run", prompt, "--model", "cmd:sh app/app.sh")
    assert (tmp_path / "app" / "calls.txt").read_text() == "x\n" * 4


async def test_a_run_far_larger_than_the_one_agreed_to_asks_again(tmp_path, server):
    front = f"model: openai:gpt-6-luna\nbase_url: {server.url}/v1"
    prompt = make_project(tmp_path, numbered_cases(3), front=front)
    async with using(prompt) as user:
        await user.sees("Press r to run")
        await user.press("r")
        await user.settled(1)
        write_prompt(prompt, "Small {{text}}", front=front)
        await user.settled(2)
        write_cases(tmp_path / "cases" / "demo.csv", numbered_cases(153))
        await user.sees("Press r to run", "150 calls")
    assert len(server.requests) == 6


async def test_a_folder_that_is_removed_and_put_back_is_still_watched(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server)
    async with using(prompt) as user:
        await user.settled(1)
        for number, pause in ((2, 0), (4, 0.7)):
            shutil.rmtree(prompt.parent)
            await asyncio.sleep(pause)
            prompt.parent.mkdir()
            write_prompt(prompt, f"Back {number} {{{{text}}}}", server)
            await user.settled(number)
            write_prompt(prompt, f"Later {number} {{{{text}}}}", server)
            await user.settled(number + 1)
    assert sent(server)[-1] == "Later 4 a"


async def test_a_save_while_the_cases_load_is_run(tmp_path, server, monkeypatch):
    prompt, load = make_project(tmp_path, ["a"], server), workspace.load_project

    def saving_meanwhile(*arguments, **options):
        project = load(*arguments, **options)
        if "Newest" not in project.source:
            time.sleep(0.03)
            write_prompt(prompt, "Newest {{text}}", server)
        return project

    monkeypatch.setattr(workspace, "load_project", saving_meanwhile)
    async with using(prompt) as user:
        await user.until(lambda: "Newest a" in sent(server))


async def test_two_saves_in_a_second_are_seen_by_polling(tmp_path, server, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setattr(watcher, "stamp_of", lambda path: path.exists())  # a disk with coarse times
    prompt = make_project(tmp_path, ["a"], server)
    async with using(prompt) as user:
        await user.settled(1)
        for word in ("One", "Two"):
            write_prompt(prompt, word + " {{text}}", server)
            os.utime(prompt, (1, 1))
            await user.until(lambda word=word: f"{word} a" in sent(server))


async def test_a_deleted_store_is_made_again(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server)
    async with using(prompt) as user:
        await user.settled(1)
        shutil.rmtree(tmp_path / "runs")
        write_prompt(prompt, "Later {{text}}", server)
        await user.settled(2)
        await user.sees("was deleted while in use")
    assert [texts(poncif_json("show", prompt, name)) for name in "12"] == [["a"], ["Later a"]]
    assert (tmp_path / "runs" / ".gitignore").exists()


async def test_a_store_that_takes_its_place_is_used_and_not_overwritten(tmp_path, server):
    other = make_project(tmp_path / "other", ["a"], server, body="Other {{text}}")
    await asyncio.to_thread(poncif_json, "run", other)
    prompt = make_project(tmp_path / "own", ["a"], server)
    async with using(prompt) as user:
        await user.settled(1)
        shutil.rmtree(tmp_path / "own" / "runs")
        (tmp_path / "other" / "runs").rename(tmp_path / "own" / "runs")
        await user.sees("Press r to run")
        await user.press("r")
        await user.settled(2)
        await user.sees("was replaced while in use")
    assert [texts(poncif_json("show", prompt, name)) for name in "12"] == [["Other a"], ["a"]]


async def test_a_failed_draw_leaves_the_answers_on_show(tmp_path, server):
    server.replies = [Numbered()]
    prompt = make_project(tmp_path, ["a"], server)
    async with using(prompt) as user:
        await user.settled(1)
        server.faults = [Fault("400")]
        await user.press("ctrl+n")
        await user.sees("call")
        await user.press("y")
        await user.sees("the earlier answers stay", "sample 1")


async def test_unsaved_texts_of_two_apps_are_kept_apart(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server)
    async with using(prompt) as first:
        await first.press("e", *"Mine ")
        await first.until(lambda: any(tmp_path.glob("runs/*.unsaved")))
        async with using(prompt) as second:
            assert not second.panes.prompt.editor.unsaved
            await second.press("e", *"Yours ")
    found = []
    for _ in range(3):
        async with using(prompt) as user:
            found.append(user.panes.prompt.editor.text.splitlines()[-1])
            await user.press("ctrl+r")
    assert found == ["Mine {{text}}", "Yours {{text}}", "{{text}}"]
