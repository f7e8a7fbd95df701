"""Settings in the wrong place, a refused permission, the editor's ends, and exports."""

import pytest

from poncif.analysis.versions.preference import judge_agreement
from poncif.project.stray_settings import stray_settings
from support.app import using
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Reply


async def test_settings_pasted_into_the_body_wait_for_a_word(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    async with using(prompt) as user:
        await user.settled(1)
        await user.press("e", "ctrl+end", *"temperature: 0.2", "ctrl+s")
        await user.sees("Line 6: 'temperature:' looks like a setting")
        assert len(server.requests) == 1
        await user.press("ctrl+home")
        assert user.panes.prompt.editor.cursor_location == (0, 0)
        await user.press("escape", "r")
        await user.settled(2)
        await user.press("e", "ctrl+end", "enter", *"More.", "ctrl+s")
        await user.settled(3)


def test_a_run_names_a_setting_in_the_body(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server, body="{{text}}\ntargets:\n  - cost < 1")
    assert "Line 6: 'targets:' looks like" in poncif_json("run", prompt)["notices"][0]


@pytest.mark.parametrize(
    "body",
    ["model: the car's make", "targets:\n- young adults", "checks: be polite", "budget: {{text}}"],
)
def test_prose_is_not_taken_for_a_setting(body):
    assert stray_settings(f"Write.\n{body}\n") == []


async def test_what_was_refused_is_not_asked_again_at_each_save(tmp_path):
    prompt = make_project(tmp_path, ["apple"], front="model: cmd:cat")
    async with using(prompt) as user:
        await user.sees("Allow?")
        await user.press("n", "e", "ctrl+end", "a", "ctrl+s")
        await user.until(lambda: user.live.current.source.endswith("a"))
        await user.press(*"ny day")
        assert user.panes.prompt.editor.text.endswith("any day")


async def test_a_judges_agreement_is_shown_to_its_end(tmp_path, server):
    server.replies = [Reply("<answer>\napple", '{"score": 5}'), Reply("<answer>", '{"score": 1}')]
    prompt = make_project(tmp_path, ["apple", "pear"], server, front="judge: {rubric: Tasty?}")
    async with using(prompt, (120, 35)) as user:
        await user.settled(1)
        await user.press("plus", "j", "minus")
        await user.sees("The judge scores an answer")
        sentence = judge_agreement(user.live.sheet.results(), "judge").sentence
        assert sentence in " ".join(
            entry.text.plain.strip() for entry in user.panes.targets.entries
        )
        assert max(entry.text.cell_len for entry in user.panes.targets.entries) < 72


async def test_the_app_exports(tmp_path, server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using(make_project(tmp_path, ["apple"], server)) as user:
        await user.settled(1)
        await user.press("X")
        await user.sees("demo-v1.html")
        await user.press("enter")
        await user.sees("Wrote demo-v1.html")
    assert "apple" in (tmp_path / "demo-v1.html").read_text()


def test_html_renders_markdown_whole_and_fetches_nothing(tmp_path, server):
    long = " ".join(f"word{n}" for n in range(400))
    hostile = "![x](http://a.test/i.png) [go](javascript:alert(1)) <http://a.test> <img src=x>"
    server.replies = [Reply("", f"# Title\n\n3. **bold**\n\n{hostile}\n\n{long}")]
    prompt = make_project(tmp_path, ["apple"], server)
    poncif_json("run", prompt)
    page = poncif("export", prompt, "--format", "html").stdout
    answer = page[page.index('class="prose markdown"') :].partition("raw answer")[0]
    assert '<ol start="3"><li><p><strong>bold</strong>' in answer
    assert long in answer
    assert "&lt;img src=x&gt;" in answer
    assert not any(tag in answer for tag in ("<a ", "<img", "href="))
