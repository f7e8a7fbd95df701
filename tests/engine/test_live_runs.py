"""What the app relies on: cancelling, previews, order, and watching files."""

import asyncio
import time

import pytest

from poncif.engine.run import RunOptions
from poncif.engine.watcher import Watcher, watched_paths
from poncif.engine.workspace import Workspace
from support.cli import make_project, write_prompt
from support.messages_server import Fault
from support.runs import sent


@pytest.fixture
async def workspace(tmp_path, server):
    opened = Workspace(make_project(tmp_path, ["a", "b", "c"], server, front="concurrency: 1"))
    yield opened
    await opened.close()


async def test_a_cancelled_run_keeps_its_answers_and_stays_a_draft(workspace, server):
    server.faults = [Fault("hang", match="b")]
    sheet = workspace.live_sheet()
    task = asyncio.create_task(workspace.run(sheet).execute())
    while len(server.requests) < 2:
        await asyncio.sleep(0.005)
    assert [row.preview for row in sheet.rows] == [None, "", None]
    task.cancel()
    await asyncio.wait([task])
    assert [row.preview for row in sheet.rows] == [None] * 3
    assert (sheet.version.number, sheet.report().missing) == (None, 2)
    server.faults = []
    await workspace.run(sheet).execute()
    assert (sheet.version.number, sent(server)) == (1, ["a", "b", "b", "c"])


async def test_the_last_failures_run_first_after_an_edit(workspace, server):
    server.faults = [Fault("empty", match="c")]
    sheet = workspace.live_sheet()
    await workspace.run(sheet).execute()
    write_prompt(workspace.path, "{{text}}!", server, "concurrency: 1")
    options = RunOptions(first=sheet.report().likely_to_change())
    await workspace.run(workspace.live_sheet(workspace.load()), options).execute()
    assert sent(server)[3:] == ["c!", "a!", "b!"]


async def test_a_candidate_can_finish_without_a_number(workspace):
    sheet = workspace.live_sheet()
    await workspace.run(sheet, RunOptions(keep_draft=True)).execute()
    assert (sheet.version.name, workspace.store.versions.next_number()) == ("draft", 1)


async def test_a_save_by_rename_is_seen_and_a_neighbour_is_not(workspace):
    saves = Watcher().changes(watched_paths(workspace.project), time.time_ns())
    first = asyncio.ensure_future(anext(saves))
    while not first.done():
        workspace.path.with_name("notes.md").write_text("unrelated")
        workspace.path.with_name("swap").write_text("{{text}}")
        workspace.path.with_name("swap").replace(workspace.path)
        await asyncio.wait([first], timeout=0.3)
    await saves.aclose()
    assert first.result() == {workspace.path}
