"""Models side by side: the time for three against one, and how often "no worse" is wrong.

python benchmarks/grid.py [speed | claims]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from poncif.analysis.report import Report, build_report
from poncif.analysis.versions.grid import grid_of
from poncif.records import Answer, Case
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring

SERVER = Path(__file__).parent.parent / "tests" / "support" / "messages_server.py"
LABELS = ("yes", "no")
TRIALS = 400
MIXES = ((2, 0.0), (2, 0.9), (4, 0.9))
"""How many models, and how much of their luck they share."""


def speed(cases: int = 200) -> None:
    with ExitStack() as stack:
        urls = []
        for _ in range(3):
            command = [sys.executable, str(SERVER), "--delay", "1"]
            server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(server.terminate)
            assert server.stdout
            urls.append(f"{server.stdout.readline().decode().strip()}/v1")
        one, three = (_seconds(urls[:count], cases) for count in (1, 3))
    print(f"{cases} cases at 1 s: one model {one:.1f} s, three {three:.1f} s", end=" ")
    print(f"({three / one - 1:+.1%})")


def _seconds(urls: list[str], cases: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.md").write_text("{{text}}\n")
        rows = "".join(f"{at} {LABELS[at % 2]},{LABELS[at % 2]}\n" for at in range(cases))
        (folder / "job.csv").write_text(f"text,label\n{rows}")
        command = [sys.executable, "-m", "poncif", "run", "job.md", "--json"]
        for at, url in enumerate(urls):
            command += ["--model", f"openai:m{at}", "--base-url", url]
        started = time.monotonic()
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        took = time.monotonic() - started
    document = json.loads(done.stdout)
    assert [len(run["results"]) for run in document.get("runs", [document])] == [cases] * len(urls)
    return took


def claims() -> None:
    """The best model is right 85% of the time. `shared` is how often a case's luck is common."""
    print("| cases | models | shared | 10 points worse | 5 points worse | as good |")
    print("|--:|--:|--:|--:|--:|--:|")
    for cases in (20, 50, 200, 500):
        for models, shared in MIXES if cases < 500 else MIXES[:2]:
            rates = (_claimed(cases, models, shared, gap) for gap in (0.1, 0.05, 0.0))
            print(f"| {cases} | {models} | {shared:.0%} | {' | '.join(rates)} |", flush=True)


def _claimed(count: int, models: int, shared: float, gap: float) -> str:
    """How often any of the models that are `gap` behind the first is called no worse."""
    dice = random.Random(f"{count} {models} {shared} {gap}")
    grader = Grader(Scoring(task="classify", labels=LABELS))
    cases = [Case(str(at), str(at), str(at), expected=(LABELS[at % 2],)) for at in range(count)]
    graded = [
        [grader.grade(case, 0, Answer(LABELS[(at + wrong) % 2])) for wrong in (0, 1)]
        for at, case in enumerate(cases)
    ]

    def report(truth: float, luck: list[float]) -> Report:
        draws = (common if dice.random() < shared else dice.random() for common in luck)
        results = [both[draw >= truth] for both, draw in zip(graded, draws, strict=True)]
        return build_report(results, grader)

    outcomes: Counter[bool] = Counter()
    for _ in range(TRIALS):
        luck = [dice.random() for _ in cases]
        truths = [0.85, *[0.85 - gap] * (models - 1)]
        grid = grid_of([(str(at), report(truth, luck)) for at, truth in enumerate(truths)])
        outcomes[any(entry.model != "0" for entry in grid.no_worse)] += 1
    return f"{outcomes[True] / TRIALS:.1%}"


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "claims"):
        {"speed": speed, "claims": claims}[part]()
