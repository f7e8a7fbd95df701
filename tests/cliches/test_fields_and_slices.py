"""Each field and each slice has clichés and shares of its own, and a ban takes the example."""

import io
import json

import pytest
from rich.console import Console

from poncif.analysis.cliches import timeline
from poncif.display.history import TimelineTable
from poncif.engine.history import Timeline
from poncif.rewriting.bans import ban_with_examples
from support.app import using
from support.cli import make_project, poncif, poncif_json
from support.cliche_sets import tuning_texts
from support.messages_server import Reply

HOROSCOPES = tuning_texts("horoscopes-en")
PLAIN = tuning_texts("control-property-en")
OTHERS = tuning_texts("control-software-en")
STARS = "The stars are … you to …"


def project(folder, server, answers, front="", body="Write it.\n{{text}}"):
    server.replies = [Reply(f"<{at}>", answer) for at, answer in enumerate(answers)]
    cases = [f"<{at}>" for at in range(len(answers))]
    return make_project(folder, cases, server, body=body, front=front)


def in_two_voices(folder, server, **settings):
    answers = [
        json.dumps({"plain": line, "bard": f"Forsooth, {flat}"})
        for line, flat in zip(HOROSCOPES, PLAIN, strict=True)
    ]
    return project(folder, server, answers, **settings)


def test_each_field_has_its_share_and_any_cliche_share_counts_them_all(tmp_path, server):
    prompt = in_two_voices(tmp_path, server, front="targets:\n  - plain.cliche_share < 10%")
    done = poncif("run", prompt, "--json")
    assert done.exit_code == 1
    report = json.loads(done.stdout)
    names = ("cliche_share", "bard.cliche_share", "plain.cliche_share", "any_cliche_share")
    assert [report["metrics"][name] for name in names] == [1, 1, pytest.approx(6 / 30), 1]
    counts = [cliche["count"] for cliche in report["cliches"]]
    assert counts == sorted(counts, reverse=True)


def test_templates_that_take_turns_add_up(tmp_path, server):
    report = poncif_json("run", project(tmp_path, server, HOROSCOPES))
    holders = {name for cliche in report["cliches"] for name in cliche["ids"]}
    assert report["metrics"]["any_cliche_share"] == pytest.approx(len(holders) / 30)
    assert report["metrics"]["any_cliche_share"] > 2 * report["metrics"]["cliche_share"]


@pytest.mark.parametrize(
    ("described", "problem"),
    [("- bard: as on the classical stage\n", f"“{STARS}” in 20% of plain"), ("", "“Forsooth")],
)
def test_a_style_that_the_prompt_asks_for_is_not_the_main_problem(
    tmp_path, server, described, problem
):
    prompt = in_two_voices(tmp_path, server, body=f"Write two:\n{described}{{{{text}}}}")
    poncif("run", prompt)
    assert problem in json.dumps(poncif_json("history", prompt), ensure_ascii=False)


def test_a_slice_has_its_own_top_cliche(tmp_path, server):
    answers = [f"Say goodbye to x{at}. {text}" for at, text in enumerate(PLAIN)] + HOROSCOPES
    prompt = project(tmp_path, server, answers, front="slices: [desk]\ncases: desks.jsonl")
    rows = [{"text": f"<{at}>", "desk": "ads" if at < 30 else "sky"} for at in range(60)]
    (prompt.parent / "desks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    report = poncif_json("run", prompt)
    shares = [report["metrics"][f"cliche_share{at}"] for at in ("", "[desk=ads]", "[desk=sky]")]
    assert shares == [0.5, 1, pytest.approx(6 / 30)]
    [stars] = [cliche for cliche in report["cliches"] if cliche["pattern"] == STARS]
    assert stars["slices"]["desk=sky"] == {"count": 6, "share": pytest.approx(0.2)}
    assert "6 of 30 with desk=sky" in poncif("show", prompt).output


async def test_the_pane_follows_the_field_that_is_shown(tmp_path, server):
    async with using(in_two_voices(tmp_path, server)) as user:
        await user.settled(1)
        await user.sees("Clichés in plain", STARS, "1 in other fields")
        await user.press("3", "right_square_bracket")
        await user.sees("Clichés in bard", "30/30")
        await user.no_longer_sees(STARS)


def test_a_ban_takes_out_every_example_that_teaches_it_and_no_other():
    source = (
        "Write a horoscope.\nExamples:\n- The stars are urging you to nap.\n- Buy bread.\n"
        "- The stars are begging you to run.\n<!-- user -->\nLeo\n<!-- assistant -->\n"
        "The stars are telling you to sing.\nThe stars are asking you to stop.\n"
        "<!-- user -->\n{{text}}\n"
    )
    banned, removed = ban_with_examples(source, STARS)
    assert removed == 3
    assert banned.count("The stars") == 1
    assert "- Buy bread." in banned and banned.endswith("{{text}}\n") and "Leo" not in banned
    assert ban_with_examples(banned, STARS) == (banned, 0)


def test_the_timeline_keeps_each_versions_top_cliche_and_fills_its_width():
    common = [f"w{at}x" for at in range(40)]
    versions = [(common, [" ".join(common)] * 10), (["rare one"], ["rare one", *["no"] * 9])]
    table = TimelineTable(Timeline(["v1", "v2"], timeline(versions)), fills=True)
    console = Console(width=140, record=True, file=io.StringIO())
    console.print(table)
    lines = console.export_text().splitlines()
    assert any(line.startswith("rare one") for line in lines)
    assert len(lines[0].rstrip()) == 140
