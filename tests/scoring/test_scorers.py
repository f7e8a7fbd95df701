"""A new scorer is one class and one line, and reaches every part of the product."""

import csv
import io
import json

import pytest

from poncif.scoring.grader import SCORERS
from poncif.scoring.score import Score, rate
from poncif.scoring.scorer import Scorer
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Reply
from support.versions import Takes, report_of

TARGET = "targets: [calm >= 90%]"


class Calm(Scorer):
    def metrics(self, fields):
        return [rate("calm", 1, "quality")]

    def score(self, result, replies):
        calm = "!" not in result.text
        return {"calm": Score(float(calm), calm, reason="" if calm else "It shouts.")}


@pytest.fixture(autouse=True)
def registered():
    SCORERS.append(Calm)
    yield
    SCORERS.remove(Calm)


def test_its_metric_is_in_targets_comparisons_history_and_every_export(tmp_path, server):
    takes = Takes(tmp_path, server, 20, TARGET)
    assert takes.run([f"no {n}!" for n in range(20)]).exit_code == 1
    assert takes.run([f"no {n}." for n in range(20)]).exit_code == 0

    first = poncif_json("show", takes.prompt, "v1", status=1)
    assert (first["metrics"]["pass_rate"], first["sizes"]["calm"]) == (0, 20)
    assert first["results"][0]["scores"]["calm"] == {
        "value": 0,
        "passed": False,
        "reason": "It shouts.",
    }
    compared = poncif_json("compare", takes.prompt)
    assert (compared["metrics"]["calm"]["outcome"], len(compared["fixed"])) == ("better", 20)
    history = poncif_json("history", takes.prompt)
    assert (history["best"], history["headline"]) == (2, ["calm"])

    def export(kind):
        return poncif("export", takes.prompt, "v1", "-f", kind).stdout

    assert json.loads(export("jsonl").splitlines()[0])["passed"] is False
    assert next(csv.DictReader(io.StringIO(export("csv"))))["scores.calm.reason"] == "It shouts."
    for text in (*map(export, ("md", "html", "junit")), poncif("show", takes.prompt, "v1").stdout):
        assert "calm" in text and "It shouts." in text


def test_it_can_be_a_goal_of_improve(tmp_path, server):
    prompt = make_project(tmp_path, [f"case {n}" for n in range(80)], server, front=TARGET)
    server.replies = [
        Reply("<answer>", '{"reason": "It does the task.", "pass": true}'),
        Reply("<prompt>", "<prompt>\nSpeak softly: {{text}}\n</prompt>"),
        Reply("^case", "Right away!"),
    ]
    done = poncif_json("improve", prompt)
    assert (done["start"], done["best"], done["held_out"]["calm"]["b"]) == (1, 2, 1)


def test_the_table_gives_any_metric_for_some_of_its_rows():
    table = report_of(["a!", "b", "c", "d!"]).table
    assert table.where(lambda result: result.case.id != "1").metric("calm").value == 2 / 3
