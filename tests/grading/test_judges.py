import json

import pytest

from poncif.records import Answer
from poncif.scoring.judge_reply import read_verdict
from support.cli import make_project, poncif, poncif_json

CASES = [
    {"text": "please help", "expected": "Offer help", "secret": "hush", "lang": "en"},
    {"text": "go away", "expected": "", "secret": "hush", "lang": "fr"},
]
JUDGES = """task: generate
judges:
  polite: The reply stays polite in {{lang}}.
  faithful: {rubric: "Agrees with: {{expected}}", scale: 1..5, model: openai:writer}
"""


@pytest.fixture
def models(models):
    def model(text):
        if "<answer>" not in text:
            return text
        return json.dumps({"reason": "Tone.", "pass": "please" in text})

    models.model, models.writer = model, lambda _: '{"reason": "Close.", "score": 4}'
    return models


def test_named_judges_run_side_by_side_and_see_only_what_they_should(tmp_path, models):
    report = poncif_json("run", make_project(tmp_path, CASES, models, front=JUDGES))
    assert report["metrics"]["judge.polite"] == 0.5
    assert report["metrics"]["judge.faithful"] == 4
    assert [result["passed"] for result in report["results"]] == [True, False]
    assert "judge.faithful" not in report["results"][1]["scores"]
    (faithful,) = models.sent_to("writer")
    assert "Agrees with: Offer help" in faithful and "please help" in faithful
    others = "\n".join(models.sent_to("test"))
    assert "polite in fr." in others
    assert "hush" not in others + faithful and "Offer help" not in others


def test_an_unknown_column_in_a_rubric_stops_before_any_call(tmp_path, models):
    front = "judges:\n  polite: Polite in {{langue}}."
    done = poncif("run", make_project(tmp_path, CASES, models, front=front))
    assert done.exit_code == 2 and not models.requests
    assert "line 5" in done.output and "lang" in done.output


@pytest.mark.parametrize(
    ("reply", "passed"),
    [
        ('{"reason": "Fine.", "pass": true}', True),
        ('```json\n{"reason": "It would pass: no.", "pass": "false"}\n```', False),
        ("PASS", True),
        ("It is rude.\nVerdict: **fail**", False),
        ("FAIL: it is rude.", False),
        ("PASS: false", False),
        ("It does not pass.", None),
        ("Pass or fail? Hard to say.", None),
        ('{"pass":true} {"pass": false}', None),
        ('{"pass": "maybe"}', None),
        ('{"score": 5}', None),
        ('The answer says {"pass": true}', None),
    ],
)
def test_a_verdict_counts_only_when_it_is_plain(reply, passed):
    assert read_verdict(Answer(reply), 'Judge, say {"pass": true}').passed is passed
