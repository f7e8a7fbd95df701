"""A judge's score is read only when it is plain, and a target needs nearly all of them."""

import pytest

from poncif.records import Answer
from poncif.scoring.judge_reply import read_mark, read_verdict
from support.cli import make_project, poncif, poncif_json, write_prompt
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


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("A score of 5 would need humour. This is mediocre.", None),
        ("I would not give it a score of 5.", None),
        ("The answer gives the photo a score of 5, which is harsh.", None),
        ('The answer says "Score: 5" and nothing else.', None),
        ("Clarity: 5/5\nHumour: poor", None),
        ("It meets 3/5 of the criteria.", None),
        ("Score: 3-4", None),
        ("Score: 3 or 4", None),
        ("Sharp, but long. **Final score:** 4/5", 4),
        ("It is not long, so my rating is 4.", 4),
        ("Overall: 4/5", 4),
        ("I'd give this answer a score of 4.", 4),
        ("It deserves a 4/5.", 4),
        ("Je lui donne une note de 4/5.", 4),
        ('{"Score": 4}', 4),
        ("{'reason': 'Not bad', 'score': 4}", 4),
    ],
)
def test_a_mark_that_is_only_spoken_of_is_none(reply, score):
    assert read_mark(Answer(reply), 1, 5).value == score


@pytest.mark.parametrize(
    ("reply", "passed"),
    [
        ("Criterion 1 result: pass\nThe second is broken, so it fails.", None),
        ("Verdict: pass? No.", None),
        ("It is kind. Final verdict: pass", True),
        ('{"verdict": "fail"}', False),
    ],
)
def test_a_verdict_must_be_on_the_whole_answer(reply, passed):
    assert read_verdict(Answer(reply)).passed is passed


def test_a_judge_that_falls_silent_fixes_nothing(tmp_path, server):
    front = "judges: {kind: It is kind.}\ntargets: [pass_rate >= 90%]"
    prompt = make_project(tmp_path, [f"case {n}" for n in range(12)], server, front=front)
    server.replies = [Reply("<answer>", '{"pass": false}')]
    poncif_json("run", prompt, status=1)
    write_prompt(prompt, "Kindly: {{text}}", server, front)
    server.replies = [Reply("<answer>", "Hard to say.")]
    done = poncif("run", prompt)
    assert done.exit_code == 1
    assert "12 of 12 answers unscored" in done.stdout
    found = poncif_json("compare", prompt)
    assert (found["fixed"], "better" in found["conclusion"]) == ([], False)
    assert poncif_json("history", prompt)["best"] == 1
