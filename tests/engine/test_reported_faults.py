"""Faults that users reported in other tools for evaluating prompts: one test for each."""

from PIL import Image

from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault, Reply
from support.runs import (
    Numbered,
    numbered_cases,
    sent,
    started,
    statuses,
    texts,
    totals,
    wait_until,
)


def test_nested_braces_in_the_prompt_are_sent_unchanged(tmp_path, server):
    poncif_json("run", make_project(tmp_path, ["x"], server, body='{{text}} {"a": {"b": 1}}'))
    assert sent(server) == ['x {"a": {"b": 1}}']


def test_a_line_of_dashes_in_the_body_is_part_of_one_prompt(tmp_path, server):
    poncif_json("run", make_project(tmp_path, ["x"], server, body="Above\n---\n{{text}}\n---\nEnd"))
    assert sent(server) == ["Above\n---\nx\n---\nEnd"]


def test_template_syntax_in_a_case_is_sent_as_typed_and_no_label_leaks(tmp_path, server):
    typed = ["{{label}}", "{% raw %}", "{# x #}"]
    rows = [{"text": text, "label": "SECRET"} for text in typed]
    poncif_json("run", make_project(tmp_path, rows, server, front="labels: SECRET, OTHER"))
    assert sorted(sent(server)) == sorted(typed)
    assert "SECRET" not in str(server.requests)


def test_a_misspelt_placeholder_is_named_before_any_call(tmp_path, server):
    done = poncif("run", make_project(tmp_path, ["x"], server, body="{{txet}}"))
    assert (done.exit_code, server.requests) == (2, [])
    assert "txet" in done.stderr
    assert "Did you mean 'text'" in done.stderr


def test_a_byte_order_mark_leaves_the_first_column_its_name(tmp_path, server):
    prompt = make_project(tmp_path, ["x"], server)
    (tmp_path / "cases" / "demo.csv").write_text("text,id\ncafé,k\n", encoding="utf-8-sig")
    assert texts(poncif_json("run", prompt)) == ["café"]


def test_json_is_found_in_chatter(tmp_path, server):
    server.replies = [Reply("", 'Sure! {"a": "x } y", "n": 3} Hope it helps')]
    [result] = poncif_json("run", make_project(tmp_path, ["x"], server))["results"]
    assert result["fields"] == {"a": "x } y", "n": 3}


def test_a_label_that_contains_another_is_read_whole(tmp_path, server):
    rows = [{"text": "non urgent", "label": "non urgent"}, {"text": "urgent", "label": "urgent"}]
    report = poncif_json("run", make_project(tmp_path, rows, server))
    assert [result["label"] for result in report["results"]] == ["non urgent", "urgent"]


def test_the_final_answer_wins_over_a_first_thought(tmp_path, server):
    rows = [{"text": "BUG at first sight. Final answer: FEATURE", "label": "FEATURE"}]
    prompt = make_project(tmp_path, rows, server, front="labels: BUG, FEATURE")
    assert poncif_json("run", prompt)["results"][0]["label"] == "FEATURE"


def test_empty_refused_wrong_and_failed_are_four_outcomes(tmp_path, server):
    server.faults = [Fault(kind, match=kind) for kind in ("empty", "refusal", "500")]
    rows = [{"text": text, "label": "BUG"} for text in ("empty", "refusal", "IDEA", "500")]
    prompt = make_project(tmp_path, rows, server, front="labels: BUG, IDEA")
    report = poncif_json("run", prompt, status=3)
    assert statuses(report) == ["unparsed", "refused", "ok", "error"]
    assert [result["correct"] for result in report["results"]] == [False, False, False, None]
    screen = poncif("show", prompt).stdout
    for outcome in ("1 unparsed: empty", "1 refused", "expected BUG", "1 error: HTTP 500"):
        assert outcome in screen


def test_averages_say_that_they_rest_on_27_of_30(tmp_path, server):
    server.faults = [Fault("500", match="5$")]
    prompt = make_project(tmp_path, numbered_cases(30), server)
    done = poncif("run", prompt)
    assert done.exit_code == 3
    assert "27 of 30" in done.stdout
    metrics = poncif_json("show", prompt, status=3)["metrics"]
    assert (metrics["error_rate"], metrics["text.length.mean"]) == (0.1, len("case 0000"))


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
