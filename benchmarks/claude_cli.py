"""The `claude:` backend on the real CLI (see .ci/install-claude) and a loopback server."""

import asyncio
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.backends import ask, descendants, opened
from support.claude_cli import find_claude, isolated_claude
from support.cli import PONCIF, make_project
from support.messages_server import MessagesServer, estimate_tokens

SYSTEM = "You are terse."
FRESH_CASES = 8
POOLED_CASES = 240


def cpu_of_children():
    """Of the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(folder, count):
    """Wall and CPU seconds of a whole `poncif run`, the CLI's processes included."""
    cases = [f"Case {number}" for number in range(count)]
    prompt = make_project(folder, cases, body=SYSTEM, front="model: claude:sonnet\neffort: low")
    start, cpu = time.monotonic(), cpu_of_children()
    done = subprocess.run([*PONCIF, "run", prompt, "--json"], capture_output=True, check=True)
    seconds = time.monotonic() - start, cpu_of_children() - cpu
    assert [result["text"] for result in json.loads(done.stdout)["results"]] == cases
    return seconds


def extra_tokens(server, *ours):
    body = server.requests[-1]["body"]
    sent = estimate_tokens([body.get(key) for key in ("system", "messages", "tools")])
    return sent - estimate_tokens(list(ours))


def plain_call(folder):
    command = [find_claude(), "--print", "--model", "sonnet", "--effort", "low", "Hello"]
    subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True)


async def one_process_a_case():
    """CPU seconds a case, with the same lean flags as the pool."""
    cpu = cpu_of_children() + time.thread_time()
    for number in range(FRESH_CASES):
        async with opened("claude:sonnet") as backend:
            await ask(backend, f"Case {number}")
    return (cpu_of_children() + time.thread_time() - cpu) / FRESH_CASES


async def warm_pool(server):
    """CPU seconds a case, and seconds from a new prompt to its first request."""

    def cpu():
        return time.thread_time() + sum(sum(each.cpu_times()[:2]) for each in descendants())

    async def ask_all(count):
        await asyncio.gather(*(ask(backend, f"Case {n}", system=SYSTEM) for n in range(count)))

    async with opened("claude:sonnet") as backend:
        await ask_all(16)
        before = cpu()
        await ask_all(POOLED_CASES)
        each = (cpu() - before) / POOLED_CASES
        await asyncio.sleep(0.2)
        saved = time.time()
        await ask(backend, "Case", system="Another prompt.")
        return each, server.requests[-1]["time"] - saved


def main():
    if find_claude() is None:
        print("Skipped: run .ci/install-claude first.")
        return
    with tempfile.TemporaryDirectory() as name, MessagesServer() as server:
        folder = Path(name)
        with isolated_claude(server, folder):
            plain_call(folder)
            plain_tokens = extra_tokens(server, "Hello")
            fresh = asyncio.run(one_process_a_case())
            pooled, latency = asyncio.run(warm_pool(server))
            whole = run(folder / "many", POOLED_CASES)[1] / POOLED_CASES
            tokens = extra_tokens(server, SYSTEM, "Case 239")
            server.delay = 2.0
            wall = run(folder / "slow", 30)[0]
    rows = [
        ("Tokens added to a request", tokens, "under 500"),
        ("Tokens added by a plain `claude --print`", f"{plain_tokens:,}", ""),
        ("`poncif run`, 30 cases at 2 s each", f"{wall:.1f} s", "12 s"),
        ("CPU a case, one process a case", f"{fresh * 1000:.0f} ms", ""),
        ("CPU a case, warm pool", f"{pooled * 1000:.0f} ms ({pooled / fresh:.0%})", "20%"),
        (
            f"CPU a case, `poncif run` of {POOLED_CASES} cases, start-up included",
            f"{whole * 1000:.0f} ms ({whole / fresh:.0%})",
            "20%",
        ),
        ("From a new prompt to its first request, warm pool", f"{latency * 1000:.0f} ms", ""),
    ]
    print("| Figure | Measured | Target |\n|---|---|---|")
    for row in rows:
        print("| {} | {} | {} |".format(*row))
    print(f"\n{psutil.cpu_count()} cores, load average {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
