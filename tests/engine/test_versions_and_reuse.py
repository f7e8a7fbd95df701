"""Which runs make a version, and which answers are reused."""

import pytest
from PIL import Image

from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.messages_server import Fault, MessagesServer, Reply
from support.runs import (
    Numbered,
    by_id,
    numbered_cases,
    sent,
    started,
    stored,
    texts,
    totals,
    wait_until,
)

CASES = ["red", "green", "blue"]


@pytest.fixture
def prompt(tmp_path, server):
    server.replies = [Numbered()]
    return make_project(tmp_path, CASES, server)


@pytest.fixture
def cases(tmp_path):
    return tmp_path / "cases" / "demo.csv"


def test_run_and_show_print_the_same_document(tmp_path, server):
    front = "fields:\n  score: number 1..3\ntargets:\n  - score.variance > 2"
    prompt = make_project(tmp_path, ['{"score": 1}', '{"score": 3}'], server, front=front)
    report = poncif_json("run", prompt, status=1)
    assert (report["prompt"], report["version"], report["model"]) == ("demo", 1, "openai:test")
    assert report["targets"] == [{"target": "score.variance > 2", "value": 1.0, "met": False}]
    assert report["histograms"] == {"score": {"1": 1, "2": 0, "3": 1}}
    assert report["results"][0] == {
        "id": "1",
        "sample": 0,
        "status": "ok",
        "text": '{"score": 1}',
        "fields": {"score": 1},
        "label": None,
        "expected": [],
        "correct": None,
        "passed": True,
        "reasoning": "",
        "scores": {},
        "note": "",
        "tags": [],
    }
    assert report.pop("stopped") == "done"
    assert poncif_json("show", prompt, status=1) == report
    assert len(server.requests) == 2


def test_a_classifier_reports_its_confusion(tmp_path, server):
    rows = [{"text": "bug", "label": "BUG"}, {"text": "a bug", "label": "IDEA"}]
    report = poncif_json("run", make_project(tmp_path, rows, server))
    assert report["metrics"]["accuracy"] == 0.5
    assert report["confusion"]["IDEA"]["BUG"] == 1
    wrong = report["results"][1]
    assert (wrong["label"], wrong["expected"], wrong["correct"]) == ("BUG", ["IDEA"], False)


def test_a_second_run_calls_nothing(prompt, server):
    assert poncif_json("run", prompt) == poncif_json("run", prompt)
    assert len(server.requests) == 3


def test_going_back_to_earlier_text_is_that_version_again(prompt, server):
    first = poncif_json("run", prompt)
    write_prompt(prompt, "Colour: {{text}}", server)
    assert poncif_json("run", prompt)["version"] == 2
    write_prompt(prompt, "{{text}}", server)
    assert poncif_json("show", prompt)["version"] == 1
    assert poncif_json("run", prompt) == first
    assert len(server.requests) == 6


@pytest.mark.parametrize("key", ["temperature: 0.3", "max_tokens: 9", "system: Be brief."])
def test_what_the_model_is_sent_makes_a_version(prompt, server, key):
    poncif_json("run", prompt)
    write_prompt(prompt, "{{text}}", server, key)
    assert (poncif_json("run", prompt)["version"], len(server.requests)) == (2, 6)


@pytest.mark.parametrize("key", ["concurrency: 2", "timeout: 9", "targets: cases > 1", "budget: 3"])
def test_other_keys_make_no_version_and_no_call(prompt, server, key):
    poncif_json("run", prompt)
    write_prompt(prompt, "{{text}}", server, key)
    assert (poncif_json("run", prompt)["version"], len(server.requests)) == (1, 3)


def test_a_new_label_scores_old_answers_again(tmp_path, server, cases):
    rows = [{"text": "bug", "label": "IDEA"}, {"text": "idea", "label": "BUG"}]
    prompt = make_project(tmp_path, rows, server, front="labels: BUG, IDEA")
    assert poncif_json("run", prompt)["metrics"]["accuracy"] == 0
    write_cases(cases, [rows[0] | {"label": "BUG"}, rows[1]])
    assert poncif_json("show", prompt)["metrics"]["accuracy"] == 0.5


