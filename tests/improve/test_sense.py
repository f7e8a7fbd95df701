import random

import pytest

from support.cli import make_project, poncif
from support.scripted import CUE, ROAST, WRITER, rewriting, subjects, words

CODE = "Answer in code."
BRIEF = "Be brief."
FRONT = "targets:\n  - text.length.mean < 30\n  - cliche_share < 20%"


def model(text):
    if CODE in text:
        return "q " + "".join(random.Random(text).choices("xzwkjh", k=9))
    return words(text, 3 if BRIEF in text else 12)


@pytest.fixture
def prompt(tmp_path, server):
    server.model = model
    return make_project(tmp_path, subjects(24), server, body=ROAST + CUE, front=FRONT)


def test_random_letters_are_not_kept_and_the_search_goes_on(prompt, server, improve):
    lines = iter([CODE, BRIEF])
    server.writer = rewriting(lambda body: f"{next(lines)}\n{body}")
    result = improve(prompt)
    assert "10 of 10 answers no longer do the task" in result["rounds"][0]["detail"]
    assert (result["stopped"], result["notes"]) == ("targets_met", [])
    assert BRIEF in result["source"]
    assert CODE not in result["source"]


def test_the_task_is_that_of_the_first_prompt(prompt, server, improve):
    server.writer = rewriting(lambda body: f"{BRIEF}\n{body}")
    improve(prompt)
    asked = [text for text in server.sent_to("writer") if "<answer>" in text]
    assert asked
    assert all(ROAST in text and BRIEF not in text for text in asked)


@pytest.mark.parametrize(
    ("verdict", "said"),
    [(None, "is unchecked"), (False, "is unchecked"), (True, "also random letters")],
)
def test_verdicts_that_tell_nothing_are_said_to(prompt, server, verdict, said):
    server.writer = rewriting(lambda body: f"{CODE}\n{body}", lambda answer: verdict)
    for _ in range(2):  # the second launch only remembers
        assert said in " ".join(poncif("improve", prompt, *WRITER).stdout.split())


def test_one_answer_for_every_case_is_refused_without_verdicts(prompt, server, improve):
    server.model = lambda text: "ok" if BRIEF in text else words(text, 12)
    server.writer = rewriting(lambda body: f"{BRIEF}\n{body}", lambda answer: None)
    prompt.write_text(prompt.read_text().replace("  - cliche_share < 20%\n", ""))
    result = improve(prompt, "--rounds", 1)
    assert "empties the answers" in result["rounds"][0]["detail"]
