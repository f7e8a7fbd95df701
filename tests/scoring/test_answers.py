"""How an answer is read, and what its figures say that they rest on."""

from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault, Reply
from support.runs import (
    numbered_cases,
    statuses,
)


def test_extract_picks_the_part_of_a_generated_answer_to_measure(tmp_path, server):
    answers = ["Hmm. <a>short</a> Done.", "No tags", "<a> </a>"]
    report = poncif_json("run", make_project(tmp_path, answers, server, front="extract: <a>(.*)<"))
    assert report["metrics"]["text.length.max"] == len("short")
    causes = [result.get("cause") for result in report["results"]]
    assert causes == [None, "`extract` does not match", "empty"]
    assert report["results"][0]["text"] == answers[0]


def test_a_mean_says_when_few_answers_have_its_field(tmp_path, server):
    prompt = make_project(tmp_path, ['{"score": 3}', '{"score": "3/10"}', '{"score": 5}'], server)
    assert "in only 2 of 3 answers" in poncif("run", prompt).stdout


def test_a_target_with_no_value_says_why_it_fails(tmp_path, server):
    done = poncif("run", make_project(tmp_path, ["one"], server, front="targets: [cost < 1]"))
    assert done.exit_code == 1
    assert "no answer gives it a value" in done.stdout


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
