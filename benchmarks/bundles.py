"""Time and peak memory of exporting and importing a history of 100,000 answers."""

import random
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from harness.jobs import write_job
from harness.server import serving
from harness.stopwatch import measure
from poncif.engine.workspace import Workspace
from poncif.records import Answer, Rating

VERSIONS = 10
CASES = 10_000
WORDS_AN_ANSWER = 100
RATED_EVERY = 100


def write_history(prompt: Path) -> None:
    """Answers of random words, which pack no better than a model's."""
    dice = random.Random(1)
    words = [dice.randbytes(dice.randint(1, 4)).hex() for _ in range(5_000)]
    workspace = Workspace(prompt)
    with closing(workspace.store) as store, store.database.transaction():
        for number in range(VERSIONS):
            sheet = workspace.live_sheet(workspace.load(f"{workspace.project.source} {number}"))
            version = store.versions.give_number(store.versions.begin_run(sheet.version))
            for at, row in enumerate(sheet.rows):
                answer = Answer(" ".join(dice.choices(words, k=WORDS_AN_ANSWER)), model="test")
                answer_id = store.answers.add(row.slot, answer, version.id, row.case.key)
                if not at % RATED_EVERY:
                    store.answers.rate(answer_id, Rating(True))


def main() -> None:
    program = Path(sys.executable).with_name("poncif")
    with tempfile.TemporaryDirectory() as scratch, serving() as server:
        ours, theirs, bundle = (Path(scratch, name) for name in ("ours", "theirs", "job.poncif"))
        prompt = write_job(ours, server, CASES)
        shutil.copytree(ours, theirs)
        write_history(prompt)
        print(f"| {VERSIONS * CASES:,} answers | wall | CPU | peak memory |\n|---|--:|--:|--:|")
        for name, folder, command in (
            ("export", ours, ["export", prompt, "-o", bundle]),
            ("import", theirs, ["import", bundle]),
            ("the same import again", theirs, ["import", bundle]),
        ):
            used = measure([program, *command], folder)
            print(f"| {name} | {used.wall:.1f} s | {used.cpu:.1f} s | {used.megabytes:.0f} MB |")
            if name == "import":
                assert f"{VERSIONS * CASES:,} answers" in (folder / "output.txt").read_text()
        print(f"\nThe bundle takes {bundle.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
