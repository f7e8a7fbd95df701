"""`kill -9` at random moments of runs, from start-up to the report: what is lost or paid twice."""

import json
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from harness.install import install_wheel
from harness.jobs import write_job
from harness.server import Server, serving
from harness.stopwatch import clean_environment

KILLS = 50
CASES = 1_000
CONCURRENCY = 8
SEED = 1

Answers = dict[int, str]


def start(folder: Path, program: Path) -> subprocess.Popen:
    return subprocess.Popen(
        [program, "run", "job", "--json", f"--concurrency={CONCURRENCY}"],
        cwd=folder,
        env=clean_environment(folder),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def totals(output: bytes) -> dict:
    report = json.loads(output)
    del report["metrics"]["duration.mean"]
    return report


def inspect(folder: Path) -> tuple[bool, Answers]:
    """Reads a copy, so that poncif itself meets the store as the kill left it."""
    if not (folder / "runs" / "poncif.db").exists():
        return True, {}
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder / "runs", copy, dirs_exist_ok=True)
        with closing(sqlite3.connect(Path(copy, "poncif.db"))) as store:
            sound = store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            created = store.execute("PRAGMA user_version").fetchone()[0]
            return sound, dict(store.execute("SELECT id, text FROM answers")) if created else {}


def kill_until_done(
    folder: Path, program: Path, server: Server, whole: dict, moments: list[float], tally: Counter
) -> None:
    """One job: killed at each next moment until it outruns one, then checked against `whole`."""
    write_job(folder, server, CASES)
    case_of = {result["text"]: at for at, result in enumerate(whole["results"])}
    safe: Answers = {}
    while True:
        with start(folder, program) as process:
            try:
                output = process.communicate(timeout=moments[-1] if moments else None)[0]
            except subprocess.TimeoutExpired:
                output = None
                process.kill()
        called = {case for _, case in server.take_log()}
        sound, now = inspect(folder)
        tally["unsound stores"] += not sound
        tally["stored answers lost"] += len(safe.items() - now.items())
        tally["stored answers paid for again"] += len(called & {case_of[t] for t in safe.values()})
        safe = now
        if output is not None:
            tally["jobs resumed to their end"] += 1
            tally["answers stored twice"] += len(safe) - len(set(safe.values()))
            tally["reports unlike an uninterrupted run's"] += totals(output) != whole
            return
        moments.pop()
        dropped = len(called - {case_of[text] for text in safe.values()})
        tally["kills"] += 1
        tally["kills with calls in flight"] += dropped > 0
        name = f"most calls in flight lost at one kill (concurrency {CONCURRENCY})"
        tally[name] = max(tally[name], dropped)


def main() -> None:
    if not shutil.which("uv"):
        print("Skipped: building and installing the wheel needs uv.")
        return
    draw, tally = random.Random(SEED), Counter(kills=0)
    with tempfile.TemporaryDirectory() as name, serving(delay=0.01) as server:
        scratch = Path(name)
        program = install_wheel(scratch) / "bin" / "poncif"
        write_job(scratch / "whole", server, CASES)
        began = time.monotonic()
        whole = totals(start(scratch / "whole", program).communicate()[0])
        seconds = time.monotonic() - began
        server.take_log()
        moments = [draw.uniform(0, 0.7 * seconds) for _ in range(KILLS)]
        while moments:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            kill_until_done(folder, program, server, whole, moments, tally)
    print(f"| jobs of {CASES:,} cases | count |\n|---|--:|")
    for what, count in tally.items():
        print(f"| {what} | {count} |")


if __name__ == "__main__":
    main()
