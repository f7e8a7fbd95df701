"""Ratings, blind picks, the judge and the user's own checks."""

import pytest

from poncif.engine.comparing import blind_pairs, compare_versions, record_pick
from poncif.engine.workspace import Workspace
from poncif.project.trust import allow
from poncif.records import Answer, Rating
from poncif.scoring.judge_reply import read_mark
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Reply, last_user_text
from support.versions import SCORED, Takes

JUDGE = "judge:\n  rubric: It is funny.\n"
PYTHON = "checks:\n  short: {python: 'mine.py:short'}\n"


@pytest.fixture
def opened():
    workspaces = []
    yield lambda prompt: workspaces.append(Workspace(prompt)) or workspaces[-1]
    for workspace in workspaces:
        workspace.store.close()


def sheets(workspace):
    return [workspace.sheet(version) for version in workspace.store.versions.numbered()]


def test_blind_picks_give_a_win_rate_and_warn_when_the_metrics_disagree(tmp_path, server, opened):
    takes = Takes(tmp_path, server, 21, SCORED + "targets: [score.mean > 8]")
    takes.run([3, 4] * 10 + [5])
    takes.run([8, 9] * 10 + [5])
    workspace = opened(takes.prompt)
    a, b = sheets(workspace)
    pairs = blind_pairs(workspace, a, b)
    assert len(pairs) == 20  # identical answers leave nothing to pick
    assert 3 < sum(pair.swapped for pair in pairs) < 17
    assert [p.left.answer_id for p in blind_pairs(workspace, b, a)] == [
        p.left.answer_id for p in pairs
    ]

    for pair in pairs[:11]:
        lower = "left" if pair.left.fields["score"] < pair.right.fields["score"] else "right"
        record_pick(workspace, a, b, pair.case.key, pair.winner(lower))
    record_pick(workspace, a, b, pairs[0].case.key, "tie")
    assert blind_pairs(workspace, a, b) == pairs[11:]
    assert compare_versions(b, a).preference.wins == 10

    picks = poncif_json("compare", takes.prompt)["picks"]
    assert (picks["wins"], picks["losses"], picks["ties"], picks["verdict"]) == (0, 10, 1, "lower")
    assert picks["low"] < picks["rate"] < picks["high"] < 0.5
    shown = " ".join(poncif("compare", takes.prompt).stdout.split())
    assert "you pick v1 more often, but v2 is better on score.mean" in shown


def test_the_judge_is_a_stored_metric_shown_with_its_agreement(tmp_path, server, opened):
    cases = [f"{word} {n}" for word in ("witty", "dull") for n in range(6)]
    prompt = make_project(tmp_path, cases, server, front=JUDGE + "targets: [judge.mean >= 3]")
    server.replies = [Reply("<answer>\nwitty", '{"score": 5}'), Reply("<answer>", "Score: 2/5")]
    assert poncif_json("run", prompt)["metrics"]["judge.mean"] == 3.5
    assert "Rate some answers" in poncif("run", prompt).stdout
    assert len(server.requests) == 24

    (sheet,) = sheets(opened(prompt))
    for row in sheet.rows[:11]:
        sheet.rate(row, Rating(row.case.text.startswith("witty")))
    found = poncif_json("show", prompt)
    assert found["metrics"]["rating.up_rate"] == pytest.approx(6 / 11)
    assert found["results"][0]["rating"] == {"up": True, "note": ""}
    shown = " ".join(poncif("show", prompt).stdout.replace("│", " ").split())
    assert "100% of the time (11 ratings; chance is 50%): it agrees with you" in shown


def test_a_judge_that_gives_no_score_is_not_silent(tmp_path, server):
    prompt = make_project(tmp_path, ["one", "two"], server, front=JUDGE)
    server.replies = [Reply("<answer>", "Lovely.")]
    assert "0 of 2 scored" in poncif("run", prompt).stdout


