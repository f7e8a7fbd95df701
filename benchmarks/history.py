"""The CPU time and memory of comparing large runs, and of keeping a long history up to date."""

import argparse
import asyncio
import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from poncif.analysis.versions.compare import compare
from poncif.engine.history import Histories
from poncif.engine.workspace import Workspace
from poncif.records import Answer, Case, Rating

WORDS = [f"{a}{b}{c}" for a in "bdfglmnprstv" for b in ("a", "e", "i", "ou") for c in "klmnrst"]
LABELS = [f"topic{n}" for n in range(77)]
GENERATE = "fields: {line: text, score: number 1..10}\ntargets: [score.variance > 9]\n"
CLASSIFY = "targets: [accuracy > 95%]\n"


def answer_to(case: Case, take: int, dice: random.Random) -> str:
    if case.expected:
        return case.expected[0] if dice.random() < 0.8 else dice.choice(LABELS)
    first = 4 * (take % 10 * 3 + dice.randrange(6))  # six clichés, three of them new
    opening = WORDS[first : first + 4] * (dice.random() < 0.7)
    line = " ".join([*opening, *dice.choices(WORDS, k=14)])
    return json.dumps({"line": line, "score": dice.randint(3, 8)})


def stored(folder: Path, front: str, versions: int, cases: int) -> Workspace:
    """Writes answers straight into the store, as finished runs would have."""
    folder.mkdir()
    dice, prompt = random.Random(0), folder / "demo.md"
    labelled = front == CLASSIFY
    rows = [f"case {n}" + f",{LABELS[n % len(LABELS)]}" * labelled for n in range(cases)]
    (folder / "demo.csv").write_text("\n".join(["text" + ",label" * labelled, *rows]))
    prompt.write_text(f"---\nmodel: openai:none\n{front}---\nTake 0: {{{{text}}}}\n")
    workspace = Workspace(prompt)
    source, store = workspace.project.source, workspace.store
    for take in range(versions):
        sheet = workspace.live_sheet(workspace.load(source.replace("Take 0", f"Take {take}")))
        version = store.versions.give_number(store.versions.begin_run(sheet.version))
        with store.database.transaction():
            for row in sheet.rows:
                answer = Answer(
                    answer_to(row.case, take, dice), duration=dice.random(), tokens_out=20
                )
                store.answers.add(row.slot, answer, version.id)
    return workspace


def report(title: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"| {title} | {time.process_time() - started:.2f} s |", flush=True)


def comparisons(folder: Path) -> None:
    for name, front in (("text and a score", GENERATE), ("77 classes", CLASSIFY)):
        workspace = stored(folder / name, front, 2, 10_000)
        a, b = (workspace.sheet(workspace.version(number)).report() for number in (1, 2))
        report(f"compare two reports of 10,000 cases, {name}", lambda a=a, b=b: compare(a, b))


def long_history(folder: Path, versions: int) -> None:
    workspace = stored(folder / "long", GENERATE, versions, 1_000)
    histories, process = Histories(workspace), psutil.Process()

    async def first_figures() -> None:
        async for loaded in histories.updates():
            if loaded.summary.rows:
                return

    async def longest_stall() -> float:
        """How late the event loop gets while a whole history loads behind it."""

        async def load() -> None:
            async for _ in Histories(workspace).updates():
                pass

        loading, longest = asyncio.create_task(load()), 0.0
        while not loading.done():
            started = time.process_time()
            await asyncio.sleep(0.001)
            longest = max(longest, time.process_time() - started)
        return longest

    before = process.memory_info().rss
    size = f"{versions} versions of 1,000 cases"
    report(f"{size}: the first rows", lambda: asyncio.run(first_figures()))
    report("all rows, searching each version for clichés", histories.load)
    grown = (process.memory_info().rss - before) / 2**20
    report("all rows, at a later launch", Histories(workspace).load)
    report("again, with nothing changed", histories.load)
    sheet = workspace.sheet(workspace.version(versions))
    sheet.rate(sheet.rows[0], Rating(up=True))
    report("again, after a rating", histories.load)
    workspace.store.database.query("DELETE FROM cache WHERE name LIKE 'digest/%'")
    print(f"| longest wait of the screen, re-scoring all | {asyncio.run(longest_stall()):.2f} s |")
    print(f"| memory that the history takes | {grown:.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=200)
    versions = parser.parse_args().versions
    print("| Work | CPU |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        long_history(Path(folder), versions)
        comparisons(Path(folder))


if __name__ == "__main__":
    main()
