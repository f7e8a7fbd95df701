"""Every release opens the stores of all earlier ones, whole. Never rewrite those files."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from poncif.engine.estimate import estimate
from poncif.engine.workspace import Workspace
from poncif.store.migrations import FORMAT_VERSION
from support.cli import poncif, poncif_json
from support.released_store import RELEASES, contents
from support.runs import query

FOLDERS = sorted(RELEASES.iterdir())


def copy_of(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / folder.name) / "prompts" / "demo.md"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_released_store_opens_whole_and_needs_no_call(folder, tmp_path, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    prompt = copy_of(folder, tmp_path)
    assert contents(prompt) == json.loads((folder / "contents.json").read_bytes())
    assert poncif_json("show", prompt, "v1")["metrics"]["judge.mean"] == 4
    report = poncif_json("show", prompt)
    assert (report["version"], report["note"], report["metrics"]["judge.mean"]) == (2, "Kinder.", 4)
    assert server.requests == []
    # It names no server, so it stands for the vendor's: a run there is only planned.
    monkeypatch.delenv("OPENAI_BASE_URL")
    workspace = Workspace(prompt)
    with closing(workspace.store) as store:
        assert estimate(workspace.run(workspace.live_sheet()), store).calls == 0


def test_every_earlier_format_has_such_a_store(tmp_path):
    formats = {query(copy_of(folder, tmp_path), "PRAGMA user_version")[0][0] for folder in FOLDERS}
    assert formats >= set(range(1, FORMAT_VERSION))


def test_an_older_store_that_cannot_be_written_opens_and_stays_as_it_is(tmp_path, monkeypatch):
    prompt = copy_of(FOLDERS[0], tmp_path)
    monkeypatch.setattr("os.access", lambda _, mode, **__: mode != os.W_OK)
    assert poncif_json("show", prompt, "v2")["note"] == "Kinder."
    assert query(prompt, "PRAGMA user_version") == [(1,)]


def test_migrating_gives_each_answer_the_same_identity_in_every_copy(tmp_path):
    copies = [copy_of(FOLDERS[0], tmp_path / name) for name in "ab"]
    for prompt in copies:
        poncif_json("show", prompt)
    ours, theirs = (query(prompt, "SELECT identity FROM answers") for prompt in copies)
    assert ours == theirs
    assert len(set(ours)) == len(ours) > 10


def test_a_released_stores_programs_stay_whole_once_they_are_edited(tmp_path, monkeypatch):
    """Release 0.1.0 ran two texts through `app.sh`, which gave 3, and `judge.sh`, which gave 5."""
    monkeypatch.chdir(shutil.copytree(RELEASES.with_name("programs-0.1.0"), tmp_path / "copy"))
    for name in ("app.sh", "judge.sh"):
        Path(name).write_text("""echo '{"score": 1}'""")
    assert poncif_json("run", "demo", "--allow")["version"] == 3
    means = [
        (version["missing"], version["metrics"]["score.mean"], version["metrics"]["judge.mean"])
        for version in poncif_json("history", "demo")["versions"]
    ]
    assert means == [(0, 3, 5), (0, 3, 5), (0, 1, 1)]
    assert len(poncif_json("show", "demo", "v1")["results"]) == 3
    assert "on 3 cases" in poncif("compare", "demo", "v1", "v3").stdout
