"""Speed of the embedded model, once loaded, on a generative task and on a classifier."""

import asyncio
import importlib.util
import itertools
import sys
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from poncif.backends.catalog import kind_of
from support.backends import Preview, opened, request

KINDS = ["folding", "travel", "children's", "electric", "handmade"]
THINGS = ["umbrella", "toaster", "coffee mug", "bicycle", "desk lamp", "backpack"]
TAGLINE = "Write a one-line marketing tagline for the product."

LABELS = {
    "BUG": "something that worked, or that the manual promises, fails or gives a wrong result",
    "FEATURE": "the writer wants the product to do something that it does not do today",
    "QUESTION": "the writer asks how to do something, and nothing is reported as broken",
    "BILLING": "anything about invoices, payments, refunds, prices or a change of plan",
}
TICKETS = {
    "BUG": "The export button gives an empty file since Monday.",
    "FEATURE": "Could you add a dark theme?",
    "QUESTION": "Where do I change the language of the weekly report that goes to my team?",
    "BILLING": "I was charged twice in March and I would like one of the two payments back.",
}
ASIDES = [
    "",
    " Thanks.",
    " We are a team of twelve.",
    " It is not urgent, but my manager keeps asking.",
    " I wrote about this last week and got no answer, so I am trying again.",
    " We use the desktop app on Windows, and two of my colleagues use the web version.",
    " I looked through the help centre and the forum first, and found nothing that fits our case.",
    " Sorry if this is the wrong place. I took over this account from someone who has left, and"
    " I am still finding my way around it.",
]
CLASSIFIER = "\n".join(
    [
        "Classify the support ticket. Answer with one label and nothing else.",
        *(f"{label}: {meaning}." for label, meaning in LABELS.items()),
        "Examples:",
        *(f"Ticket: {text}\nLabel: {label}" for label, text in TICKETS.items()),
    ]
)


def workloads():
    products = [f"{kind} {thing}" for kind, thing in itertools.product(KINDS, THINGS)]
    tickets = [text + aside for text, aside in itertools.product(TICKETS.values(), ASIDES)]
    tickets = tickets[::3] + tickets[1::3] + tickets[2::3]
    return {
        "30 taglines": [request(text, system=TAGLINE, max_tokens=30) for text in products],
        "32 tickets": [
            request(f"{CLASSIFIER}\nTicket: {text}\nLabel:", temperature=0, max_tokens=8)
            for text in tickets
        ],
    }


def worker_cpu():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


async def measure(backend, requests):
    turns, arrivals = asyncio.Semaphore(kind_of("local").concurrency), []

    async def ask(each):
        async with turns:
            answer = await backend.complete(each, Preview())
            arrivals.append(time.monotonic() - start)
            return answer

    start, cpu = time.monotonic(), worker_cpu()
    answers = await asyncio.gather(*map(ask, requests))
    tokens_in = sum(answer.tokens_in for answer in answers) / len(answers)
    tokens_out = sum(answer.tokens_out for answer in answers) / len(answers)
    memory = max(child.memory_info().rss for child in psutil.Process().children())
    return (
        f"{tokens_in:.0f} / {tokens_out:.0f} | {arrivals[0]:.1f} s | {arrivals[-1]:.1f} s"
        f" | {worker_cpu() - cpu:.1f} s | {memory / 1e9:.1f} GB"
    )


async def table():
    print("| Task | Tokens in / out | First answer | All answers | CPU | Memory after |")
    print("|---|---|---|---|---|---|")
    async with opened("local") as backend:
        for name, requests in workloads().items():
            print(f"| {name} | {await measure(backend, requests)} |")


def main():
    if importlib.util.find_spec("ctranslate2"):
        asyncio.run(table())
    else:
        print("Skipped: the `local` extra is not installed.")


if __name__ == "__main__":
    main()
