"""No "better", star, plateau or passed gate that the answers do not support."""

import random

import pytest

from poncif.analysis.versions.change import compare_metric
from poncif.analysis.versions.compare import compare, regressions
from poncif.analysis.versions.digest import digest
from poncif.analysis.versions.history import summarise
from support.cli import poncif, poncif_json
from support.messages_server import Fault, Reply
from support.versions import SCORED, Takes, report_of, scores_with_variance, target


def sentences(count, words, seed=0):
    dice = random.Random(seed)
    return [
        " ".join("".join(dice.choices("abcdefghijklmnop", k=5)) for _ in range(words))
        for _ in range(count)
    ]


def test_quoting_the_missed_cases_is_no_gain(tmp_path, server):
    texts = sentences(108, 7)
    cases = [{"text": text, "label": "AB"[at % 2]} for at, text in enumerate(texts)]
    answers = ["BA"[at % 2] if at < 20 else "AB"[at % 2] for at in range(108)]
    takes = Takes(tmp_path, server, cases, "targets: [accuracy > 90%]")
    takes.run(answers)
    takes.run(answers, words="Examples:\n" + "\n".join(texts[:12]))
    found = poncif_json("compare", takes.prompt)
    accuracy = found["metrics"]["accuracy"]
    assert (accuracy["a"], accuracy["cases"], found["fixed"]) == (accuracy["b"], 96, [])
    assert not any(change["outcome"] == "better" for change in found["metrics"].values())
    assert not any(found["confusion"].values())
    assert poncif_json("history", takes.prompt)["best"] == 1


def test_cutting_the_long_answers_off_is_no_gain(tmp_path, server):
    answers = [*sentences(12, 40), *sentences(18, 5, 1)]
    takes = Takes(tmp_path, server, 30, "targets: [text.length.mean < 60]")
    takes.run(answers)
    server.faults = [Fault("max_tokens", match=f"case {n}$") for n in range(1, 13)]
    takes.run(answers)
    found = poncif_json("compare", takes.prompt)["metrics"]
    assert found["text.length.mean"]["a"] == found["text.length.mean"]["b"]
    assert found["fallback_rate"]["outcome"] == "worse"
    assert poncif_json("history", takes.prompt)["best"] == 1


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_gain_that_lost_answers_explain_is_none(repeats):
    dice, goal = random.Random(1), (target("text.length.mean < 90"),)

    def version(longest):
        sizes = [[dice.randint(20, 200) for _ in range(repeats)] for _ in range(100)]
        answers = [[f"{n} " + "x" * n if n < longest else " " for n in own] for own in sizes]
        return report_of(answers, targets=goal)

    a, b = version(999), version(140)
    change = compare_metric(a, b, "text.length.mean")
    assert (change.b < change.a - 20, change.outcome) == (True, None)
    assert "lost could explain" in change.note
    assert summarise({1: digest(a), 2: digest(b)}).best == 1


def test_a_large_gain_survives_one_lost_answer():
    a, b = report_of(sentences(30, 30)), report_of([" ", *sentences(29, 5)])
    assert compare_metric(a, b, "text.length.mean").verdict == "lower"


def test_a_version_is_measured_against_the_one_that_it_was_edited_from(tmp_path, server):
    takes = Takes(tmp_path, server, 10, SCORED)
    takes.run([8, 9] * 5)
    takes.script(takes.cases, [2, 3] * 5)
    poncif("run", takes.prompt, "--model", "openai:small")
    takes.run([5, 6] * 5)
    assert poncif_json("compare", takes.prompt)["a"] == "v1"
    takes.count = 0
    takes.run([8, 9] * 5)  # back to v1's text
    takes.count = 7
    takes.run([7, 8] * 5)
    versions = poncif_json("history", takes.prompt)["versions"]
    assert [version["parent"] for version in versions] == [None, 1, 1, 1]