def test_an_edit_calls_only_the_cases_whose_request_changes(prompt, server):
    poncif_json("run", prompt)
    write_prompt(prompt, "{{text}}{% if text == 'red' %}!{% endif %}", server)
    assert poncif_json("run", prompt)["version"] == 2
    assert sent(server)[3:] == ["red!"]


def test_another_model_is_another_version(prompt):
    own = poncif_json("run", prompt)
    other = poncif_json("run", prompt, "--model", "openai:other")
    assert (other["version"], other["model"]) == (2, "openai:other")
    assert not set(texts(own)) & set(texts(other))
    assert texts(poncif_json("show", prompt)) == texts(other)
    assert texts(poncif_json("show", prompt, "v1")) == texts(own)


def test_two_servers_never_share_answers(prompt):
    poncif_json("run", prompt)
    with MessagesServer(replies=[Reply("", "elsewhere")]) as other:
        assert texts(poncif_json("run", prompt, "--base-url", other.url)) == ["elsewhere"] * 3


def test_show_needs_no_model(tmp_path, server):
    prompt = make_project(tmp_path, CASES)
    assert poncif("run", prompt).exit_code == 2
    poncif_json("run", prompt, "--model", "openai:test", "--base-url", server.url)
    assert texts(poncif_json("show", prompt)) == CASES


def test_fresh_draws_new_samples_and_deletes_none(prompt):
    old, new = poncif_json("run", prompt), poncif_json("run", prompt, "--fresh")
    assert new["version"] == 1
    assert not set(texts(old)) & set(texts(new))
    assert texts(poncif_json("show", prompt)) == texts(new)
    assert len(stored(prompt)) == 6


def test_show_says_what_a_limit_left_out(prompt, server):
    limited = poncif_json("run", prompt, "--limit", 2)
    assert (limited["version"], limited["metrics"]["cases"], limited["missing"]) == (1, 2, 0)
    shown = poncif_json("show", prompt)
    assert (texts(shown), shown["missing"]) == (texts(limited), 1)
    assert "1 of 3 answers are missing" in poncif("show", prompt).stdout
    poncif_json("run", prompt)
    assert sent(server)[2:] == ["blue"]


def test_other_cases_run_on_the_same_version(prompt, server, tmp_path):
    own = poncif_json("run", prompt)
    write_cases(tmp_path / "more.csv", ["pink", "red"])
    other = poncif_json("run", prompt, "--cases", tmp_path / "more.csv")
    assert (other["version"], sent(server)[3:]) == (1, ["pink"])
    assert texts(poncif_json("show", prompt)) == texts(own)
    assert texts(poncif_json("show", prompt, "--cases", tmp_path / "more.csv")) == texts(other)


def test_sorting_and_inserting_rows_moves_no_answer(prompt, cases):
    red, green, blue = texts(poncif_json("run", prompt))
    write_cases(cases, ["blue", "pink", "green", "red"])
    shown = poncif_json("show", prompt)
    assert (by_id(shown), shown["missing"]) == ({"1": blue, "3": green, "4": red}, 1)


def test_identical_rows_are_separate_samples(prompt, cases):
    write_cases(cases, ["same"] * 12)
    first = poncif_json("run", prompt, "--limit", 3)
    whole = poncif_json("run", prompt)
    assert len(set(texts(whole))) == 12
    assert texts(whole)[:3] == texts(first)
    assert texts(poncif_json("show", prompt)) == texts(whole)


def test_identical_rows_keep_their_own_answers(prompt, cases):
    def twins(*ids):
        write_cases(cases, [{"id": name, "text": "same"} for name in ids])

    twins("c", "b")
    only_c = by_id(poncif_json("run", prompt, "--limit", 1))
    assert by_id(poncif_json("show", prompt)) == only_c
    both = by_id(poncif_json("run", prompt))
    twins("a", "b", "c")
    assert by_id(poncif_json("show", prompt)) == both
    twins("b")
    assert by_id(poncif_json("show", prompt)) == {"b": both["b"]}


