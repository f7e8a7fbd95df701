"""`poncif compare`, from the shell."""

import random

import pytest

from support.cli import poncif, poncif_json, write_cases
from support.versions import SCORED, Takes

LABELS = ["BUG", "FEATURE", "QUESTION"]
TICKETS = [{"text": f"ticket {n}", "label": LABELS[n % 3]} for n in range(30)]
RIGHT = [ticket["label"] for ticket in TICKETS]


def words(done):
    assert done.exit_code == 0, done.output
    return " ".join(done.stdout.split())


def marks(seed, centre=5, size=30):
    dice = random.Random(seed)
    return [min(10, max(1, round(dice.gauss(centre, 1.5)))) for _ in range(size)]


def test_a_real_shift_is_found_and_chance_is_noise(tmp_path, server):
    takes = Takes(tmp_path, server, 30, SCORED + "targets: [score.mean > 8]")
    for answers in (marks(1), marks(2), marks(3, centre=7)):
        takes.run(answers)
    calls = len(server.requests)

    chance = poncif_json("compare", takes.prompt, "v1", "v2")["metrics"]["score.mean"]
    assert chance["a"] == pytest.approx(sum(marks(1)) / 30)
    assert chance["low"] < 0 < chance["high"]
    assert (chance["verdict"], chance["outcome"]) == ("noise", None)
    assert chance["cases_needed"] > 30

    up = poncif_json("compare", takes.prompt, "v2", "v3")["metrics"]["score.mean"]
    down = poncif_json("compare", takes.prompt, "3", "2")["metrics"]["score.mean"]
    assert (up["verdict"], up["outcome"]) == ("higher", "better")
    assert (down["verdict"], down["outcome"]) == ("lower", "worse")
    assert (down["low"], down["high"]) == pytest.approx((-up["high"], -up["low"]))
    assert len(server.requests) == calls


def test_it_is_deterministic_and_defaults_to_the_last_two(tmp_path, server):
    takes = Takes(tmp_path, server, 10, SCORED)
    takes.run(marks(1, size=10))
    done = poncif("compare", takes.prompt)
    assert done.exit_code == 2
    assert "No version comes before v1" in done.stderr
    takes.run(marks(2, size=10))
    assert poncif_json("compare", takes.prompt) == poncif_json("compare", takes.prompt, "v1", "v2")


def test_the_report_shows_the_diff_the_histogram_and_the_cliches(tmp_path, server):
    takes = Takes(tmp_path, server, 20)
    dice = random.Random(0)
    filler = ["".join(dice.choices("abcdefghijklmnop", k=7)) for _ in range(80)]
    takes.prompt.with_suffix(".cliches").write_text("the face of a\nstraight out of\n")
    takes.run([f"{filler[n]} the face of a {filler[20 + n]}" for n in range(20)], words="Be kind.")
    takes.run([f"{filler[40 + n]} straight out of {filler[n]}" for n in range(20)], words="Be odd.")

    shown = words(poncif("compare", takes.prompt))
    assert "paired on 20 cases" in shown
    assert "Be [-kind-]{+odd+}." in shown
    assert "only v1" in shown
    found = poncif_json("compare", takes.prompt)["cliches"]
    assert {(c["a"], c["b"], c["state"]) for c in found if "face" in c["pattern"]} == {
        (20, 0, "gone")
    }
    assert {(c["a"], c["b"], c["state"]) for c in found if "out of" in c["pattern"]} == {
        (0, 20, "new")
    }


def test_a_classifier_shows_cases_fixed_and_broken_and_the_matrix(tmp_path, server):
    takes = Takes(tmp_path, server, TICKETS)
    takes.run([label.replace("FEATURE", "QUESTION") for label in RIGHT])
    takes.run(["QUESTION", *RIGHT[1:]])

    found = poncif_json("compare", takes.prompt, "--answers")
    assert found["broken"] == ["1"]
    assert found["fixed"] == [str(n + 1) for n in range(1, 30, 3)]
    assert found["confusion"]["FEATURE"] == {"FEATURE": 10, "QUESTION": -10}
    assert found["metrics"]["accuracy"]["outcome"] == "better"
    assert [side[0]["text"] for side in map(found["answers"][0].get, "ab")] == ["BUG", "QUESTION"]
    assert "Cases: 10 fixed, 1 broken" in words(poncif("compare", takes.prompt))
    assert "1 ✗ broken ticket 0 ✓ BUG ✗ QUESTION" in words(
        poncif("compare", takes.prompt, "--answers")
    )


