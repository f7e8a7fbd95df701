import json

import pytest

from support.cli import poncif
from support.scripted import WRITER, ScriptedServer


@pytest.fixture
def server():
    with ScriptedServer() as running:
        yield running


@pytest.fixture
def improve():
    """Runs the loop with the scripted writer, and gives its JSON with the exit `status`."""

    def run(prompt, *flags):
        done = poncif("improve", prompt, *WRITER, "--json", *flags)
        assert done.exit_code in (0, 1), done.output
        return json.loads(done.stdout) | {"status": done.exit_code}

    return run
