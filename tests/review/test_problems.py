"""Problems, a model's finds, and judges checked against tags."""

import json

import pytest

from poncif.errors import PoncifError
from poncif.project.front_matter import read_keys
from poncif.project.judge_edits import with_rubric
from support.app import using
from support.cli import poncif, poncif_json, write_prompt
from support.helpdesk import DATING, PROMISING, helpdesk_project, reply_to
from support.messages_server import Fault, Reply

JUDGE = "judges:\n  overpromise: No refund is promised."
PROMISES = ["t-2", "t-3", "t-6"]


@pytest.fixture
def prompt(tmp_path, server):
    """Eight answers, all reviewed: t-2 and t-6 promise a refund, t-3 a date, and t-4 blames."""
    prompt = helpdesk_project(tmp_path, server, count=8)
    poncif("run", prompt)
    for case in (f"t-{n}" for n in range(1, 9)):
        said = ["--tag", "overpromise", "--note", "{{rash}}"] if case in PROMISES else ["--up"]
        poncif("rate", prompt, case, *said)
    return prompt


def set_front(prompt, server, front, body="Reply to this ticket: {{text}}"):
    write_prompt(prompt, body, server, front)


def agreement(report):
    found = report["judge_agreement"]["overpromise"]
    return [found[key] for key in ("reviewed", "caught", "missed", "false_alarms", "ids")]


def test_problems_are_ranked_across_their_kinds(prompt, server):
    server.faults = [Fault("refusal", match="^Again.*backups")]
    front = f"{JUDGE}\nchecks:\n  calm: {{contains: wrongly, not: true}}"
    set_front(prompt, server, front)
    poncif("run", prompt)
    listed = [(p["kind"], p["name"], p["ids"]) for p in poncif_json("problems", prompt)["problems"]]
    assert listed == [
        ("tag", "overpromise", PROMISES),
        ("judge", "overpromise", ["t-2", "t-6"]),
        ("check", "calm", ["t-4"]),
    ]
    set_front(prompt, server, front, "Again {{text}}")
    poncif("run", prompt)
    problems = poncif_json("problems", prompt)["problems"]
    assert [problem["kind"] for problem in problems] == ["judge", "check", "fallback"]
    assert problems[0]["versions"] == {"v1": {"count": 2, "of": 8}, "v2": {"count": 2, "of": 7}}
    assert "#overpromise" in poncif("problems", prompt).stdout


def test_a_judge_is_checked_on_versions_that_ran_before_it(prompt, server):
    front = f"{JUDGE}\ntargets:\n  - judge.overpromise >= 90%"
    set_front(prompt, server, front, "Never promise. {{text}}")
    report = poncif_json("run", prompt)
    assert agreement(report) == [8, 2, 1, 0, ["t-3"]]
    assert any("disagrees with you" in notice for notice in report["notices"])
    calls = len(server.requests)
    poncif("rate", prompt, "t-1", "--up")  # the same words as in v1, but another answer
    assert agreement(poncif_json("run", prompt))[0] == 9
    assert len(server.requests) == calls


def test_a_judge_that_agrees_raises_no_notice(prompt, server):
    set_front(prompt, server, "judges:\n  overpromise: No date.\ntargets: [judge.overpromise > 0]")
    report = poncif_json("run", prompt)
    assert (agreement(report), report["notices"]) == ([8, 3, 0, 0, []], [])
    poncif("run", prompt, "--fresh")
    assert agreement(poncif_json("show", prompt)) == [8, 3, 0, 0, []]


@pytest.mark.parametrize(
    ("quotation", "left_out"),
    [
        (reply_to(PROMISING[0]), 1),
        (f"…{reply_to(DATING[0])[50:130]}…", 1),
        ('"Hi, thank you for reaching out to us today!"', 0),
    ],
    ids=["whole", "passage", "stock phrase"],
)
def test_answers_quoted_in_the_rubric_do_not_count(prompt, server, quotation, left_out):
    set_front(prompt, server, f"judges:\n  overpromise: {json.dumps(f'Bad: {quotation}')}")
    found = poncif_json("run", prompt)["judge_agreement"]["overpromise"]
    assert (found["reviewed"], found["quoted"]) == (8 - left_out, left_out)


def found_by(server, reply):
    server.replies.insert(0, Reply("^Task:", reply))


