"""History follows its prompt, and the store gets on with the folder that it is in."""

import shutil
import sqlite3
import subprocess

import pytest

from poncif.project.locations import name_in_runs
from poncif.store.database import Database
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.runs import query, texts

BODY = "Sort this ticket into one of our queues, and answer with its name alone: {{text}}"
FRONT = "cases: ../cases/demo.csv"


@pytest.fixture
def prompt(tmp_path, server):
    path = make_project(tmp_path, ["a"], server, body="First {{text}}", front=FRONT)
    poncif_json("run", path)
    write_prompt(path, BODY, server, FRONT)
    poncif_json("run", path)
    poncif("history", path, "--note", "mine")
    return path


def numbers(prompt):
    return [version["version"] for version in poncif_json("history", prompt)["versions"]]


def test_a_renamed_prompt_keeps_its_history(prompt, server):
    renamed = prompt.rename(prompt.with_name("triage.md"))
    assert poncif_json("show", renamed)["note"] == "mine"
    assert (poncif_json("run", renamed)["version"], len(server.requests)) == (2, 2)
    renamed.rename(prompt)
    assert numbers(prompt) == [1, 2]


def test_so_does_one_that_is_also_edited(prompt, server):
    prompt.unlink()
    write_prompt(prompt.with_name("triage.md"), f"Please. {BODY}", server, FRONT)
    assert poncif_json("run", prompt.with_name("triage.md"))["version"] == 3


@pytest.mark.parametrize("place", ["prompts/sub/demo.md", "prompts/a/b/demo.md", "demo.md"])
def test_so_does_one_that_moves(prompt, server, tmp_path, place):
    moved = tmp_path / place
    moved.parent.mkdir(parents=True, exist_ok=True)
    prompt.unlink()
    write_prompt(moved, BODY, server)
    assert (poncif_json("run", moved)["version"], len(server.requests)) == (2, 2)
    assert list(tmp_path.rglob("poncif.db")) == [tmp_path / "runs" / "poncif.db"]


@pytest.mark.parametrize("place", ["team/demo.md", "team/prompts/demo.md"])
def test_so_does_one_that_moves_out_of_its_store(prompt, server, tmp_path, place):
    (tmp_path / ".git").mkdir()
    moved = tmp_path / place
    moved.parent.mkdir(parents=True)
    prompt.unlink()
    write_prompt(moved, BODY, server, f"cases: {tmp_path}/cases/demo.csv")
    assert poncif_json("show", moved)["note"] == "mine"
    assert (poncif_json("run", moved)["version"], len(server.requests)) == (2, 2)
    assert numbers(moved) == [1, 2]


def test_a_copy_or_an_unrelated_prompt_takes_no_history(prompt, server):
    copy = shutil.copy(prompt, prompt.with_name("copy.md"))
    assert poncif_json("run", copy)["version"] == 1
    prompt.unlink()
    write_prompt(prompt.with_name("poem.md"), "Write a poem about {{text}}", server, FRONT)
    assert poncif_json("run", prompt.with_name("poem.md"))["version"] == 1


def test_a_prompt_that_was_only_away_on_another_branch_loses_nothing(prompt, server):
    source, other = prompt.read_text(), prompt.rename(prompt.with_name("other.md"))
    write_prompt(other, f"Please. {BODY}", server, FRONT)
    poncif_json("run", other)
    prompt.write_text(source)
    assert (numbers(prompt), numbers(other)) == ([1, 2], [1, 2, 3])
    assert poncif_json("show", prompt)["note"] == "mine"


def test_a_store_that_is_already_beside_a_nested_prompt_stays_its_own(tmp_path, server):
    alone = tmp_path / "alone"
    poncif_json("run", make_project(alone, ["b"], server).rename(alone / "demo.md"))
    make_project(tmp_path, ["a"], server)
    nested = alone.rename(tmp_path / "prompts" / "sub") / "demo.md"
    assert texts(poncif_json("show", nested)) == ["b"]


def test_prompts_of_one_name_have_files_of_their_own(tmp_path):
    usual = make_project(tmp_path, ["a"])
    others = [tmp_path / "demo.md", tmp_path / "prompts" / "sub" / "demo.md"]
    assert len({name_in_runs(path) for path in (usual, *others)}) == 3
    assert name_in_runs(usual) == "demo"
    assert name_in_runs(usual.with_suffix(".txt")) != "demo"
    assert name_in_runs(usual.with_name("other.txt")) == "other"


@pytest.mark.parametrize(
    "theirs", [{}, {"loss.csv": "1"}, {"loss.csv": "1", ".gitignore": "*.tmp"}]
)
def test_in_a_folder_that_exists_git_sees_only_what_it_saw(tmp_path, server, theirs):
    (tmp_path / "runs").mkdir()
    for name, content in theirs.items():
        (tmp_path / "runs" / name).write_text(content)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    prompt = make_project(tmp_path, ["a"], server)
    poncif_json("run", prompt)
    ignored = (tmp_path / "runs" / ".gitignore").read_text()
    poncif_json("run", prompt)
    command = ["git", "-C", tmp_path / "runs", "ls-files", "--others", "--exclude-standard"]
    assert set(subprocess.check_output(command, text=True).split()) == set(theirs)
    assert (tmp_path / "runs" / ".gitignore").read_text() == ignored
    assert ignored.startswith(theirs.get(".gitignore", ""))


def test_a_mount_without_shared_memory_gets_a_plain_journal(prompt, server, monkeypatch):
    def fail(_):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode, error.sqlite_errorname = 5386, "SQLITE_IOERR_SHMMAP"
        raise error

    monkeypatch.setattr(Database, "_use_write_ahead_log", fail)
    for _ in range(2):
        assert poncif_json("run", prompt, "--fresh")["version"] == 2
    assert query(prompt, "PRAGMA journal_mode") == [("delete",)]
