"""`poncif history`, and the history that the app keeps up to date."""

import pytest
from rich.console import Console

from poncif.display.history import TimelineTable
from poncif.engine.history import Histories, cliche_timeline
from poncif.engine.workspace import Workspace
from poncif.records import Rating
from support.cli import poncif, poncif_json, write_cases
from support.versions import SCORED, Takes, scores_with_variance

VARIANCES = [0.44, 0.58, 0.67, 1.09, 0.90, 1.0, 1.05]


@pytest.fixture
def takes(tmp_path, server):
    made = Takes(tmp_path, server, 4, SCORED + "targets: [score.mean > 5]")
    made.run([1, 2, 3, 4])
    made.run([6, 7, 8, 9])
    return made


@pytest.fixture
def workspace(takes):
    opened = Workspace(takes.prompt)
    yield opened
    opened.store.close()


def test_it_names_the_plateau_and_stars_the_fourth(tmp_path, server):
    takes = Takes(tmp_path, server, 30, SCORED + "targets: [score.variance > 2.0]")
    for seed, variance in enumerate(VARIANCES):
        takes.run(scores_with_variance(variance, seed, kinship=0.8))

    found = poncif_json("history", takes.prompt)
    variances = [version["metrics"]["score.variance"] for version in found["versions"]]
    assert variances == pytest.approx(VARIANCES, abs=0.001)
    assert found["best"] == 4
    assert [(p["metric"], p["keep"]) for p in found["plateaus"]] == [("score.variance", 4)]
    assert found["ceiling"]["targets"][0]["state"] == "out_of_reach"

    shown = " ".join(poncif("history", takes.prompt).stdout.split())
    assert "v4 ★ 1.09 ✗" in shown
    assert "score.variance has reached a plateau" in shown
    assert "The cases are too alike" in shown
    assert "--against FILE" in shown


def test_notes_and_tags(takes):
    assert (
        poncif("history", takes.prompt, "v1", "--note", "[b]first", "--tag", "#old").exit_code == 0
    )
    assert poncif("history", takes.prompt, "--tag", "live", "--tag", "to ship").exit_code == 0
    assert poncif("history", takes.prompt, "v2", "--untag", "live").exit_code == 0
    versions = poncif_json("history", takes.prompt)["versions"]
    assert [(v["note"], v["tags"]) for v in versions] == [("[b]first", ["old"]), ("", ["to-ship"])]
    assert "#old · [b]first" in poncif("history", takes.prompt).stdout
    assert poncif("history", takes.prompt, "v1", "--untag", "nope").exit_code == 2


def test_a_prompt_that_never_ran_has_an_empty_history(tmp_path, server):
    prompt = Takes(tmp_path, server, 2).prompt
    assert poncif_json("history", prompt)["versions"] == []
    assert "No run has finished yet" in poncif("history", prompt).stdout


def test_a_partial_version_says_so_and_is_never_best(takes):
    takes.run([10] * 4, "--limit", 2)
    found = poncif_json("history", takes.prompt)
    assert (found["best"], found["versions"][2]["missing"]) == (2, 2)
    assert "2 missing" in poncif("history", takes.prompt).stdout


def test_a_cliche_is_followed_through_the_versions(tmp_path, server):
    takes = Takes(tmp_path, server, 4)
    takes.prompt.with_suffix(".cliches").write_text("the face of a\n")
    using, clean = [f"the face of a {word}" for word in "wxyz"], list("abcd")
    for answers in (using, using, clean, using):
        takes.run(answers)
    (trace,) = poncif_json("history", takes.prompt)["cliches"]
    states = [cell["state"] for cell in trace["versions"].values()]
    assert states == ["new", "persisting", "gone", "back"]
    printed = poncif("history", takes.prompt).stdout
    assert "new 100% 100% gone back 100%" in " ".join(printed.split())
    workspace, narrow = Workspace(takes.prompt), Console(width=56, record=True)
    narrow.print(TimelineTable(cliche_timeline(workspace)))
    workspace.store.close()
    drawn = " ".join(narrow.export_text().split())
    assert "*100% 100% ✓ ↺100%" in drawn
    assert "* new ✓ gone ↺ back" in drawn


async def test_updates_start_quick_and_end_complete(workspace):
    updates = [loaded async for loaded in Histories(workspace).updates()]
    first, last = updates[0], updates[-1]
    assert (first.complete, len(first.versions), first.summary.best) == (False, 2, None)
    assert first.figures(first.versions[0]) is None
    assert (last.complete, last.summary.best) == (True, 2)
    assert last.summary.series("score.mean") == [2.5, 7.5]


def test_only_a_version_whose_rating_changed_is_measured_again(workspace):
    histories = Histories(workspace)
    before = histories.load()
    one, two = before.versions
    sheet = workspace.sheet(one)
    for rating, rate in ((Rating(True), 1), (Rating(False), 0), (None, None)):
        sheet.rate(sheet.rows[0], rating)
        after = histories.load()
        assert after.figures(one).value("rating.up_rate") == rate
        assert after.figures(two) is before.figures(two)


def test_new_samples_targets_and_cases_reach_the_history(takes, workspace, tmp_path):
    histories = Histories(workspace)
    assert histories.load().summary.best == 2

    takes.script(takes.cases, [7, 8, 9, 10])
    poncif("run", takes.prompt, "--fresh")
    assert histories.load().summary.series("score.mean") == [2.5, 8.5]

    takes.configure(SCORED + "targets: [score.mean < 5]")
    workspace.project = workspace.load()
    assert histories.load().summary.best == 1

    write_cases(tmp_path / "cases" / "demo.csv", takes.cases[:2])
    workspace.project = workspace.load()
    assert histories.load().summary.series("score.mean") == [1.5, 7.5]


def test_versions_that_share_a_request_share_its_new_answer(tmp_path, server):
    takes = Takes(tmp_path, server, 2, SCORED)
    takes.script(takes.cases, [2, 2])
    for takes.body in ("Say: {{text}}", "Say: {{ text }}"):
        takes.configure(SCORED)
        poncif("run", takes.prompt)
    workspace = Workspace(takes.prompt)
    histories = Histories(workspace)
    assert histories.load().summary.series("score.mean") == [2, 2]
    takes.script(takes.cases, [9, 9])
    poncif("run", takes.prompt, "--fresh")
    assert histories.load().summary.series("score.mean") == [9, 9]
    workspace.store.close()


def test_the_star_names_the_versions_that_new_cases_left_out(tmp_path, server):
    takes = Takes(tmp_path, server, 4, SCORED + "targets: [score.mean > 9]")
    takes.run([9] * 4)
    takes.cases += ["case 5", "case 6"]
    write_cases(tmp_path / "cases" / "demo.csv", takes.cases)
    takes.run([2] * 6)
    printed = " ".join(poncif("history", takes.prompt).stdout.split())
    assert "Not ranked, since it lacks answers on these cases: v1" in printed