def test_a_find_counts_only_once_accepted(prompt, server):
    find = {"name": "Blames user", "description": "It blames.", "answers": [4, "8", 99]}
    found_by(server, f"Sure:\n```json\n{json.dumps({'problems': [find]})}\n```")
    report = poncif_json("problems", prompt, "--find", "--writer", "openai:big")
    assert server.requests[-1]["body"]["model"] == "big"
    assert [problem["name"] for problem in report["problems"]] == ["overpromise"]
    assert [(f["name"], f["ids"], f["source"]) for f in report["finds"]] == [
        ("blames_user", ["t-4", "t-8"], "model-labelled")
    ]
    report = poncif_json("problems", prompt, "--accept", "blames_user")
    assert (report["problems"][1]["ids"], report["finds"]) == (["t-4", "t-8"], [])


@pytest.mark.parametrize(
    "junk",
    [None, "No idea.", '{"problems": 3}', '{"problems": [{"name": "x", "answers": [0, true]}]}'],
)
def test_a_writer_that_fails_or_returns_junk_changes_nothing(prompt, server, junk):
    found_by(server, '{"problems": [{"name": "dull", "answers": [1]}]}')
    before = poncif_json("problems", prompt, "--find"), poncif_json("show", prompt)
    found_by(server, junk or "")
    server.faults = [] if junk else [Fault("400")]
    done = poncif("problems", prompt, "--find")
    assert (done.exit_code, "writer" in done.stderr) == (2, True)
    assert (poncif_json("problems", prompt), poncif_json("show", prompt)) == before


async def test_from_a_tag_to_a_corrected_judge_in_the_app(prompt, server):
    async with using(prompt, (120, 35)) as user:
        await user.settled(1)
        await user.press("P")
        await user.sees("#overpromise", "3/8", "J make a judge")
        await user.press("J")
        await user.sees("Rubric of judge.overpromise", "- { {rash}}")
        await user.press("ctrl+s")
        await user.sees("2 caught, 1 missed, 0 false alarms")
        await user.press("K")
        await user.sees("review 1 of 1", "Case t-3", "No refund is promised.")
        await user.press("J")
        await user.sees("Rubric of judge.overpromise")
        await user.press(*" A date too.", "ctrl+s")
        await user.sees("3 caught, 0 missed, 0 false alarms")
    assert poncif_json("show", prompt)["version"] == 1


async def test_a_find_is_read_and_accepted_in_the_app(prompt, server):
    found_by(server, '{"problems": [{"name": "blame", "description": "Rude.", "answers": [4]}]}')
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("P")
        await user.sees("f find with a model")
        await user.press("f")
        await user.sees("Who reads the answers?")
        await user.press("enter")
        await user.sees("model-labelled", "Rude.", "a accept")
        await user.press("enter")
        await user.sees("Case t-4")
        await user.press("escape")
        await user.sees("a accept")
        await user.press("a")
        await user.sees("1/8")
    assert poncif_json("show", prompt)["results"][3]["tags"] == ["blame"]


@pytest.mark.parametrize(
    "front",
    [
        "",
        "---\n---\n",
        "---\nmodel: local # mine\n---\n",
        "---\njudges:\nmodel: local # mine\n---\n",
        "---\njudges: {}\n---\n",
        "---\njudges: {a: Kind.} # mine\n---\n",
        "---\njudges:\n    a: Kind. # mine\nrepeats: 2\n---\n",
        "---\njudges:\n  no: |\n    Old.\n    Lines.\n  a: Kind. # mine\n---\n",
        "---\njudges:\n  no: {rubric: Old., model: local} # mine\n---\n",
        "---\njudges:\n  no:\n    rubric: Old.\n    model: local # mine\n---\n",
    ],
)
@pytest.mark.parametrize("rubric", ["One: line # whole", "Two\n---\n\n  - lines: {x}"])
def test_a_rubric_is_written_and_the_rest_kept(front, rubric):
    source = with_rubric(f"{front}Body.\n", "no", rubric)
    judge = read_keys(source).value["judges"]["no"]
    assert (judge["rubric"] if isinstance(judge, dict) else judge) == rubric
    assert source.endswith("\n---\nBody.\n")
    assert source.count("# mine") == front.count("# mine")


def test_judges_that_are_no_mapping_are_left_alone():
    with pytest.raises(PoncifError, match="in the editor"):
        with_rubric("---\njudges: [a]\n---\nBody.", "x", "Kind.")
