"""Forty long model-written support replies, and a scripted judge that a rubric can correct."""

import csv
import json
import re
from pathlib import Path

import poncif
from support.cli import make_project
from support.messages_server import Reply

_STARTER = Path(poncif.__file__).parent / "starters" / "cases" / "tickets.csv"
TICKETS = [row["text"] for row in csv.DictReader(_STARTER.read_text("utf-8").splitlines())][:40]

OPENING = "Hi, thank you for reaching out to us today!"
PROMISE, DATE = "I guarantee a full refund.", "It will be fixed by Friday."
PROMISING, DATING, BLAMING = range(1, 40, 4), (2, 14, 26), (3, 11, 19, 31)
"""Places among the tickets, from 0."""
MENDED = "Never promise"
_STEPS = (
    "Open **Settings**, then the tab named *Account*, and look at the last entry there.",
    "Sign out on every device, wait a minute, and sign in again with the same address.",
    "Send us the output of `status --all`, with the time at which it happened.",
)


def reply_to(at, *, mended=False):
    fault = PROMISE if at in PROMISING else DATE if at in DATING else ""
    fault = "You must have set it up wrongly." if at in BLAMING else fault
    closing = "I have passed this on to the team." if mended or not fault else fault
    steps = "\n".join(f"{n}. {step}" for n, step in enumerate(_STEPS, 1))
    background = f"Your request has the number {1000 + 7 * at}, and we have read it with care. " * 5
    return (
        f"{OPENING} {TICKETS[at].rstrip('.?!')}: I understand. {closing}\n\n## What to try\n\n"
        f"{steps}\n\n{background}\n\n> Our [guide](https://example.com/help) has more.\n\nRegards"
    )


def verdict(passed, reason):
    return json.dumps({"reason": reason, "pass": passed})


class _OnDates:
    """The judge overlooks a promised date until its rubric speaks of dates."""

    match = f"(?s)<answer>.*{DATE}"

    def __init__(self, server):
        self._server = server

    @property
    def text(self):
        told = "date" in self._server.requests[-1]["body"]["messages"][0]["content"]
        return verdict(not told, "It promises a date." if told else "No refund is promised.")


def script(server):
    server.replies = [
        Reply(f"(?s)<answer>.*{PROMISE}", verdict(False, "It guarantees a refund.")),
        _OnDates(server),
        Reply("<answer>", verdict(True, "Nothing is promised.")),
    ]
    for mended, lead in ((True, f"(?s){MENDED}.*"), (False, "")):
        server.replies += [
            Reply(lead + re.escape(ticket), reply_to(at, mended=mended))
            for at, ticket in enumerate(TICKETS)
        ]


def helpdesk_project(folder, server, front="", count=40):
    script(server)
    cases = [
        {"id": f"t-{at + 1}", "text": text, "plan": ("free", "team")[at % 2]}
        for at, text in enumerate(TICKETS[:count])
    ]
    return make_project(folder, cases, server, body="Reply to this ticket: {{text}}", front=front)
