"""A judge's score is read only when it is plain, and a target needs nearly all of them."""

import pytest

from poncif.records import Answer
from poncif.scoring.judge_reply import read_mark
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Reply

JUDGE = "judge: It is funny.\ntargets: [judge.mean >= 4]"


def test_a_target_is_missed_while_most_answers_are_unscored(tmp_path, server):
    prompt = make_project(tmp_path, ["witty", *"abcde"], server, front=JUDGE)
    server.replies = [Reply("<answer>\nwitty", '{"score": 5}'), Reply("<answer>", '{"score": 0}')]
    report = poncif_json("run", prompt, status=1)
    assert (report["metrics"]["judge.mean"], report["sizes"]["judge.mean"]) == (5, 1)
    assert any("5 unscored answers" in notice for notice in report["notices"])
    assert "5 of 6 answers unscored" in poncif("run", prompt).stdout
    assert len(server.requests) == 6 + 6 + 5  # each unreadable reply is asked for once more


def test_a_second_reply_counts_and_its_reason_is_shown(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server, front=JUDGE)
    replies = iter(["Lovely.", '{"reason": "Sharp and short.", "score": 4}'])

    class InTurn:
        match = "<answer>"
        text = property(lambda _: next(replies))

    server.replies = [InTurn()]
    assert poncif_json("run", prompt)["results"][0]["scores"]["judge"]["value"] == 4
    for arguments in (
        ["show", prompt],
        *(["export", prompt, "-f", k] for k in ("md", "html", "csv")),
    ):
        assert "Sharp and short." in poncif(*arguments).stdout


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("Score: 4\nA score of 10 would need humour.", None),
        ('{"reason": "weak", "score": 2}\nThe answer said {"score": 10}.', 2),
        ('The answer, {"score": 10}, is weak.', None),
        ('{"score": 2} or rather {"score": 3}', None),
        ('{"score": 10}', 10),
        ("Score: 7, so 7/10.", 7),
    ],
)
def test_two_scores_are_none_and_a_quoted_one_does_not_count(reply, score):
    assert read_mark(Answer(reply), 1, 10, '{"score": 10}').value == score
