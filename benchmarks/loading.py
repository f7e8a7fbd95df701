"""CPU time to load cases, build their requests, re-read a saved prompt and relabel a case."""

import csv
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from poncif.project.case_edits import set_expected
from poncif.project.images import ImageStore
from poncif.project.loader import load_project
from poncif.project.requests import RequestBuilder

WORDS = ["export", "facture", "crash", "écran", "login,", "slow", "dark", "mode", "why", "refund"]
LABELS = ["BUG", "FEATURE", "QUESTION", "BILLING"]
PROMPT = """---
model: openai:test
targets:
  - accuracy > 90%
---
Classify as BUG, FEATURE, QUESTION or BILLING. Draft NUMBER.
{% if lang == "fr" %}It is in French.{% endif %}
Ticket: {{text}}
"""


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def write_cases(path: Path, count: int) -> None:
    draw = random.Random(count)
    rows = [
        {"text": " ".join(draw.choices(WORDS, k=16)), "lang": "fr", "label": draw.choice(LABELS)}
        for _ in range(count)
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)


def measure(folder: Path, suffix: str, count: int) -> list[float]:
    prompt = folder / "demo.md"
    prompt.write_text(PROMPT)
    write_cases(prompt.with_suffix(suffix), count)
    load = cpu(lambda: load_project(prompt))
    saves = []
    for number in range(15):
        prompt.write_text(PROMPT.replace("NUMBER", str(number)))
        saves.append(cpu(lambda: load_project(prompt)))
    project = load_project(prompt)
    assert project.recipe and len(project.cases) == count
    builder = RequestBuilder(project.recipe, ImageStore(folder))
    build = cpu(lambda: [builder.build(case) for case in project.cases])
    relabel = cpu(lambda: set_expected(project, project.cases[-1], LABELS[:2]))
    return [load, build, statistics.median(saves), relabel]


def main() -> None:
    print("| cases | first load | all requests | prompt saved | one case relabelled |")
    print("|---|---|---|---|---|")
    for suffix, count in ((".csv", 100), (".csv", 10_000), (".csv", 100_000), (".jsonl", 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            times = " | ".join(f"{1000 * t:,.1f} ms" for t in measure(Path(folder), suffix, count))
        print(f"| {count:,} in {suffix} | {times} |")


if __name__ == "__main__":
    main()
