import json
import re

import pytest

from support.cli import make_project, poncif, poncif_json
from support.scripted import CUE, ROAST, WRITER, case_number, subjects, words

TARGET = "targets:\n  - cliche_share < 20%"
TEMPLATES = {
    "You have the {0} of someone who {1}.": "of someone who",
    "T'as la {0} de quelqu'un qui {1}.": "de quelqu'un qui",
    "It's not just {0}, it's {1}.": "not just",
    "{0}: because {1} matters.": "because",
    "Imagine {0} {1}": "imagine",
    "{0} {1}, and that is the whole point!": "the whole point",
    "Das ist kein {0}, sondern ein {1}.": "sondern",
}


def repeating(templates, every=1):
    """Uses the first template whose telltale words the prompt does not ban."""

    def model(text):
        number = case_number(text)
        bans = "".join(re.findall(r"^- .*", text, re.MULTILINE)).lower().replace("’", "'")
        free = [template for template in templates if TEMPLATES[template] not in bans]
        if free and number % every == 0:
            return free[0].format(words(("a", number), 1), words(("b", number), 3))
        return words(("c", number))

    return model


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize(("count", "every"), [(20, 1), (60, 2)])
def test_a_template_is_banned_despite_a_nonsense_writer(
    tmp_path, server, improve, template, count, every
):
    server.model = repeating([template], every)
    prompt = make_project(tmp_path, subjects(count), server, body=ROAST + CUE, front=TARGET)
    result = improve(prompt, "--rounds", 3, "--apply")
    assert (result["stopped"], result["status"]) == ("targets_met", 0)
    assert (result["start"], result["best"]) == (1, 2)
    assert poncif_json("show", prompt)["metrics"]["cliche_share"] < 0.2


def test_a_ban_that_breeds_another_cliche_is_tried_again_with_both(tmp_path, server, improve):
    server.model = repeating(list(TEMPLATES)[:2])
    prompt = make_project(tmp_path, subjects(24), server, body=ROAST + CUE, front=TARGET)
    result = improve(prompt, "--rounds", 3)
    assert [past["outcome"] for past in result["rounds"]] == ["failed", "dropped", "kept"]
    assert result["stopped"] == "targets_met"


@pytest.mark.parametrize("copies", [True, False])
def test_the_copied_example_goes_first_and_the_ban_follows(tmp_path, server, improve, copies):
    example = "For example: You have the hair of someone who lost a bet."
    stubborn = repeating(list(TEMPLATES)[:1])
    server.model = lambda text: words(text) if copies and example not in text else stubborn(text)
    body = f"{ROAST}\n{example}{CUE}"
    result = improve(make_project(tmp_path, subjects(24), server, body=body, front=TARGET))
    assert result["stopped"] == "targets_met"
    assert example not in result["source"]
    assert ("BANNED" in result["source"]) != copies


def test_a_flagged_pattern_is_banned_in_a_json_field(tmp_path, server, improve):
    plain = repeating(list(TEMPLATES)[:1], 2)
    server.model = lambda text: json.dumps({"line": plain(text), "score": case_number(text) % 9})
    body = f'{ROAST} Answer in JSON: {{"line": "…", "score": 0}}{CUE}'
    front = "targets:\n  - flagged_share < 5%"
    prompt = make_project(tmp_path, subjects(24), server, body=body, front=front)
    prompt.with_suffix(".cliches").write_text("the … of someone who\n")
    assert improve(prompt)["stopped"] == "targets_met"


def test_the_file_changes_only_with_apply_which_then_costs_nothing(tmp_path, server, improve):
    server.model = repeating(list(TEMPLATES)[:1])
    prompt = make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=TARGET)
    before = prompt.read_text().replace("\n", "\r\n").encode()
    prompt.write_bytes(before)

    shown = poncif("improve", prompt, *WRITER)
    assert prompt.read_bytes() == before
    for words_shown in ("v2 beats your prompt (v1)", "Every target is met", "+BANNED", "unchecked"):
        assert words_shown in shown.stdout
    assert shown.stderr.startswith("Estimate: ")
    assert "Round 2: Ban" in shown.stderr

    result = improve(prompt, "--apply")
    assert (result["calls"], result["applied"]) == (0, True)
    assert prompt.read_bytes() == result["source"].replace("\n", "\r\n").encode() != before


def test_apply_spares_a_file_that_was_edited_meanwhile(tmp_path, server):
    prompt = make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=TARGET)
    edited, model = prompt.read_text() + "Be kind.\n", repeating(list(TEMPLATES)[:1])
    server.model = lambda text: (prompt.write_text(edited), model(text))[1]
    done = poncif("improve", prompt, *WRITER, "--apply")
    assert done.exit_code == 2
    assert "edited during the loop" in done.stderr
    assert prompt.read_text() == edited


def test_met_targets_need_no_round(tmp_path, server, improve):
    server.model = words
    result = improve(make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=TARGET))
    assert [result[key] for key in ("start", "best", "stopped", "calls")] == [
        1,
        1,
        "targets_met",
        20,
    ]
