"""`poncif cliches`, `poncif flag`, and clichés in a run's report."""

import json

import pytest

from poncif.rewriting.bans import add_ban
from support.cli import make_project, poncif, poncif_json, write_cases
from support.cliche_sets import tuning_texts
from support.messages_server import Reply

HOROSCOPES = tuning_texts("horoscopes-en")
PLAIN = tuning_texts("control-property-en")
STARS = "The stars are … you to …"
STAR_IDS = [str(number) for number, text in enumerate(HOROSCOPES, 1) if "stars" in text]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def horoscope_project(folder, server, body="Write a horoscope.\n{{text}}", answers=HOROSCOPES):
    server.replies = [Reply(f"<{at}>", answer) for at, answer in enumerate(answers)]
    return make_project(folder, [f"<{at}>" for at in range(len(answers))], server, body=body)


def test_cliches_lists_patterns_with_ids(tmp_path):
    write_cases(tmp_path / "log.csv", HOROSCOPES)
    first = poncif_json("cliches", tmp_path / "log.csv")["cliches"][0]
    assert first == {"pattern": STARS, "kind": "template", "ids": STAR_IDS}


def test_cliches_reads_a_nested_field(tmp_path):
    rows = [{"id": f"r{at}", "out": {"line": text}} for at, text in enumerate(HOROSCOPES, 1)]
    log = write_jsonl(tmp_path / "log.jsonl", rows)
    found = poncif_json("cliches", log, "--field", "out.line")["cliches"]
    assert found[0]["ids"] == [f"r{number}" for number in STAR_IDS]
    missed = poncif("cliches", log, "--field", "out.lime")
    assert missed.exit_code == 2
    assert "out.line" in missed.output


def test_cliches_shows_counts_and_a_harmless_example(tmp_path):
    rows = [{"text": f"{text} [/] \x1b]0;owned\x07[bold]"} for text in HOROSCOPES[:1]]
    log = write_jsonl(tmp_path / "log.jsonl", rows + [{"text": text} for text in HOROSCOPES[1:]])
    shown = poncif("cliches", log).output
    assert "3 clichés in 30 texts" in shown
    assert f"6  20%  {STARS}" in shown
    assert f"1: {HOROSCOPES[0]} [/] [bold]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(("texts", "said"), [(PLAIN, "30 texts."), (["", ""], "0 texts. Few")])
def test_cliches_says_when_there_is_none(tmp_path, texts, said):
    log = write_jsonl(tmp_path / "log.jsonl", [{"text": text} for text in texts])
    assert f"No cliché in {said}" in poncif("cliches", log).output
    assert poncif_json("cliches", log)["cliches"] == []


def test_flag_dismiss_and_remove_keep_the_rest_of_the_file(tmp_path):
    prompt = make_project(tmp_path, ["a"])
    file = prompt.with_suffix(".cliches")
    file.write_text("# mine\nfull moon\n", encoding="utf-8")
    assert "Flagged" in poncif("flag", prompt, "not just ..., it's").output
    assert "Already flagged" in poncif("flag", prompt, "Not just [X], it’s").output
    poncif("flag", prompt, "full moon", "--dismiss")
    assert file.read_text(encoding="utf-8") == "# mine\n! full moon\nnot just ..., it's\n"
    poncif("flag", prompt, "not just …, it's", "--remove")
    assert file.read_text(encoding="utf-8") == "# mine\n! full moon\n"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["demo.md", "…"], "no word"),
        (["demo.md", "moon", "--remove"], "not in this file"),
        (["demo.md", "moon", "--remove", "--dismiss"], "not both"),
        (["other.md", "moon"], "no such prompt"),
    ],
)
def test_flag_refuses_bad_input_and_writes_nothing(tmp_path, arguments, said):
    folder = make_project(tmp_path, ["a"]).parent
    done = poncif("flag", folder / arguments[0], *arguments[1:])
    assert done.exit_code == 2
    assert said in done.output
    assert not list(folder.glob("*.cliches"))


def test_a_flag_is_counted_in_stored_answers(tmp_path, server):
    prompt = horoscope_project(tmp_path, server)
    poncif_json("run", prompt)
    assert "matches 5 of the 30 valid answers of v1" in poncif("flag", prompt, "full moon").output
    assert poncif_json("flag", prompt, STARS)["ids"] == STAR_IDS
    report = poncif_json("show", prompt)
    flagged = {
        found["pattern"]: len(found["ids"]) for found in report["cliches"] if found["flagged"]
    }
    assert flagged == {STARS: 6, "full moon": 5}
    assert len(report["cliches"]) == 4
    assert report["metrics"]["flagged_share"] == pytest.approx(11 / 30)


def test_a_dismissed_cliche_leaves_the_report(tmp_path, server):
    prompt = horoscope_project(tmp_path, server)
    before = poncif_json("run", prompt)["cliches"]
    poncif("flag", prompt, STARS, "--dismiss")
    assert poncif_json("show", prompt)["cliches"] == before[1:]


def test_the_report_names_the_example_then_the_leaking_ban(tmp_path, server):
    example = 'Example: "The stars are urging you to nap."\n'
    prompt = horoscope_project(tmp_path, server, f"Write a horoscope.\n{example}{{{{text}}}}")
    found = poncif_json("run", prompt)["cliches"]
    assert [cliche["prompt_line"] for cliche in found] == [6, None, None]
    assert "copied from line 6" in poncif("show", prompt).output
    source = prompt.read_text(encoding="utf-8")
    prompt.write_text(add_ban(source.replace(example, ""), STARS), encoding="utf-8")
    assert "banned on line 8, and still leaks" in poncif("run", prompt).output


def test_each_field_is_searched_on_its_own(tmp_path, server):
    answers = [
        json.dumps({"line": line, "flat": flat, "tier": "mid" if at % 5 else "top"})
        for at, (line, flat) in enumerate(zip(HOROSCOPES, PLAIN, strict=True))
    ]
    found = poncif_json("run", horoscope_project(tmp_path, server, answers=answers))["cliches"]
    assert sorted(cliche["field"] for cliche in found) == ["line", "line", "line", "tier"]
