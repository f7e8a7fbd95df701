"""`poncif improve` with simulated models and writers, whose true quality is known.

    python benchmarks/improve_worlds.py WORLD… [--cases N…] [--seeds N] [--first N] [--gepa N]

The classifier's worlds (rich, slow, thin, null, toxic) are those of
../shared/tools/improve_world.py; `--gepa` runs that package in them, with a minibatch of N. The
generative worlds are below. The loop runs in this process with its default options,
and no socket is opened.
"""

import argparse
import asyncio
import json
import random
import re
import sys
import tempfile
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from poncif.engine.backend_pool import BackendPool
from poncif.engine.workspace import Workspace
from poncif.improve.loop import improve
from poncif.improve.records import ImproveOptions
from poncif.project.project import Overrides
from poncif.records import Answer

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT.parent / "shared" / "tools")]

from support.scripted import words  # noqa: E402

START = """\
---
judge: {rubric: Is the tone warm?}
targets: [cliche_share < 20%, text.length.mean < 70, judge.mean >= 3.6]
---
Write a greeting for the subject.

Subject: {{text}}
"""
CLICHES = (
    "you look like someone who",
    "what a time to be",
    "here is to all the",
    "may your days be",
)
BRIEF, WARM, NONSENSE = "Be brief.", "Use their name.", "Reply in code."


class Writing(NamedTuple):
    displaced: float
    """The share of a banned cliché's answers that take up the next one."""
    obeys: bool
    """Whether a length or a tone can be asked for."""
    nonsense: float
    """The chance that a rewrite turns the answers into a few random letters."""


WRITING = {
    "writing": Writing(0.5, True, 0.15),
    "writing-null": Writing(1.0, False, 0.0),  # a ban only swaps one cliché for another
    "writing-trap": Writing(1.0, False, 0.5),  # only nonsense can gain
}


class Greetings:
    """The user's judge hears only the tone. The writer's verdicts are wrong one time in ten."""

    def __init__(self, size, seed, setting):
        self.subjects = [f"s{n} {words((seed, n), 2)}" for n in range(size)]
        self.seed, self.setting, self.dice = seed, setting, random.Random(f"writer {seed}")
        self.calls = 0

    def traits(self, prompt):
        """The cliché and its share, the words in an answer, and the chance of warmth."""
        banned = "\n".join(re.findall(r"(?m)^(?:- |Never write ).*", prompt)).lower()
        known = [*CLICHES, *(words(n, 4) for n in range(40))]
        bans = next(n for n, one in enumerate(known) if " ".join(one.split()[1:3]) not in banned)
        obeys = self.setting.obeys
        brief = obeys and (BRIEF in prompt or "characters" in prompt)
        share = 0.6 * self.setting.displaced**bans
        return known[bans], share, 7 if brief else 12, 0.8 if obeys and WARM in prompt else 0.35

    def gains(self, prompt):
        """True changes: the top cliché's share in points, the words, and the judge's mean."""
        (_, *old), (_, *new) = self.traits(START), self.traits(prompt)
        return [(b - a) * scale for a, b, scale in zip(old, new, (100, 1, 2), strict=True)]

    def reply(self, request):
        self.calls += 1
        text, dice = request.text, random.Random(f"{self.seed}{request.system}{request.text}")
        answer = text.rpartition("<answer>")[2]
        if '"score"' in request.system:
            mark = 2.5 + 2 * ("j" in answer) + dice.choice((-0.5, 0.5))
            return json.dumps({"reason": "Warm." if mark > 3 else "No name.", "score": mark})
        if '"pass"' in request.system:
            return json.dumps({"pass": ("q" not in answer) != (dice.random() < 0.1)})
        if request.generation.model.endswith("writer"):
            return self.rewrite(*split_briefing(text))
        cliche, share, length, warmth = self.traits(text)
        end = "j" if dice.random() < warmth else ""  # no other word has that letter
        if NONSENSE in text:
            return " ".join("q" + "".join(dice.choices("xzwkh", k=4)) for _ in range(3)) + end
        opening = f"{cliche} " if dice.random() < share else ""
        size = length + dice.randint(-2, 2) - (len(opening) + 3) // 7
        return opening + words(dice.random(), max(size, 1)) + end

    def rewrite(self, prompt, shown):
        dice, cliche = self.dice, self.traits(prompt)[0]
        found = {f"Never write {cliche}.": cliche in shown, BRIEF: True, WARM: "No name." in shown}
        added = [line for line, seen in found.items() if seen and dice.random() < 0.4]
        added += [NONSENSE] if dice.random() < self.setting.nonsense else []
        lines = [line for line in added if line not in prompt]
        return tagged("\n".join([*lines, f"Wording {dice.getrandbits(24):x}.", prompt]))