def test_giving_cases_ids_calls_nothing(prompt, server, cases):
    before = poncif_json("run", prompt)
    write_cases(cases, [{"id": text.upper(), "text": text} for text in CASES])
    assert texts(poncif_json("run", prompt)) == texts(before)
    assert len(server.requests) == 3


def test_a_stopped_run_leaves_a_draft_and_takes_no_number(prompt, server):
    poncif_json("run", prompt)
    write_prompt(prompt, "Draft {{text}}", server)
    server.faults = [Fault("401", match="blue")]
    assert poncif_json("run", prompt, "--concurrency", 1, status=3)["version"] is None
    draft = poncif_json("show", prompt)
    assert (draft["version"], draft["missing"]) == (None, 1)
    server.faults = []
    write_prompt(prompt, "Third {{text}}", server)
    assert poncif_json("run", prompt)["version"] == 2


def test_show_passes_over_a_run_that_stored_nothing(prompt, server):
    poncif_json("run", prompt)
    server.faults = [Fault("404")]
    poncif_json("run", prompt, "--model", "openai:misspelt", status=3)
    assert poncif_json("show", prompt)["version"] == 1


def test_prompts_that_share_a_store_have_their_own_numbers(prompt, server):
    poncif_json("run", prompt)
    other = prompt.with_name("other.md")
    write_prompt(other, "Other {{text}}", server, "cases: ../cases/demo.csv")
    assert poncif_json("run", other)["version"] == 1


def test_a_project_moves_with_its_history(tmp_path, server):
    poncif_json("run", make_project(tmp_path / "old", CASES, server))
    (tmp_path / "old").rename(tmp_path / "new")
    assert texts(poncif_json("show", tmp_path / "new" / "prompts" / "demo.md", "v1")) == CASES


def test_show_explains_what_it_cannot_show(prompt, server, cases):
    def refusal(*arguments):
        done = poncif("show", prompt, *arguments, "--json")
        assert (done.exit_code, done.stdout) == (2, "")
        return done.stderr

    assert "no stored run" in refusal()
    poncif_json("run", prompt)
    assert "The last version is v1" in refusal("v7")
    write_cases(cases, [{"colour": "red"}])
    write_prompt(prompt, "{{colour}}", server)
    assert "text" in refusal("v1")


def test_repeats_over_stored_answers_are_separate_samples(tmp_path, server):
    server.replies = [Numbered()]
    prompt = make_project(tmp_path, ["x"], server)
    poncif_json("run", prompt)
    for _ in range(2):
        report = poncif_json("run", prompt, "--repeats", 3)
        assert sorted(texts(report)) == ["sample 1", "sample 2", "sample 3"]
    assert texts(poncif_json("show", prompt)) == texts(report)


def test_an_image_changed_under_the_same_name_runs_again(tmp_path, server):
    rows = [{"image": f"{name}.png", "text": name} for name in ("one", "two")]
    prompt = make_project(tmp_path, rows, server, body="{{image}} {{text}}")
    for name in ("one", "two"):
        Image.new("RGB", (8, 8), "red").save(tmp_path / "cases" / f"{name}.png")
    poncif_json("run", prompt)
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "cases" / "two.png")
    poncif_json("run", prompt)
    assert [text.strip() for text in sent(server)[2:]] == ["two"]


def test_a_resumed_run_has_the_totals_of_an_uninterrupted_one(tmp_path, server):
    cases = numbered_cases(30)
    whole = poncif_json("run", make_project(tmp_path / "whole", cases, server))
    prompt = make_project(tmp_path / "resumed", cases, server)
    server.faults = [Fault("hang", match="002.")]
    with started("run", prompt):
        wait_until(lambda: len(server.requests) == 30 + 20 + 8)
    server.faults = []
    assert totals(poncif_json("run", prompt)) == totals(whole)
    assert sorted(sent(server)[58:]) == cases[20:]
