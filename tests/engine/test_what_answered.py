"""A version is also the server, the program and the model that answered."""

import itertools
import subprocess
import sys

import pytest

from poncif.engine.serving import served_by
from support import messages_server
from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.messages_server import MessagesServer, Reply
from support.runs import numbered_cases, stored, texts


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


@pytest.fixture
def app(tmp_path, monkeypatch):
    """`app.sh` prints `lib/word.txt`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "word.txt").write_text("old")
    (tmp_path / "app.sh").write_text("cat lib/word.txt")
    return make_project(tmp_path, ["a", "b"], front="model: cmd:sh app.sh")


def run(prompt, *flags):
    report = poncif_json("run", prompt, "--allow", *flags)
    return report["version"], texts(report)[0]


@pytest.mark.parametrize(
    "command",
    ["sh app.sh", "./app.sh", "sh -c 'sh ./app.sh; echo >> calls.txt'", "env A=1 sh app.sh"],
)
def test_an_edited_script_is_a_new_version(app, tmp_path, command):
    script = tmp_path / "app.sh"
    script.write_text("#!/bin/sh\necho old")
    script.chmod(0o755)
    model = ("--model", f"cmd:{command}")
    assert run(app, *model) == run(app, *model) == (1, "old")
    script.write_text("#!/bin/sh\necho new")
    assert "has not been run" in poncif("show", app).stderr
    assert run(app, *model) == (2, "new")
    assert texts(poncif_json("show", app, "v1")) == ["old", "old"]
    assert "program" in poncif("compare", app, "v1", "v2").stdout
    script.write_text("#!/bin/sh\necho old")
    assert poncif_json("show", app)["version"] == 1
    assert run(app, *model) == (1, "old")


def test_tracked_files_count_but_not_prompts_cases_or_untracked_ones(app, tmp_path):
    other = app.with_name("other.md")
    other.write_text("Another prompt")
    git("init")
    git("add", ".")
    assert run(app) == (1, "old")
    other.write_text("Edited")
    write_cases(tmp_path / "cases" / "demo.csv", ["a", "b", "c"])
    write_prompt(app, "{{text}}", front="model: cmd:sh app.sh\ntargets: cases > 1")
    (tmp_path / "notes.txt").write_text("mine")
    assert run(app) == (1, "old")
    (tmp_path / "lib" / "word.txt").write_text("new")
    assert run(app) == (2, "new")


@pytest.mark.parametrize("pattern", ["lib/*.txt", "../lib/*.txt", "lib", "'**/*.txt'"])
def test_depends_takes_the_place_of_git(app, tmp_path, pattern):
    write_prompt(app, "{{text}}", front=f"model: cmd:sh app.sh\ndepends: [{pattern}]")
    (tmp_path / "README").write_text("one")
    git("init")
    git("add", ".")
    assert run(app) == (1, "old")
    (tmp_path / "README").write_text("two")
    assert run(app) == (1, "old")
    (tmp_path / "lib" / "word.txt").write_text("new")
    assert run(app) == (2, "new")
    (tmp_path / "lib" / "more.txt").write_text("")
    assert run(app) == (3, "new")


def test_a_glob_that_matches_nothing_stops_a_run_but_not_reading(app):
    run(app)
    write_prompt(app, "{{text}}", front="model: cmd:sh app.sh\ndepends: lbi/*.txt")
    done = poncif("run", app, "--allow")
    assert (done.exit_code, "'lbi/*.txt' matches no file" in done.stderr) == (2, True)
    assert poncif_json("show", app)["version"] == 1


def test_an_edited_judge_judges_again_and_is_never_compared_with_the_former(app, tmp_path):
    front = "model: cmd:sh app.sh\njudge: {rubric: Kind, model: 'cmd:sh judge.sh'}"

    def judge_gives(score):
        (tmp_path / "judge.sh").write_text(f"""echo '{{"reason": "r", "score": {score}}}'""")

    def mean(name):
        return poncif_json("show", app, name)["metrics"]["judge.mean"]

    judge_gives(2)
    write_prompt(app, "{{text}}", front=front)
    run(app)
    judge_gives(5)
    assert mean("v1") == 2
    (tmp_path / "app.sh").write_text("echo other")
    run(app)
    assert (mean("v1"), mean("v2")) == (None, 5)


def test_each_loopback_server_in_the_environment_is_its_own(tmp_path, server, monkeypatch):
    prompt = make_project(tmp_path, ["a"], front="model: openai:test")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert run(prompt) == (1, "a")
    with MessagesServer(replies=[Reply("", "elsewhere")]) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert run(prompt) == (2, "elsewhere")
    assert texts(poncif_json("show", prompt, "v1")) == ["a"]


class Alias:
    """A project whose server answers each call as the next of `models`."""

    def __init__(self, folder, server, monkeypatch):
        self.prompt = make_project(folder, numbered_cases(6), server, front="concurrency: 1")
        self.cases, self.server = folder / "cases" / "demo.csv", server
        self.models = itertools.repeat("old")
        reply = messages_server._completion
        monkeypatch.setattr(
            messages_server, "_completion", lambda _, *rest: reply(next(self.models), *rest)
        )

    def run(self, cases, models, *flags, status=0):
        write_cases(self.cases, numbered_cases(cases))
        self.models, before = iter(models), len(self.server.requests)
        report = poncif_json("run", self.prompt, *flags, status=status)
        self.notices = " ".join(report["notices"])
        return report["version"], report["answered_by"], len(self.server.requests) - before


@pytest.fixture
def alias(tmp_path, server, monkeypatch):
    return Alias(tmp_path, server, monkeypatch)


OLD, NEW = itertools.repeat("old"), itertools.repeat("new")


def test_a_server_that_now_answers_as_another_model_makes_a_new_version(alias):
    assert alias.run(6, OLD) == (1, {"old": 6}, 6)
    assert alias.run(8, NEW) == (2, {"new": 8}, 8)
    assert "v1 was answered by old" in alias.notices
    assert alias.run(8, NEW) == (2, {"new": 8}, 0)
    assert poncif_json("show", alias.prompt, "v1")["answered_by"] == {"old": 6}
    assert "v1 was answered by old, and v2 by new" in poncif("compare", alias.prompt).stdout
    assert "openai:test (new)" in poncif("show", alias.prompt).stdout
    assert alias.run(9, OLD) == (1, {"old": 9}, 3)


def test_a_change_of_model_within_a_run_is_not_mixed(alias):
    assert alias.run(6, itertools.chain(["old"] * 2, NEW)) == (1, {"new": 6}, 8)


def test_a_fresh_draw_from_another_model_leaves_the_old_version_whole(alias):
    alias.run(6, OLD)
    assert alias.run(6, NEW, "--fresh", "--budget", "2 calls", status=3) == (2, {"new": 2}, 2)
    assert poncif_json("show", alias.prompt, "v1")["answered_by"] == {"old": 6}
    assert alias.run(6, NEW, "--fresh") == (2, {"new": 6}, 4)


def test_a_gateway_that_mixes_models_is_reported_and_paid_once(alias):
    assert alias.run(6, itertools.cycle("ab")) == (1, {"a": 3, "b": 3}, 6)
    assert "gateway that mixes models: a (3), b (3)" in alias.notices
    assert alias.run(8, "cc") == (1, {"a": 3, "b": 3, "c": 2}, 2)


def test_a_gateway_that_looked_like_one_model_costs_one_more_call(alias):
    alias.run(6, OLD)
    assert alias.run(7, itertools.chain(["new"], OLD)) == (1, {"old": 6, "new": 1}, 2)


@pytest.mark.parametrize(
    ("models", "served"),
    [
        ("", ""),
        ("aa", "a"),
        ("aab", "b"),
        ("aaababbb", "b"),
        ("abab", "*"),
        ("aba", "*"),
        ("abc", "*"),
    ],
)
def test_a_change_of_model_is_told_from_a_mix(models, served):
    assert served_by(models) == served


def test_an_edit_in_mid_run_stops_it_and_taints_no_version(app, tmp_path):
    script = tmp_path / "app.sh"
    # Its second call stands in for the person who saves another script.
    script.write_text(
        "[ -e once ] && echo 'echo new' > next && mv next app.sh; touch once; echo old"
    )
    done = poncif("run", app, "--allow", "--concurrency", 1)
    assert (done.exit_code, "app.sh changed during the run" in done.stderr) == (3, True)
    assert stored(app) == ["old"]
    assert run(app) == (1, "new")


@pytest.mark.parametrize("name", ["output_format.txt", "cache_rules.json", "logs.yaml"])
def test_a_file_that_only_sounds_like_a_log_stops_a_run_when_it_is_edited(app, tmp_path, name):
    (tmp_path / name).write_text("old")
    (tmp_path / "app.sh").write_text("[ -e once ] && echo new > $1; touch once; echo hi")
    done = poncif("run", app, "--model", f"cmd:sh app.sh {name}", "--concurrency", 1)
    assert (done.exit_code, f"{name} changed during the run" in done.stderr) == (3, True)


def test_a_script_edited_before_the_first_answer_taints_no_version(app, tmp_path):
    (tmp_path / "app.sh").write_text("echo 'echo new' > next && mv next app.sh; echo old")
    assert poncif("run", app, "--allow", "--concurrency", 1).exit_code == 3
    assert stored(app) == []


@pytest.mark.parametrize(
    ("written", "front"),
    [
        ("lib/cache.json", "model: cmd:sh app.sh"),
        ("lib/.cache/$$", "model: cmd:sh app.sh\ndepends: [lib, lib/.cache]"),
        ("lib/logs/$$.txt", "model: cmd:sh app.sh\ndepends: lib"),
        ("$2", "model: cmd:sh app.sh --to calls.jsonl"),
        ("lib/state.db", "model: cmd:sh app.sh\ndepends: ['!**/state.db']"),
    ],
)
def test_what_a_program_writes_makes_no_version(app, tmp_path, written, front):
    for name in ("cache.json", "state.db", ".cache/first", "logs/first.txt"):
        (tmp_path / "lib" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "lib" / name).write_text("")
    (tmp_path / "app.sh").write_text(f"echo $$ >> {written}; cat lib/word.txt")
    write_prompt(app, "{{text}}", front=front)
    git("init")
    git("add", ".")
    assert run(app) == run(app) == run(app, "--fresh") == run(app) == (1, "old")
    (tmp_path / "lib" / "word.txt").write_text("new")
    assert run(app) == run(app) == (2, "new")


def test_a_cache_that_a_person_changes_does(app, tmp_path):
    (tmp_path / "app.sh").write_text("head -n 1 $1; echo $$ >> $1")
    (tmp_path / "cache.txt").write_text("old\n")
    model = ("--model", "cmd:sh app.sh cache.txt")
    assert run(app, *model) == run(app, *model) == (1, "old")
    (tmp_path / "cache.txt").write_text("new\n")
    assert run(app, *model) == (2, "new")


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("app.py", "from helper import WORD; print(WORD)"),
        ("app.py", "from lib import word; print(word.WORD)"),
        ("app.sh", ". ./lib/word.py; echo $WORD"),
    ],
)
def test_the_code_that_it_loads_counts_where_git_does_not_track_it(
    app, tmp_path, in_git, script, line
):
    if in_git:
        git("init")
    (tmp_path / script).write_text(line)
    (tmp_path / "helper.py").write_text("from lib.word import WORD")
    (tmp_path / "lib" / "word.py").write_text("WORD='old'")
    model = ("--model", f"cmd:{'sh' if script == 'app.sh' else sys.executable} {script}")
    assert run(app, *model) == (1, "old")
    (tmp_path / "scratch.py").write_text("print(1)")
    assert run(app, *model) == (1, "old")
    (tmp_path / "lib" / "word.py").write_text("WORD='newer'")
    assert run(app, *model) == (2, "newer")


@pytest.mark.parametrize("now", ["judge-1", "judge-2"])
def test_versions_that_other_models_judged_are_not_compared(tmp_path, server, monkeypatch, now):
    alias, reply = {"latest": "judge-1"}, messages_server._completion
    monkeypatch.setattr(
        messages_server, "_completion", lambda model, *rest: reply(alias.get(model, model), *rest)
    )

    def take(words, verdict, *flags, judge="latest"):
        front = f"judges: {{kind: {{rubric: It is kind., model: 'openai:{judge}'}}}}"
        write_prompt(prompt, words + " {{text}}", server, front)
        server.replies = [Reply("<answer>", f'{{"pass": {verdict}}}')]
        return poncif("run", prompt, *flags)

    prompt = make_project(tmp_path, numbered_cases(20), server)
    take("A", "false")
    alias["latest"] = now
    gated = take("B", "true", "--baseline", "v1")
    compared = " ".join(poncif("compare", prompt, "v1", "v2").stdout.split())
    best = poncif_json("history", prompt)["best"]
    if now == "judge-1":
        assert (gated.exit_code, best) == (0, 2)
        assert "v2 is better on judge.kind" in compared
        return
    said = "v1 was judged by judge-1, and v2 by judge-2, so judge.kind, pass_rate cannot be"
    assert gated.exit_code != 0 and said in " ".join(gated.stderr.split())
    assert said in compared and "is better" not in compared and best == 1
    assert take("B", "true", "--baseline", "v1", judge="judge-2").exit_code == 0
