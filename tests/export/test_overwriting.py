"""An export replaces only an earlier export."""

import shutil

import pytest

from support.cli import make_project, poncif, poncif_json, write_cases


@pytest.fixture
def prompt(tmp_path, server):
    path = make_project(tmp_path, ["one"], server)
    poncif_json("run", path)
    return path


@pytest.mark.parametrize("name", ["prompts/other.md", "cases/other.csv", "old.poncif"])
def test_another_file_needs_force(prompt, tmp_path, name):
    file = tmp_path / name
    file.write_text("My work")
    done = poncif("export", prompt, "-o", file)
    assert (done.exit_code, "--force" in done.stderr, file.read_text()) == (2, True, "My work")
    assert poncif("export", prompt, "-o", file, "--force").exit_code == 0
    assert file.read_bytes() != b"My work"


def test_an_export_is_replaced_until_someone_edits_it(prompt, tmp_path):
    file = tmp_path / "out.csv"
    file.touch()
    assert poncif("export", prompt, "-o", file).exit_code == 0
    write_cases(tmp_path / "cases" / "demo.csv", ["two"])
    poncif_json("run", prompt)
    assert poncif("export", prompt, "-o", file).exit_code == 0
    file.write_text(file.read_text().replace("two", "two, checked"))
    assert poncif("export", prompt, "-o", file).exit_code == 2


def test_force_never_replaces_the_prompt(prompt):
    assert poncif("export", prompt, "-o", prompt, "--force").exit_code == 2


@pytest.mark.parametrize("name", ["report.html", "junit.xml"])
def test_a_page_or_junit_file_is_replaced_though_the_store_is_new(prompt, tmp_path, name):
    file = tmp_path / name
    assert poncif("export", prompt, "-o", file).exit_code == 0
    shutil.rmtree(tmp_path / "runs")
    write_cases(tmp_path / "cases" / "demo.csv", ["another"])
    poncif_json("run", prompt)
    assert poncif("export", prompt, "-o", file).exit_code == 0
    assert "another" in file.read_text()


def test_another_tools_junit_file_needs_force(prompt, tmp_path):
    file = tmp_path / "junit.xml"
    file.write_text('<?xml version="1.0"?>\n<testsuites name="demo">\n  <testsuite name="unit">')
    assert poncif("export", prompt, "-o", file).exit_code == 2


def test_a_file_that_the_prompt_sends_is_never_replaced(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], server, front="tools: tools.json")
    tools = prompt.with_name("tools.json")
    tools.write_text('[{"name": "track", "input_schema": {"type": "object"}}]')
    poncif("run", prompt)
    assert poncif("export", prompt, "-f", "md", "-o", tools, "--force").exit_code == 2
    assert "track" in tools.read_text()[:20]
