"""Sets of texts with known clichés, and how well a finder does on them."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from poncif.text import fold

SETS = Path(__file__).resolve().parents[1] / "cliches" / "sets"
HOSTS = {"en": "control-property-en", "fr": "control-kitchenware-fr", "it": "control-weather-it"}
TOP = 5


class TextSet(NamedTuple):
    name: str
    texts: list
    truth: list
    """For each cliché, the indexes of the texts that use it. Empty for a control."""


def read_set(path):
    """`# A: pattern` declares a cliché; `AB|text` is a text that uses A and B."""
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = [line.split("|", 1) for line in lines if not line.startswith("#")]
    marks = [line[2] for line in lines if line.startswith("#")]
    truth = [{at for at, (used, _) in enumerate(rows) if mark in used} for mark in marks]
    return TextSet(path.stem, [text for _, text in rows], truth)


def own_sets(folder):
    return [read_set(path) for path in sorted((SETS / folder).glob("*.txt"))]


def tuning_texts(name):
    return read_set(SETS / "tuning" / f"{name}.txt").texts


def grafted_sets(folder):
    """Each template of `grafts/`, in a few texts among others of its language that have none."""
    for path in sorted((SETS / folder / "grafts").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("# ")[1:]:
            name, *texts = block.splitlines()
            yield TextSet(name, texts + tuning_texts(HOSTS[path.stem]), [set(range(len(texts)))])


def public_sets(data):
    for folder in sorted((data / "cliches").iterdir()):
        lines = (folder / "outputs.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        place = {row["id"]: at for at, row in enumerate(rows)}
        cliches = json.loads((folder / "truth.json").read_text(encoding="utf-8"))["cliches"]
        truth = [{place[name] for name in cliche["ids"]} for cliche in cliches]
        yield TextSet(folder.name, [row["text"] for row in rows], truth)


def tally(sets, finder):
    """Counts over the sets. `finder` gives (pattern, indexes) pairs, best first."""
    counts = Counter()
    for _, texts, truth in sets:
        top = [(pattern, set(members)) for pattern, members in finder(texts)][:TOP]
        counts["listed"] += len(top)
        counts["redundant"] += sum(
            any(_repeats(entry, earlier) for earlier in top[:at]) for at, entry in enumerate(top)
        )
        if not truth:
            counts.update(controls=1, silent=not top)
            continue
        found = [members for _, members in top]
        counts.update(sought=min(TOP, len(truth)), found=_paired(found, truth))
        counts.update(sets=1, first=_paired(found[:1], truth))
    return counts


def _paired(found, truth):
    """The most clichés that can each be given an entry of their own, with F1 of 0.7 or more."""
    if not found:
        return 0
    first, *rest = found
    pairings = [
        1 + _paired(rest, [other for other in truth if other is not known])
        for known in truth
        if 2 * len(first & known) >= 0.7 * (len(first) + len(known))
    ]
    return max([_paired(rest, truth), *pairings])


def _repeats(entry, earlier):
    words = [set(re.findall(r"\w+", fold(pattern))) for pattern, _ in (entry, earlier)]
    return _overlap(entry[1], earlier[1]) >= 0.7 and _overlap(*words) >= 0.5


def _overlap(ours, theirs):
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))