def test_the_judge_sees_every_input_and_no_label(tmp_path, server):
    cases = [{"text": "sky?", "context": "It is blue.", "label": "SECRET"}]
    front = JUDGE + "task: generate"
    poncif("run", make_project(tmp_path, cases, server, front=front))
    asked = last_user_text(server.requests[-1]["body"])
    assert "context: It is blue.\ntext: sky?" in asked
    assert "SECRET" not in asked


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ('{"reason": "a score of 1 would be harsh", "score": 4}', 4),
        ('```json\n{"score": "4.5"}\n```', 4.5),
        ("<think>Score: 1? No.</think>3", 3),
        ("**Score (1-5):** 4", 4),
        ("<score>2</score>", 2),
        ("Note : 3,5", 3.5),
        ("It makes 2 good points. I give it 4 out of 5.", 4),
        ("4 - sharp and short", 4),
        ("4. Sharp and short.", 4),
        ("1. It is short.\n2. It is dull.", None),
        ("3 things stand out here", None),
        ("Score: 4/10", None),
        ('{"score": 9}', None),
        ('{"score": true}', None),
        ('{"score": NaN}', None),
    ],
)
def test_reading_a_judge(text, score):
    assert read_mark(Answer(text), 1, 5).value == score


def test_contains_and_regex_checks_rescore_with_no_call(tmp_path, server):
    takes = Takes(tmp_path, server, 4)
    lines = ["Un CAFÉ ?", "Non", "Un thé ?", "Désolé"]
    takes.run([{"line": line, "tags": ["x", line]} for line in lines])
    takes.configure(
        "checks:\n"
        "  coffee: {contains: cafe, field: line}\n"
        "  polite: {contains: désolé, field: tags, not: true}\n"
        "  asks: {regex: '\\?$', field: line}\n"
        "targets: [check.asks > 50%]"
    )
    metrics = poncif_json("run", takes.prompt, status=1)["metrics"]
    assert [metrics[f"check.{name}"] for name in ("coffee", "polite", "asks")] == [0.25, 0.75, 0.5]
    assert len(server.requests) == 4


def test_python_runs_only_once_allowed(tmp_path, server):
    prompt, ran = make_project(tmp_path, ["ab", "abcdef"], server, front=PYTHON), tmp_path / "ran"
    prompt.with_name("mine.py").write_text(
        f"open({str(ran)!r}, 'w').close()\n"
        "def short(text, case):\n    print('checking')\n    return len(case['text']) < 3\n"
    )
    assert poncif("run", prompt).exit_code == 2
    assert not ran.exists()
    assert poncif_json("run", prompt, "--allow")["metrics"]["check.short"] == 0.5
    ran.unlink()
    assert poncif_json("history", prompt)["versions"][0]["metrics"]["check.short"] is None
    assert not ran.exists()


def test_code_that_changed_after_consent_does_not_run(tmp_path, server, opened):
    prompt = make_project(tmp_path, ["ab"], server, front=PYTHON)
    code = prompt.with_name("mine.py")
    code.write_text("def short(text):\n    return True\n")
    allow(prompt, opened(prompt).project.pending)
    poncif("run", prompt)
    workspace = opened(prompt)
    code.write_text("def short(text):\n    return False\n")
    assert sheets(workspace)[0].report().value("check.short") == 1
    assert poncif("run", prompt).exit_code == 2


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def short(text):\n    return 1 / 0\n", "line 2: The check 'short' failed on case 1"),
        ("def short(text:\n", "cannot be loaded: SyntaxError"),
        ("def other(text): ...\n", "has no attribute 'short'"),
        ("async def short(text): ...\n", "must be a plain function"),
    ],
)
def test_a_broken_check_is_a_plain_error(tmp_path, server, code, words):
    prompt = make_project(tmp_path, ["ab"], server, front=PYTHON)
    prompt.with_name("mine.py").write_text(code)
    done = poncif("run", prompt, "--allow")
    assert done.exit_code == 2
    assert words in done.stderr
