import asyncio
import io

import pytest
from rich.console import Console

import poncif
from support.cli import make_project, poncif_json, write_prompt
from support.demos import COPIED, EXAMPLE_LINE, roast_project, tickets_project
from support.messages_server import Fault


def test_a_report_is_the_command_lines_and_shares_its_store(tmp_path, server):
    path = roast_project(tmp_path, server)
    report = poncif.load(path).run()
    assert report.to_dict() == poncif_json("show", path, status=1)
    assert len(server.requests) == 20
    assert [target.met for target in report.targets] == [True, False, True]
    assert (len(report.cliches[0].ids), report.cliches[0].prompt_line) == (COPIED, EXAMPLE_LINE)
    assert not report.ok


def test_a_classifier_has_labels_and_a_matrix(tmp_path, server):
    report = poncif.load(str(tickets_project(tmp_path, server))).run()
    assert report.confusion["FEATURE"]["QUESTION"] == 3
    assert sum(result.correct for result in report.results) == 9


def test_edits_between_calls_count_and_past_versions_stay(tmp_path, server):
    path = make_project(tmp_path, ["apple"], server)
    prompt = poncif.load(path)
    prompt.run()
    write_prompt(path, "New {{text}}", server)
    assert prompt.run().results[0].text == "New apple"
    assert prompt.report("v1").results[0].text == "apple"
    assert prompt.report().ok


def test_run_works_where_a_loop_is_running_and_the_report_draws(tmp_path, server):
    prompt = poncif.load(make_project(tmp_path, ["[/] apple"], server))

    async def notebook_cell():
        return prompt.run()

    report = asyncio.run(notebook_cell())
    console = Console(file=io.StringIO())
    console.print(report)
    assert "[/] apple" in console.file.getvalue()
    assert "[/] apple" in report._repr_mimebundle_(None, None)["text/html"]


def test_a_spent_budget_leaves_cases_missing(tmp_path, server):
    report = poncif.load(make_project(tmp_path, list("abc"), server), budget="2 calls").run()
    assert (report.missing, report.ok) == (1, False)


def test_bad_input_and_fatal_faults_raise_one_error(tmp_path, server):
    with pytest.raises(poncif.PoncifError, match="Did you mean 'text'"):
        poncif.load(make_project(tmp_path, ["a"], server, body="{{txet}}"))
    server.faults = [Fault("401")]
    with pytest.raises(poncif.PoncifError, match="key"):
        poncif.load(make_project(tmp_path, ["a"], server)).run()
