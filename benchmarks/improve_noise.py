"""How often `poncif improve` keeps a change, with scripted models whose true gain is known.

python benchmarks/improve_noise.py [TRIALS]
"""

import itertools
import json
import random
import sys
import tempfile
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support import scripted
from support.cli import make_project, poncif


def classifier(seed, gain):
    def model(text):
        chance = 0.6 + gain * ("Examples:" in text)
        return scripted.label_for(text, right=random.Random(f"{seed}{text}").random() < chance)

    return model, scripted.tickets, scripted.CLASSIFY


def generator(seed, gain):
    def model(text):
        lot = random.Random(f"{seed}{text}")
        worn = lot.random() < 0.5 - gain * ("BANNED" in text)
        return "You look like someone who " * worn + scripted.words(lot.random())

    return model, scripted.subjects, scripted.ROAST


def trial(kind, cases, gain, seed):
    attempts = itertools.count()
    with scripted.ScriptedServer() as server, tempfile.TemporaryDirectory() as folder:
        server.model, make_cases, body = kind(seed, gain)
        server.writer = scripted.rewriting(lambda old: f"Take care ({next(attempts)}).\n{old}")
        prompt = make_project(Path(folder), make_cases(cases), server, body=body + scripted.CUE)
        done = poncif("improve", prompt, *scripted.WRITER, "--seed", seed, "--json")
    return json.loads(done.stdout)


def main():
    trials = int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"| Model | Cases | True gain | Start kept, of {trials} | On `plateau` | Mean calls |")
    print("|---|---|---|---|---|---|")
    for kind, cases, gain in (
        (classifier, 30, 0),
        (classifier, 120, 0),
        (generator, 30, 0),
        (classifier, 120, 0.15),
        (classifier, 120, 0.3),
        (generator, 30, 0.45),
    ):
        results = [trial(kind, cases, gain, seed) for seed in range(trials)]
        kept = sum(result["best"] == result["start"] for result in results)
        plateaus = sum(result["stopped"] == "plateau" for result in results)
        calls = fmean(result["calls"] for result in results)
        cells = (kind.__name__, cases, f"{gain * 100:.0f} points", kept, plateaus, f"{calls:.0f}")
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
