"""A store that cannot be used is reported, and left exactly as it is."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from poncif.errors import PoncifError
from poncif.store import database, migrations
from poncif.store.database import Database
from support.cli import make_project, poncif, poncif_json
from support.runs import numbered_cases, query, store_of, stored, texts

CASES = numbered_cases(100)


@pytest.fixture
def prompt(tmp_path, server):
    path = make_project(tmp_path, CASES, server)
    poncif_json("run", path)
    server.requests.clear()
    return path


def rewrite(change):
    return lambda prompt: store_of(prompt).write_bytes(change(store_of(prompt).read_bytes()))


def foreign(prompt):
    store_of(prompt).unlink()
    query(prompt, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (rewrite(lambda data: b"not a database" * 100), "damaged"),
        (rewrite(lambda data: data[: len(data) // 2]), "damaged"),
        (rewrite(lambda data: data[:-8192] + b"\xff" * 8192), "damaged"),
        (lambda prompt: query(prompt, "UPDATE versions SET recipe = '{'"), "damaged"),
        (lambda prompt: query(prompt, "DROP TABLE answers"), "damaged"),
        (lambda prompt: query(prompt, "PRAGMA user_version = 999"), "newer poncif"),
        (foreign, "not a poncif store"),
    ],
    ids=["garbage", "cut", "overwritten", "bad row", "lost table", "newer", "foreign"],
)
def test_an_unusable_store_is_reported_and_left_untouched(prompt, server, spoil, words):
    spoil(prompt)
    before = store_of(prompt).read_bytes()
    for command in (["run"], ["show"], ["export"], ["prune", "--yes"]):
        done = poncif(*command, prompt)
        assert (done.exit_code, done.stdout) == (2, "")
        assert words in done.stderr
        assert "left untouched" in done.stderr
    assert (store_of(prompt).read_bytes(), server.requests) == (before, [])


def test_a_file_in_the_way_of_the_store_is_a_plain_error(tmp_path, server):
    (tmp_path / "runs").touch()
    done = poncif("run", make_project(tmp_path, ["x"], server))
    assert (done.exit_code, server.requests) == (2, [])
    assert "cannot be opened" in done.stderr


def test_many_may_create_one_store_at_the_same_time(tmp_path):
    def format_seen(_):
        with closing(Database(tmp_path / "runs")) as opened:
            return opened.query("PRAGMA user_version")[0][0]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(format_seen, range(8))) == {migrations.FORMAT_VERSION}


def test_a_store_that_stays_locked_is_a_plain_error(prompt, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT", 0.01)
    with closing(sqlite3.connect(store_of(prompt))) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert texts(poncif_json("show", prompt)) == CASES
        assert "keeps the store locked" in poncif("run", prompt).stderr


def later_release(monkeypatch, *statements):
    steps = (*migrations.MIGRATIONS, statements)
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    monkeypatch.setattr(database, "FORMAT_VERSION", len(steps))


def test_a_migration_applies_once(prompt, monkeypatch):
    later_release(monkeypatch, "ALTER TABLE answers ADD COLUMN later")
    for _ in range(2):
        assert texts(poncif_json("show", prompt)) == CASES
    assert query(prompt, "PRAGMA user_version") == [(migrations.FORMAT_VERSION + 1,)]


def test_a_migration_that_fails_changes_nothing(prompt, monkeypatch):
    later_release(monkeypatch, "DELETE FROM answers", "NOT SQL")
    with pytest.raises(PoncifError):
        Database(store_of(prompt).parent)
    assert sorted(stored(prompt)) == CASES
    assert query(prompt, "PRAGMA user_version") == [(migrations.FORMAT_VERSION,)]
