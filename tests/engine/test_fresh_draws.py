"""A fresh draw is a run like any other."""

import pytest

from support.cli import make_project, poncif, poncif_json, write_prompt
from support.messages_server import Fault, Reply
from support.runs import Numbered, numbered_cases, sent, statuses, texts

CASES = numbered_cases(30)
TEN = ("--budget", "10 calls")


@pytest.fixture
def prompt(tmp_path, server):
    server.replies = [Numbered()]
    return make_project(tmp_path, CASES, server)


@pytest.fixture
def old(prompt, server):
    answers = texts(poncif_json("run", prompt))
    server.requests.clear()
    return answers


@pytest.mark.parametrize("flag", [("--fresh",), ()])
def test_it_goes_on_and_is_partial_until_whole(prompt, server, old, flag):
    poncif_json("run", prompt, "--fresh", *TEN, status=3)
    partial = poncif_json("show", prompt, status=3)
    assert (partial["missing"], set(texts(partial)) & set(old)) == (20, set())
    assert texts(poncif_json("show", prompt, "--earlier", 1)) == old
    poncif_json("run", prompt, *flag, *TEN, status=3)
    whole = poncif_json("run", prompt, *flag, *TEN)
    assert (sorted(sent(server)), set(texts(whole)) & set(old)) == (CASES, set())
    assert texts(poncif_json("show", prompt)) == texts(whole)
    poncif_json("run", prompt, "--fresh")
    assert len(server.requests) == 60


def test_one_that_gets_no_answer_changes_nothing(prompt, server, old):
    for fault in ("500", "401"):
        server.faults = [Fault(fault)]
        assert poncif("run", prompt, "--fresh", "--concurrency", 1).exit_code == 3
        assert texts(poncif_json("show", prompt)) == old
    server.requests.clear()
    assert (texts(poncif_json("run", prompt)), server.requests) == (old, [])


def test_its_failures_hide_nothing_and_alone_are_made_again(prompt, server, old):
    server.faults = [Fault("400", match="0007")]
    assert statuses(poncif_json("run", prompt, "--fresh", status=3)).count("error") == 1
    shown = poncif_json("show", prompt, status=3)
    assert (set(texts(shown)) & set(old), shown["missing"]) == ({old[7]}, 1)
    server.faults = []
    assert not set(texts(poncif_json("run", prompt, "--fresh"))) & set(old)
    assert sent(server)[30:] == [CASES[7]]


def test_a_case_that_always_fails_does_not_keep_a_draw_open(prompt, server):
    server.faults = [Fault("400", match="0007")]
    for flags in ((), ("--fresh",), ("--fresh",)):
        poncif_json("run", prompt, *flags, status=3)
    assert len(server.requests) == 90


def test_a_draw_on_some_cases_widens_to_all(prompt, server, old):
    poncif_json("run", prompt, "--fresh", "--limit", 12, *TEN, status=3)
    assert not set(texts(poncif_json("run", prompt, "--fresh"))) & set(old)
    assert sorted(sent(server)) == CASES


def test_earlier_samples_and_their_ratings_stay_reachable(prompt, old):
    assert poncif("rate", prompt, "1", "--down", "--note", "flat").exit_code == 0
    first = poncif_json("run", prompt, "--fresh")["results"][0]
    rating = {"up": False, "note": "flat"}
    assert first["earlier"] == [{"text": old[0], "rating": rating, "note": "flat", "tags": []}]
    assert poncif_json("show", prompt)["results"][0] == first
    before = poncif_json("show", prompt, "--earlier", 1)
    assert (texts(before), before["results"][0]["rating"]) == (old, rating)
    assert poncif("show", prompt, "--earlier", 2).exit_code == 2


def test_targets_on_part_of_the_cases_do_not_pass_for_met(prompt, server):
    write_prompt(prompt, "{{text}}", server, "targets: fallback_rate < 5%")
    poncif_json("run", prompt, "--limit", 3)
    assert poncif_json("show", prompt, status=3)["missing"] == 27


def test_a_draw_that_goes_on_is_still_compared_with_the_samples_before_it(tmp_path, server):
    rows = [{"text": text, "label": "BUG"} for text in CASES]
    prompt = make_project(tmp_path, rows, server, front="labels: BUG, IDEA")
    server.replies = [Reply("", "BUG")]
    poncif_json("run", prompt)
    server.replies = [Reply("", "IDEA")]
    poncif_json("run", prompt, "--fresh", "--budget", "20 calls", status=3)
    assert poncif_json("run", prompt, "--fresh", "--baseline", "v1", status=1)["regressions"]


def test_it_goes_on_while_its_judge_has_not_ended(prompt, server):
    server.replies = [Reply(r"sample \d", '{"reason": "r", "score": 3}'), Numbered()]
    write_prompt(prompt, "{{text}}", server, "judge: Kind")
    poncif_json("run", prompt)
    server.requests.clear()
    for status in (3, 0):
        poncif_json("run", prompt, "--fresh", "--budget", "40 calls", status=status)
    assert len(server.requests) == 60
    poncif_json("run", prompt, "--fresh")
    assert len(server.requests) == 120


def test_several_models_draw_as_one(prompt, server):
    grid = ("run", prompt, "--model", "openai:a", "--model", "openai:b", "--concurrency", 1)
    poncif_json(*grid)
    server.requests.clear()
    for status in (3, 0):
        poncif_json(*grid, "--fresh", "--budget", "59 calls", status=status)
    assert len(server.requests) == 60
    poncif_json(*grid, "--fresh")
    assert len(server.requests) == 120


def test_one_that_waits_for_its_judge_is_not_compared_with_itself(tmp_path, server):
    rows = [{"text": text, "label": "BUG"} for text in CASES]
    prompt = make_project(tmp_path, rows, server, front="labels: BUG, IDEA\njudge: Kind")
    judge = Reply("BUG|IDEA", '{"reason": "r", "score": 3}')
    server.replies = [judge, Reply("", "BUG")]
    poncif_json("run", prompt)
    server.replies = [judge, Reply("", "IDEA")]
    poncif_json("run", prompt, "--fresh", "--budget", "40 calls", status=3)
    assert poncif_json("run", prompt, "--fresh", "--baseline", "v1", status=1)["regressions"]
