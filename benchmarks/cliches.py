"""Quality, speed and memory of cliché discovery, beside a plain count of n-grams."""

import json
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from importlib import metadata
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from poncif.analysis.cliches import Pattern, find_cliches, members_of
from support.cliche_sets import grafted_sets, own_sets, public_sets, tally, tuning_texts
from support.shared_data import DATA

LOG = DATA / "speed" / "outputs-10k.jsonl"
LONGEST_NGRAM = 6
# The peak is read in a small parent, as a child starts with its parent's own peak.
PEAK = (
    "import resource, subprocess, sys; subprocess.check_output(sys.argv[1:])"
    "; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def ngrams(text):
    words = re.findall(r"\w+", text.lower())
    for size in range(2, LONGEST_NGRAM + 1):
        yield from zip(*(words[at:] for at in range(size)), strict=False)


def count_ngrams(texts):
    return Counter(gram for text in texts for gram in set(ngrams(text)))


def ngram_finder(texts):
    """The n-grams in 15% of the texts, commonest first, less those of the same texts."""
    holders = defaultdict(set)
    for index, text in enumerate(texts):
        for gram in ngrams(text):
            holders[gram].add(index)
    kept = []
    for gram, members in sorted(holders.items(), key=lambda item: (-len(item[1]), -len(item[0]))):
        fresh = all(len(members & other) < 0.7 * len(members) for _, other in kept)
        if len(members) >= 0.15 * len(texts) and fresh:
            kept.append((" ".join(gram), members))
    return kept


def poncif_finder(texts):
    return [(cliche.pattern, cliche.ids) for cliche in find_cliches(texts)]


def quality():
    groups = {
        "model-written, one line, first group": [
            known
            for folder in ("tuning", "harder")
            for known in (*own_sets(folder), *grafted_sets(folder))
        ],
        "model-written, one line, second group": own_sets("blind"),
    }
    if DATA.is_dir():
        public = list(public_sets(DATA))
        groups["optional data, planted and controls"] = [s for s in public if s.name[:4] != "real"]
        groups["optional data, real outputs"] = [s for s in public if s.name[:4] == "real"]
        groups["optional data, long texts"] = list(public_sets(DATA / "long"))
    print("| Sets | Finder | Found in top 5 | First is right | Redundant | Silent controls |")
    print("|---|---|---|---|---|---|")
    ratios = (
        ("found", "sought"),
        ("first", "sets"),
        ("redundant", "listed"),
        ("silent", "controls"),
    )
    for name, sets in groups.items():
        for label, finder in (("poncif", poncif_finder), ("n-grams", ngram_finder)):
            counts = tally(sets, finder)
            cells = [f"{counts[a]:d}/{counts[b]}" if counts[b] else "–" for a, b in ratios]
            print(f"| {name} | {label} | {' | '.join(cells)} |")


def cpu(work, texts):
    """The least CPU time of a few goes, as text."""
    times = []
    while len(times) < 7 and sum(times) < 2:
        start = time.process_time()
        work(texts)
        times.append(time.process_time() - start)
    return f"{min(times) * 1000:,.0f} ms"


def speed():
    short = [text for found in own_sets("tuning") for text in found.texts]
    inputs = {"30 short answers": tuning_texts("horoscopes-en")}
    if DATA.is_dir():
        log = [json.loads(line)["text"] for line in LOG.read_text(encoding="utf-8").splitlines()]
        letters = next(s for s in public_sets(DATA) if s.name == "real-reference-letters-en")
        stories = next(s for s in public_sets(DATA / "long") if "stories" in s.name).texts
        inputs |= {
            "40 stories, 250 kB": stories,
            "400 stories, 2.5 MB": [f"{text} {turn}" for turn in range(10) for text in stories],
            "30 hotel reviews": log[:30],
            "30 reference letters, dense with clichés": letters.texts,
            "1,000 hotel reviews": log[:1000],
            "10,000 hotel reviews": log,
            "100,000 hotel reviews": [f"{text} {turn}" for turn in range(10) for text in log],
        }
    inputs |= {
        "100,000 short answers": [f"{short[at % len(short)]} {at}" for at in range(100_000)],
        "1,000 identical answers": [short[0]] * 1000,
        "30 answers and one of 1 MB": [
            *inputs["30 short answers"],
            (" ".join(short) * 99)[: 10**6],
        ],
        "1,000 empty answers": [""] * 1000,
    }
    print("| Input | Discovery, CPU | Counting n-grams, CPU |\n|---|---|---|")
    for name, texts in inputs.items():
        print(f"| {name} | {cpu(find_cliches, texts)} | {cpu(count_ngrams, texts)} |")
    gaps = [Pattern.parse("a … " * 50 + "b")]
    matching = cpu(lambda texts: members_of(gaps, texts), ["b " + "a " * 500_000])
    print(f"| A flagged pattern with 50 gaps, on 1 MB of its own words | {matching} | – |")


def memory():
    command = [sys.executable, "-c", PEAK, sys.executable, "-m", "poncif", "cliches", str(LOG)]
    peak = int(subprocess.run(command, capture_output=True, check=True).stdout)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"Peak memory of `poncif cliches` on the 10,000 reviews: {megabytes:.0f} MB")


def loading():
    """What the first search of a process pays once, and what the word lists take on disk."""
    code = (
        "import time; from poncif.analysis.cliches.frequencies import ordinary_rates"
        "; start = time.process_time(); ordinary_rates('en', {'a'})"
        "; print(time.process_time() - start)"
    )
    seconds = min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))
    print(f"Loading the English word frequencies, CPU: {seconds * 1000:.0f} ms")
    names = ("wordfreq", "ftfy", "langcodes", "locate", "msgpack", "wcwidth")
    size = sum(file.locate().stat().st_size for name in names for file in metadata.files(name))
    print(f"wordfreq and what only it needs, installed: {size / 1e6:.0f} MB")


def main():
    quality()
    print()
    speed()
    print()
    loading()
    if DATA.is_dir():
        print()
        memory()


if __name__ == "__main__":
    main()
