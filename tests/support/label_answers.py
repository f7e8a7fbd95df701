"""Classifier answers with the label that each states, and how the reader scores on them.

A batch is a text file of model-written, model-labelled answers. `# A, B` sets the labels;
each other line is `LABEL :: answer`, with `-` for no single label and `\\n` for a line break.
"""

import json
from pathlib import Path
from typing import NamedTuple

from poncif.reading.labels import LabelReader

BATCHES = sorted((Path(__file__).parents[1] / "classification" / "answers").glob("*.txt"))


class Sample(NamedTuple):
    labels: tuple[str, ...]
    answer: str
    expected: str | None


def read_batch(path):
    samples, labels = [], ()
    for line in filter(None, path.read_text(encoding="utf-8").split("\n")):
        if line.startswith("# "):
            labels = tuple(line[2:].split(", "))
        else:
            expected, _, answer = line.partition(" :: ")
            assert expected in (*labels, "-"), line
            answer = answer.replace("\\n", "\n")
            samples.append(Sample(labels, answer, None if expected == "-" else expected))
    return samples


def read_jsonl(path):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Sample(tuple(row["labels"]), row["answer"], row["expected"]) for row in rows]


def misread(samples):
    """The samples given a wrong label, and those left unread though they state one."""
    wrong, unread = [], []
    for sample in samples:
        reading = LabelReader(sample.labels).read(sample.answer)
        if reading.label != sample.expected:
            (unread if reading.label is None else wrong).append((sample, reading))
    return wrong, unread