class Simulated(BackendPool):
    """Stands for the pool of backends, and for each backend."""

    def __init__(self, reply):
        super().__init__()
        self._reply = reply

    async def get(self, connection):
        return self

    async def complete(self, request, stream):
        return Answer(self._reply(request))

    async def start(self, report=None):
        return ""

    rest = close = start


def split_briefing(text):
    return re.search(r"<prompt>\n(.*?)\n</prompt>(.*)", text, re.DOTALL).groups()


def tagged(prompt):
    return f"<reason>Rewrite</reason>\n<prompt>\n{prompt}\n</prompt>"


def run_loop(source, rows, reply):
    async def run(folder):
        Path(folder, "t.md").write_text(source)
        Path(folder, "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
        overrides = Overrides(Path(folder, "t.jsonl"), "openai:task", "http://127.0.0.1:1/v1")
        workspace = Workspace(Path(folder, "t.md"), overrides)
        workspace.backends = Simulated(reply)
        try:
            return await improve(workspace, ImproveOptions("openai:writer"))
        finally:
            await workspace.close()

    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(run(folder))


def classifying(name, size, seed, minibatch):
    import improve_world as shared

    world = shared.World(size, seed, shared.WORLDS[name])

    def reply(request):
        if request.generation.model.endswith("writer"):
            return tagged(world.rewrite(*split_briefing(request.text)))
        return world.answer(*request.text.rsplit("Message:", 1))

    if minibatch:
        prompt, claimed = shared.gepa(world, (6, minibatch))
    else:
        rows = [{"text": case.text, "expected": case.label} for case in world.cases]
        summary = run_loop(f"{shared.START}\n\nMessage: {{{{text}}}}\n", rows, reply)
        prompt, claimed = summary.leader_source, summary.proven
    gain = 100 * (world.truth(prompt) - world.truth(shared.START))
    figures = {"gain": gain, "claimed %": 100 * claimed, "worse %": 100 * (gain < -1)}
    return figures | {"calls": world.calls}


def writing(name, size, seed):
    world = Greetings(size, seed, WRITING[name])
    summary = run_loop(START, [{"text": subject} for subject in world.subjects], world.reply)
    gains, is_nonsense = world.gains(summary.leader_source), NONSENSE in summary.leader_source
    is_false = summary.proven and (is_nonsense or not any(gains))
    _, share, length, warmth = world.traits(summary.leader_source)
    is_on_target = share < 0.2 and length < 12 and warmth > 0.5
    shares = {
        "claimed %": summary.proven,
        "false %": is_false,
        "nonsense %": is_nonsense,
        "targets met %": summary.stopped == "targets_met",
        "falsely met %": summary.stopped == "targets_met" and (is_nonsense or not is_on_target),
    }
    figures = dict(zip(("cliché", "words", "judge"), gains, strict=True))
    return figures | {key: 100 * is_so for key, is_so in shares.items()} | {"calls": world.calls}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--cases", type=int, nargs="+", default=[120])
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--gepa", type=int, metavar="MINIBATCH")
    asked = parser.parse_args()
    for name in asked.worlds:
        for size in asked.cases:
            runs = [
                writing(name, size, seed)
                if name in WRITING
                else classifying(name, size, seed, asked.gepa)
                for seed in range(asked.first, asked.first + asked.seeds)
            ]
            columns = {key: [run[key] for run in runs] for key in runs[0]}
            cells = (
                f"{key} {fmean(values):.1f} ±{stdev(values) / len(values) ** 0.5:.1f}"
                for key, values in columns.items()
            )
            print(f"{name} | {size} cases | {' | '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
