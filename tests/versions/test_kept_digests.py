"""A long history is read from the cache, and never says anything that the answers do not."""

from contextlib import closing

import pytest

from poncif.engine.history import Histories
from poncif.engine.workspace import Workspace
from poncif.records import Rating
from support.cli import make_project, poncif, write_cases, write_prompt
from support.messages_server import Reply

CASES = [
    {"text": f'{{"line": "{"red" if n % 3 else "blue"}", "score": {n % 7}}}', "label": label}
    for n, label in enumerate(["red", "blue", "red", "red|blue"] * 3)
]


@pytest.fixture(autouse=True)
def small_histories_are_kept(monkeypatch):
    monkeypatch.setattr("poncif.engine.kept_digests.WORTH_CACHING", 1)


def history(prompt):
    """What a new launch knows of each version, and how many it had to read the answers of."""
    workspace, read = Workspace(prompt), []
    sheet = workspace.sheet
    workspace.sheet = lambda version: read.append(version) or sheet(version)
    with closing(workspace.store):
        return list(Histories(workspace).load().digests.values()), len(read)


def execute(prompt, sql):
    with closing(Workspace(prompt).store) as store:
        store.database.query(sql)


def measured_again(prompt):
    """How many versions a launch reads; its figures must be those of an empty cache."""
    found, count = history(prompt)
    assert history(prompt) == (found, 0)
    execute(prompt, "DELETE FROM cache")
    assert history(prompt) == (found, len(found))
    return count


@pytest.mark.parametrize("task", ["classify", "generate"])
def test_every_change_reaches_the_kept_figures(tmp_path, server, task):
    front = f"task: {task}\n"
    for body in ("First {{text}}", "Second {{text}}"):
        prompt = make_project(tmp_path, CASES, server, body=body, front=front)
        poncif("run", prompt)
    assert measured_again(prompt) == 2

    workspace = Workspace(prompt)
    with closing(workspace.store):
        sheet = workspace.sheet(workspace.version(1))
        for rating in (Rating(True), Rating(False), None):
            sheet.rate(sheet.rows[0], rating)
            assert measured_again(prompt) == 1

    server.replies = [Reply("<answer>", "4"), Reply("", '{"line": "blue", "score": 1}')]
    poncif("run", prompt, "--fresh", "--limit", 3)
    assert measured_again(prompt) == 1

    write_cases(tmp_path / "cases" / "demo.csv", [{**CASES[0], "label": "blue"}, *CASES[:0:-1]])
    assert measured_again(prompt) == 2

    prompt.with_suffix(".cliches").write_text("blue\n")
    assert measured_again(prompt) == 2

    write_prompt(prompt, body, server, front + "judge: {rubric: Is it kind}")
    assert measured_again(prompt) == 2
    poncif("run", prompt)
    assert measured_again(prompt) == 1

    execute(prompt, """UPDATE cache SET value = '{"another": "shape"}'""")
    assert measured_again(prompt) == 2
