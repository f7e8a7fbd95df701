import shlex
import shutil
import sys

import pytest

from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve.new_cases import write_new_cases
from poncif.project.loader import load_project
from poncif.project.project import Overrides
from poncif.project.trust import allow
from support.cli import poncif, write_prompt

CHECK = "checks:\n  short: {python: 'mine.py:short'}"


@pytest.fixture
def trace(folder):
    """`prompts/mine.py` makes this file whenever it runs."""
    path = folder.path / "ran"
    code = f"open({str(path)!r}, 'w').close()\nprint('ok')\ndef short(text): return True\n"
    (folder.prompt.parent / "mine.py").write_text(code)
    return path


def command(folder):
    return "cmd:" + shlex.join([sys.executable, str(folder.prompt.parent / "mine.py")])


def pending(prompt, **flags):
    return [permission.kind for permission in load_project(prompt, Overrides(**flags)).pending]


@pytest.mark.parametrize("where", ["model", "judge", "check"])
def test_no_command_runs_the_files_code_until_it_is_allowed(folder, trace, where):
    if where == "model":
        write_prompt(folder.prompt, "{{text}}", front=f"model: {command(folder)}")
    else:
        judge = f"judge:\n  rubric: Good.\n  model: {command(folder)}"
        folder.write(front=judge if where == "judge" else CHECK)
    assert "--allow" in folder.refusal()
    for name in ("show", "history", "check", "export"):
        poncif(name, folder.prompt)
    assert not trace.exists()
    poncif("run", folder.prompt, "--allow")
    assert trace.exists()


def test_a_command_on_the_command_line_needs_no_consent(folder, trace):
    write_prompt(folder.prompt, "{{text}}", front="model: cmd:something else")
    assert folder.run("--model", command(folder))["results"][0]["text"].strip() == "ok"


def test_consent_is_for_that_file_and_that_code(folder, trace, tmp_path):
    folder.write(front=CHECK)
    allow(folder.prompt, load_project(folder.prompt).pending)
    folder.write("Reworded: {{text}}", front=CHECK)
    assert pending(folder.prompt) == []
    clone = shutil.copytree(folder.path, tmp_path / "clone")
    assert pending(clone / "prompts" / "demo.md") == ["python"]
    (folder.prompt.parent / "mine.py").write_text("def short(text): return False\n")
    assert pending(folder.prompt) == ["python"]


def test_a_key_goes_to_the_files_server_only_with_consent(folder, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    handler, keys = server.RequestHandlerClass, []
    answer = handler.do_POST

    def noting_the_key(request):
        keys.append(request.headers.get("Authorization"))
        answer(request)

    monkeypatch.setattr(handler, "do_POST", noting_the_key)
    assert "No key is sent" in folder.notices()
    folder.run("--fresh", "--model", "openai:other")
    folder.run("--fresh", "--allow")
    folder.run("--fresh", "--base-url", f"{server.url}/v1")
    assert keys == [None, None, "Bearer sk-made-up", "Bearer sk-made-up"]


def test_files_outside_the_project_go_to_a_remote_server_only_with_consent(folder, tmp_path):
    """Only loads the prompt, so nothing is contacted."""
    private = tmp_path / "private.txt"
    private.write_text("mine")
    remote = "model: openai:x\nbase_url: https://models.invalid/v1"
    write_prompt(folder.prompt, "{{text}}", front=remote)
    assert pending(folder.prompt) == pending(folder.prompt, cases=private) == []
    (folder.path / "cases" / "link.txt").symlink_to(private)
    for cases in (private, "../cases/link.txt"):
        write_prompt(folder.prompt, "{{text}}", front=f"{remote}\ncases: {cases}")
        (permission,) = load_project(folder.prompt).pending
        assert permission.stops_calls
        assert str(tmp_path) in permission.description


def test_cases_outside_the_project_need_consent_whatever_the_model(folder, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    folder.write(front=f"cases: {private}")
    assert f"asks to send files from {private} to its model" in folder.refusal()
    checked = poncif("check", folder.prompt, "--json")
    assert (checked.exit_code, "asks to send files" in checked.stdout) == (2, True)
    folder.run("--cases", private)
    folder.run("--allow")
    assert folder.sent == ["mine"]


def test_an_error_quotes_nothing_of_a_file_outside(folder, tmp_path):
    (tmp_path / "private.csv").write_text("secret,secret\n")
    folder.write(front=f"cases: {tmp_path}/private.csv")
    assert "secret" not in folder.refusal()


def test_the_git_repository_is_inside_but_not_its_keys_nor_a_link_out(folder, tmp_path_factory):
    repository = folder.path.parent
    (repository / ".git").mkdir()
    (elsewhere := tmp_path_factory.mktemp("elsewhere") / "a.txt").write_text("mine")
    (repository / "link.txt").symlink_to(elsewhere)
    for name, asks in {"all.txt": 0, ".git/config": 1, ".env": 1, "link.txt": 1}.items():
        (repository / name).write_text("mine")
        folder.write(front=f"cases: ../../{name}")
        assert len(pending(folder.prompt)) == asks
        folder.write(cases=[f"file://../../{name}"])
        assert len(pending(folder.prompt)) == asks


async def test_no_writer_reads_outside_files_before_consent(folder, tmp_path):
    """The writer is a program that does nothing, so a failing guard would contact nobody."""
    private = tmp_path / "private.txt"
    private.write_text("mine")
    front = f"model: openai:x\nbase_url: https://models.invalid/v1\ncases: {private}"
    write_prompt(folder.prompt, "{{text}}", front=front)
    workspace = Workspace(folder.prompt)
    with pytest.raises(PoncifError, match="asks to send files"):
        await write_new_cases(workspace, 1, writer="cmd:true")
    await workspace.close()


@pytest.mark.parametrize(
    "body",
    [
        "{% include 'secret.txt' %}",
        "{% extends 'secret.txt' %}",
        "{% import 'secret.txt' as s %}{{s}}",
        "{{ env.SECRET }}",
        "{{ text.__class__ }}",
    ],
)
def test_a_template_reaches_only_its_case(folder, body, monkeypatch):
    monkeypatch.setenv("SECRET", "hidden")
    monkeypatch.chdir(folder.prompt.parent)
    (folder.prompt.parent / "secret.txt").write_text("hidden")
    folder.write(body)
    assert "hidden" not in folder.refusal()
