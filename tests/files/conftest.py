import pytest

from support.cli import make_project, poncif, poncif_json
from support.messages_server import last_user_text


class Folder:
    """A project on the echoing server, with `cases/demo.csv` unless a test writes another."""

    def __init__(self, path, server):
        self.path = path
        self.server = server
        self.prompt = self.write()

    def write(self, body="{{text}}", front="", cases=("hello",)):
        return make_project(self.path, cases, self.server, body=body, front=front)

    def use_cases(self, name, data):
        for old in (self.path / "cases").glob("demo.*"):
            old.unlink()
        (self.path / "cases" / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def run(self, *flags, status=0):
        return poncif_json("run", self.prompt, *flags, status=status)

    def notices(self, *flags):
        done = poncif("run", self.prompt, "--json", *flags)
        assert done.exit_code in (0, 1), done.output
        return done.stderr

    def refusal(self, *flags):
        """The message of a run that stops before any call."""
        calls = len(self.server.requests)
        done = poncif("run", self.prompt, *flags)
        assert (done.exit_code, len(self.server.requests)) == (2, calls), done.output
        return done.stderr

    @property
    def bodies(self):
        return [request["body"] for request in self.server.requests]

    @property
    def sent(self):
        return sorted(map(last_user_text, self.bodies))


@pytest.fixture
def folder(tmp_path, server):
    return Folder(tmp_path / "project", server)