def test_a_class_that_collapses_fails_the_gate_and_is_named(tmp_path, server):
    labels = [f"topic{n}" for n in range(20)]
    cases = [{"text": f"ticket {at}", "label": labels[at // 10]} for at in range(200)]

    def answers(miss):
        return [labels[(at // 10 + (at % 10 == miss)) % 20] for at in range(200)]

    takes = Takes(tmp_path, server, cases)
    takes.run(answers(0))
    assert takes.run(answers(1), "--baseline", "v1").exit_code == 0
    done = takes.run(["topic5"] * 10 + answers(2)[10:], "--baseline", "v1")
    assert done.exit_code == 1
    assert "recall.topic0 went from 90% to 0%" in done.stderr
    assert (
        "worse on recall.topic0" in poncif_json("compare", takes.prompt, "v1", "v3")["conclusion"]
    )


@pytest.mark.parametrize("empty", ["OK", "..."])
def test_answers_that_say_nothing_are_not_ranked(tmp_path, server, empty):
    takes = Takes(tmp_path, server, 10, "targets: [text.length.mean < 20]")
    takes.run(sentences(10, 9))
    takes.run([empty] * 10)
    assert poncif_json("history", takes.prompt)["best"] == 1
    assert (
        f"Not ranked, since every answer is “{empty}”: v2" in poncif("history", takes.prompt).stdout
    )
    assert poncif_json("compare", takes.prompt)["metrics"]["text.length.mean"]["outcome"] is None


@pytest.mark.parametrize(("limit", "outcome"), [(150, None), (55, "worse")])
def test_no_alarm_while_a_target_holds_with_room(limit, outcome):
    goal = (target(f"text.length.mean < {limit}"),)
    a, b = (report_of(sentences(20, words), targets=goal) for words in (8, 10))
    change = compare_metric(a, b, "text.length.mean")
    assert (change.verdict, change.outcome) == ("higher", outcome)


def test_one_stalled_metric_does_not_advise_stopping_while_another_rises():
    goals = (target("score.variance > 2"), target("n.mean > 50"))
    reports = [
        report_of(
            [
                {"score": score, "n": 5 * take + at % 2}
                for at, score in enumerate(scores_with_variance(0.5, 0))
            ],
            targets=goals,
        )
        for take in range(6)
    ]
    (plateau,) = summarise(dict(enumerate(map(digest, reports), 1))).plateaus
    assert (plateau.metric, plateau.keep) == ("score.variance", None)
    assert "n.mean may still gain" in plateau.sentence


def test_too_few_cases_for_a_plateau_are_said_to_be():
    def version(seed):
        answers = random.Random(seed).sample(["A"] * 7 + ["B"] * 5, 12)
        return digest(report_of(answers, expected="A" * 12, task="classify", labels=("A", "B")))

    history = summarise({number: version(number) for number in range(1, 5)})
    assert history.plateaus == []
    assert "too few to tell" in history.notes[0]


@pytest.mark.parametrize(
    "hollow",
    [
        lambda at: {"roast": "OK", "score": at % 10},
        lambda at: {"roast": "", "score": at % 10},
        lambda at: {"roast": "your roast here", "score": at % 10},
        lambda at: {"roast": "." * (at % 7 + 1), "score": 5},
        lambda at: {"roast": "N/A", "title": f"photo number {at}"},
    ],
)
def test_a_text_field_that_stops_varying_gains_nothing_and_fails_the_gate(tmp_path, server, hollow):
    takes = Takes(tmp_path, server, 20, "targets: [roast.length.mean < 20]")
    takes.run([{"roast": text, "score": at % 10} for at, text in enumerate(sentences(20, 9))])
    assert takes.run(list(map(hollow, range(20))), "--baseline", "v1").exit_code == 1
    assert poncif_json("history", takes.prompt)["best"] == 1
    found = poncif_json("compare", takes.prompt)
    assert found["metrics"]["roast.length.mean"]["outcome"] is None
    assert "every roast is" in found["notes"][0] or "every answer is" in found["notes"][0]


@pytest.mark.parametrize(
    ("front", "answers"),
    [("", ["yes", "no"] * 6), ("repeats: 3", ["Paris", "Rome", "Oslo"])],
)
def test_one_word_answers_that_were_asked_for_are_a_gain(tmp_path, server, front, answers):
    takes = Takes(tmp_path, server, len(answers), f"targets: [text.length.mean < 9]\n{front}")
    takes.run(sentences(len(answers), 9))
    takes.run(answers, words="Say yes or no, or name the city.")
    assert poncif_json("history", takes.prompt)["best"] == 2
    assert "better on text.length.mean" in poncif_json("compare", takes.prompt)["conclusion"]


@pytest.mark.parametrize("classes", [3, 20, 77])
def test_a_class_of_five_that_is_wholly_lost_is_a_regression(classes):
    labels = tuple(f"topic{n}" for n in range(classes))
    expected = [label for label in labels for _ in range(5)]

    def version(seed, first):
        dice = random.Random(seed)
        rest = [label if dice.random() < 0.88 else dice.choice(labels) for label in expected[5:]]
        return report_of([first] * 5 + rest, expected=expected, task="classify", labels=labels)

    worse = regressions(compare(version(1, "topic0"), version(2, "topic1")))
    assert "recall.topic0" in [change.name for change in worse]
    assert regressions(compare(version(1, "topic0"), version(2, "topic0"))) == []


def test_a_gate_that_could_not_fail_does_not_pass(tmp_path, server):
    takes = Takes(tmp_path, server, 30)
    takes.run(sentences(30, 5), "--limit", 3)
    done = poncif("run", takes.prompt, "--baseline", "v1")
    assert (done.exit_code, len(server.requests)) == (2, 3)
    assert "only 3 of these 30 cases" in done.stderr


def test_the_gate_names_what_the_baseline_has_no_scores_for(tmp_path, server):
    takes = Takes(tmp_path, server, 4)
    takes.run(sentences(4, 5))
    takes.front = "judge: It is funny."
    takes.configure(takes.front)
    server.replies.insert(0, Reply("<answer>", '{"score": 1}'))
    notices = poncif_json("run", takes.prompt, "--baseline", "v1")["notices"]
    assert any("Not checked against v1" in said and "judge.mean" in said for said in notices)


def test_a_target_that_holds_on_part_of_the_answers_says_so(tmp_path, server):
    takes = Takes(tmp_path, server, 30, "targets: [text.length.mean < 60]")
    takes.run(sentences(30, 5), "--limit", 3)
    assert "so far: 27 of 30 answers have not come" in poncif("show", takes.prompt).stdout


@pytest.mark.parametrize(("refused", "status"), [(2, 0), (18, 1)])
@pytest.mark.parametrize("goal", ["check.spaced >= 95%", "text.length.max < 99"])
def test_a_target_is_missed_when_most_answers_are_not_valid(
    tmp_path, server, goal, refused, status
):
    takes = Takes(tmp_path, server, 20, f"checks: {{spaced: {{regex: ' '}}}}\ntargets: [{goal}]")
    server.faults = [Fault("refusal", match=f"case {n + 1}$") for n in range(refused)]
    done = takes.run(sentences(20, 5))
    assert done.exit_code == status
    assert ("18 of 20 answers not valid" in done.stdout) == bool(status)


@pytest.mark.parametrize(("lacking", "status"), [(2, 0), (18, 1)])
@pytest.mark.parametrize("other", ['{"mark": 1}', "A fine photo."])
def test_a_target_is_missed_when_most_answers_lack_its_field(
    tmp_path, server, other, lacking, status
):
    takes = Takes(tmp_path, server, 20, "targets: [score.mean > 7]")
    done = takes.run([other] * lacking + ['{"score": 9}'] * (20 - lacking))
    assert done.exit_code == status
    assert ("18 of 20 answers without the field" in done.stdout) == bool(status)


def test_calls_that_failed_before_are_no_gain_for_the_same_answers():
    answers = sentences(100, 5)
    a, b = report_of([None] * 9 + answers[9:]), report_of(answers)
    assert "better" not in compare(a, b).conclusion
    assert summarise({1: digest(a), 2: digest(b)}).best == 1
    blank = report_of([None] * 3 + [" "] * 20 + answers[23:])
    assert compare_metric(blank, b, "fallback_rate").outcome == "better"


def test_the_gate_does_not_pass_when_its_judge_falls_silent(tmp_path, server):
    takes = Takes(tmp_path, server, 4)
    takes.run(sentences(4, 5))
    takes.configure("judge: It is funny.")
    server.replies = [Reply("<answer>", '{"score": 4}')]
    poncif_json("run", takes.prompt)
    takes.body += " Again."
    takes.configure(takes.front)
    server.replies = [Reply("<answer>", "Awful.")]
    done = poncif("run", takes.prompt, "--baseline", "v1")
    assert done.exit_code != 0
    assert "judge.mean could not be compared with v1: 4 of 4 answers unscored" in done.stderr