def test_only_the_cases_that_both_answered_count(tmp_path, server):
    takes = Takes(tmp_path, server, 10, SCORED)
    takes.run([2, 3, 2, 3] + [9] * 6)
    takes.run([2, 3, 2, 3] + [9] * 6, "--limit", 4)
    found = poncif_json("compare", takes.prompt)
    assert found["shared"] == 4
    assert [found["metrics"]["score.mean"][side] for side in "ab"] == [2.5, 2.5]


def test_no_shared_case_is_a_sentence(tmp_path, server):
    takes = Takes(tmp_path, server, 3, SCORED)
    takes.run([1, 2, 3])
    takes.cases = ["other 1", "other 2"]
    write_cases(tmp_path / "cases" / "demo.csv", takes.cases)
    takes.run([4, 5])
    assert "no case in common" in words(poncif("compare", takes.prompt))
    assert poncif_json("compare", takes.prompt)["metrics"] == {}


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        ([4], [9], "Only one case is shared"),
        ([5] * 4, [5] * 4, "Every answer of both versions has the same score."),
        ([{"n": 1}, {"n": 2}], [{"n": 1, "tier": "A"}, {"n": 3, "tier": "B"}], "Only v2 has tier"),
        ([{"n": 1}, {"n": 2}], [{"n": "one"}, {"n": "two"}], "Only v1 has"),
        ([1, 2, 3], [" ", " ", " "], "Only v1 has cliche_share, flagged_share, any_cliche_share"),
    ],
)
def test_degenerate_comparisons_are_sentences(tmp_path, server, first, second, sentence):
    takes = Takes(tmp_path, server, len(first))
    takes.run(first)
    takes.run(second)
    shown = words(poncif("compare", takes.prompt, "--all"))
    assert sentence in shown
    assert "nan" not in shown.lower()
    assert any(sentence in note for note in poncif_json("compare", takes.prompt)["notes"])
    assert "nan" not in words(poncif("history", takes.prompt)).lower().replace("variance", "")


def test_answers_and_prompts_stay_text(tmp_path, server):
    takes = Takes(tmp_path, server, 2)
    takes.run(["[bold]a[/]", "\x1b]0;title\x07b"], words="[red]one[/]")
    takes.run(["[/]", "c"], words="\x1b[2Jtwo")
    shown = words(poncif("compare", takes.prompt, "--answers"))
    assert "[bold]a[/]" in shown
    assert "\x1b" not in shown


def test_a_second_cases_file(tmp_path, server):
    takes = Takes(tmp_path, server, 20, SCORED)
    takes.run([5, 6] * 10)
    real, cases = tmp_path / "real.csv", [f"user {n}" for n in range(24)]
    write_cases(real, cases)
    done = poncif("compare", takes.prompt, "--against", real)
    assert done.exit_code == 2
    assert "Run it first: poncif run" in done.stderr

    takes.script(cases, [1, 10, 3, 8] * 6)
    assert poncif("run", takes.prompt, "--cases", real).exit_code == 0
    found = poncif_json("compare", takes.prompt, "--against", real)
    assert found["paired"] is False
    assert found["metrics"]["score.variance"]["verdict"] == "higher"
    assert found["metrics"]["score.mean"]["verdict"] == "noise"
    assert "tokens.in" not in found["metrics"]
    shown = words(poncif("compare", takes.prompt, "--against", real))
    assert "demo.csv (20 cases) → real.csv (24 cases)" in shown


def test_an_unknown_version_is_an_error(tmp_path, server):
    takes = Takes(tmp_path, server, 2)
    takes.run(["a", "b"])
    done = poncif("compare", takes.prompt, "v1", "v9")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "There is no version 'v9'" in done.stderr


def test_a_comparison_of_classifiers_always_lists_accuracy(tmp_path, server):
    takes = Takes(tmp_path, server, [{"text": f"case {n}", "label": n} for n in "xyz"])
    for _ in range(2):
        takes.run(list("xyz"))
    assert "\naccuracy " in poncif("compare", takes.prompt).stdout
