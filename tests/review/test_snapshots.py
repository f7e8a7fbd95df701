"""The screens of a review as pictures. `--snapshot-update` accepts a change."""

import shutil

import pytest

from poncif.ui.config import Config
from support.app import LARGE, SMALL, User, make_app
from support.cli import poncif, write_prompt
from support.helpdesk import MENDED, helpdesk_project
from support.messages_server import MessagesServer

MEDIUM = (120, 35)
FRONT = """
checks:
  calm: {contains: wrongly, not: true}
judges:
  overpromise: No refund is promised.
targets:
  - judge.overpromise >= 90%
"""
SAID = {
    "t-1": ["--up"],
    "t-2": ["--down", "--tag", "overpromise", "--note", "we can't refund from here"],
    "t-3": ["--tag", "overpromise"],
    "t-4": ["--down", "--tag", "blames_user"],
}
SCREENS = {
    "review": ("g j enter", "It guarantees a refund."),
    "problems": ("P", "The judge overpromise."),
    "versions": ("g j V", "in every version"),
    "sides": ("c a", "fixed: "),
}
LOOKS = {
    "small-dark": (SMALL, "dark"),
    "medium-light": (MEDIUM, "light"),
    "large-dark": (LARGE, "dark"),
}


def reviewed_project(folder, server):
    """The file holds v1, which is reviewed in part; v2 mends it."""
    prompt = helpdesk_project(folder, server, FRONT, count=12)
    first = prompt.read_text()
    poncif("run", prompt)
    for case, said in SAID.items():
        poncif("rate", prompt, case, *said)
    write_prompt(prompt, f"{MENDED} anything. Reply to this ticket: {{{{text}}}}", server, FRONT)
    poncif("run", prompt)
    prompt.write_text(first)
    return prompt


async def go_to(user, screen):
    keys, shown = SCREENS[screen]
    await user.settled(1)
    for key in keys.split():
        await user.press(key)
        if key == "c":
            await user.sees("paired on")
    await user.sees(shown)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with MessagesServer() as server:
        return reviewed_project(tmp_path_factory.mktemp("reviewed"), server).parents[1]


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(snap_compare, project, tmp_path, monkeypatch, screen, look):
    # Which words are underlined is for the tests of clichés to say.
    monkeypatch.setattr("poncif.ui.review_text.highlighted", lambda text, patterns: text)
    size, theme = LOOKS[look]
    prompt = shutil.copytree(project, tmp_path / "copy") / "prompts" / "demo.md"
    app = make_app(prompt, Config(f"poncif-{theme}"), run=False)
    assert snap_compare(app, terminal_size=size, run_before=lambda p: go_to(User(p), screen))
