"""Helpers for tests of runs: what was sent, what was stored, and real processes."""

import itertools
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

from support.cli import PONCIF
from support.messages_server import last_user_text


class Numbered:
    """A reply that differs at each call, as a model's samples do."""

    match = ""

    def __init__(self):
        self._numbers = itertools.count(1)

    @property
    def text(self):
        return f"sample {next(self._numbers)}"


def numbered_cases(count):
    return [f"case {number:04}" for number in range(count)]


def sent(server):
    return [last_user_text(request["body"]) for request in server.requests]


def texts(report):
    return [result["text"] for result in report["results"]]


def statuses(report):
    return [result["status"] for result in report["results"]]


def by_id(report):
    return {result["id"]: result["text"] for result in report["results"]}


def totals(report):
    """All that does not depend on the clock."""
    return report | {"metrics": report["metrics"] | {"duration.mean": None}}


def store_of(prompt):
    return prompt.parent.parent / "runs" / "poncif.db"


def query(prompt, sql):
    with closing(sqlite3.connect(store_of(prompt), isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


def stored(prompt):
    return [text for (text,) in query(prompt, "SELECT text FROM answers WHERE stop != 'error'")]


@contextmanager
def started(*arguments, **options):
    """A real poncif process, which does not outlive the block."""
    command = [*PONCIF, *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
