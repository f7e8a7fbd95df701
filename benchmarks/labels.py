"""How well and how quickly the label reader reads classifiers' answers.

Further sets may be named as arguments: JSON lines with `labels`, `answer` and `expected`.
"""

import sys
import time
from pathlib import Path

from poncif.reading.labels import LabelReader

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE_SETS = sorted((ROOT.parent / "shared" / "data").glob("labels*.jsonl"))
LABELS = ("BUG", "BILLING", "FEATURE", "QUESTION")
REASONING = "The page could be a BILLING matter, but the button fails, which is not a QUESTION. "
ANSWERS = {
    "A plain label": "BUG",
    "Another spelling": "**Bug.**\n",
    "A sentence": "This is not a feature request but a bug.",
    "JSON with reasoning": f'{{"reasoning": "{REASONING}", "label": "BUG"}}',
    "1 kB of reasoning": REASONING * 12 + "\nFinal answer: BUG",
    "100 kB of reasoning": REASONING * 1_200 + "\nFinal answer: BUG",
    "1 MB of reasoning": REASONING * 12_000 + "\nFinal answer: BUG",
}
SECONDS_EACH = 0.3


def print_quality() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from support.label_answers import BATCHES, misread, read_batch, read_jsonl

    sets = {path.name: read_jsonl(path) for path in [*OUTSIDE_SETS, *map(Path, sys.argv[1:])]}
    for path in BATCHES:
        sets.setdefault(path.stem.partition("-")[0], []).extend(read_batch(path))
    print("| Set | Answers | Right | Wrong label | Left unread |\n|---|---|---|---|---|")
    for name, samples in sets.items():
        wrong, unread = map(len, misread(samples))
        right = 1 - (wrong + unread) / len(samples)
        print(f"| {name} | {len(samples)} | {right:.1%} | {wrong} | {unread} |")


def print_speed() -> None:
    reader = LabelReader(LABELS)
    print("\n| Answer | CPU time |\n|---|---|")
    for name, answer in ANSWERS.items():
        assert reader.read(answer).label == "BUG", name
        readings, spent = 1, 0.0
        while spent < SECONDS_EACH:
            readings *= 4
            start = time.process_time()
            for _ in range(readings):
                reader.read(answer)
            spent = time.process_time() - start
        print(f"| {name} | {spent / readings * 1e6:,.1f} µs |")


def main() -> None:
    print_quality()
    print_speed()


if __name__ == "__main__":
    main()
