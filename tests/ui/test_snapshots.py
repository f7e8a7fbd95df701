"""The main screens as pictures. `pytest tests/ui --snapshot-update` accepts a change."""

import re

import pytest

from poncif.engine.workspace import Workspace
from poncif.project.project import Overrides
from poncif.records import Answer
from poncif.ui.config import Config
from support.app import LARGE, SMALL, User, make_app
from support.cli import write_prompt
from support.demos import ROAST_BODY, ROAST_FRONT, roast_project, tickets_project
from support.messages_server import Reply

DARK, LIGHT = "poncif-dark", "poncif-light"


class Script:
    """Stands in for the server, whose port and timings would change from run to run."""

    url = "http://127.0.0.1:9"
    replies: list[Reply]

    def store_answers(self, prompt):
        workspace = Workspace(prompt, Overrides())
        sheet = workspace.live_sheet()
        sheet.version = workspace.store.versions.begin_run(sheet.version)
        for row in sheet.rows:
            asked = sheet.request(row).text
            text = next(reply.text for reply in self.replies if re.search(reply.match, asked))
            workspace.store.answers.add(row.slot, Answer(text, duration=1.5), sheet.version.id)
        workspace.store.versions.give_number(sheet.version)
        workspace.store.close()


def roast(folder):
    script = Script()
    prompt = roast_project(folder, script)
    script.store_answers(prompt)
    write_prompt(prompt, ROAST_BODY + "\nBANNED:\n- T'as … de quelqu'un qui …", script, ROAST_FRONT)
    script.store_answers(prompt)
    return prompt


def tickets(folder):
    script = Script()
    prompt = tickets_project(folder, script)
    script.store_answers(prompt)
    return prompt


SCREENS = {
    "roast-large-dark": (roast, LARGE, DARK, "", "Clichés"),
    "roast-small-light": (roast, SMALL, LIGHT, "3", "new"),
    "compare-large-light": (roast, LARGE, LIGHT, "c", "paired on"),
    "tickets-large-light": (tickets, LARGE, LIGHT, "3", "Confusion"),
    "tickets-small-dark": (tickets, SMALL, DARK, "", "expected"),
    "detail-small-dark": (tickets, SMALL, DARK, "j j enter", "read as"),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, tmp_path, name):
    project, size, theme, keys, shown = SCREENS[name]

    async def prepare(pilot):
        user = User(pilot)
        await user.settled()
        await user.press(*keys.split())
        await user.sees(shown)

    app = make_app(project(tmp_path), Config(theme), run=False)
    assert snap_compare(app, terminal_size=size, run_before=prepare)
