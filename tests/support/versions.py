"""Gives a prompt a history of scripted answers, or builds reports with no store at all."""

import json
import random
import re
from statistics import NormalDist, fmean, pstdev

from poncif.analysis.report import build_report
from poncif.records import Answer, Case, Target
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring
from support.cli import make_project, poncif, write_prompt
from support.messages_server import Reply

SCORED = "fields:\n  score: number 1..10\n"


class Takes:
    """A project whose every `run` is a new version with the answers given, one for each case."""

    def __init__(self, folder, server, cases, front=""):
        self.cases = [f"case {n + 1}" for n in range(cases)] if isinstance(cases, int) else cases
        self.server, self.front, self.count = server, front, 0
        self.prompt = make_project(folder, self.cases, server, front=front)

    def run(self, answers, *options, words="Answer this."):
        self.count += 1
        self.body = f"{words}\nTake {self.count}: {{{{text}}}}"
        self.configure(self.front)
        self.script(self.cases, answers)
        done = poncif("run", self.prompt, *options)
        assert done.exit_code in (0, 1), done.output
        return done

    def configure(self, front):
        self.front = front
        write_prompt(self.prompt, self.body, self.server, front)

    def script(self, cases, answers):
        texts = [case["text"] if isinstance(case, dict) else case for case in cases]
        self.server.replies = [
            Reply(f": {re.escape(text)}$", written(answer))
            for text, answer in zip(texts, answers, strict=True)
        ]


def written(answer):
    """A number stands for `{"score": number}`."""
    if isinstance(answer, str):
        return answer
    return json.dumps(answer if isinstance(answer, dict) else {"score": answer})


def scores_with_variance(variance, seed, *, size=30, kinship=0.0):
    """Bell-shaped around 6. `kinship` is how far one case keeps its place between seeds."""
    dice = random.Random(seed)
    places = [NormalDist().inv_cdf((n + 0.5) / size) for n in range(size)]
    drawn = [
        kinship * place + (1 - kinship**2) ** 0.5 * other
        for place, other in zip(places, dice.sample(places, size), strict=True)
    ]
    mean, scale = fmean(drawn), variance**0.5 / pstdev(drawn)
    return [round(6 + (value - mean) * scale, 4) for value in drawn]


def report_of(answers, *, expected=None, **scoring):
    """A list among `answers` is one case's repeats; None is a failed call."""
    grader, results = Grader(Scoring(**scoring)), []
    for at, given in enumerate(answers):
        name = str(at + 1)
        case = Case(name, name, f"case {name}", expected=(expected[at],) if expected else ())
        for sample, one in enumerate(given if isinstance(given, list) else [given]):
            answer = Answer("", "error") if one is None else Answer(written(one))
            results.append(grader.grade(case, sample, answer))
    return build_report(results, grader, discoveries=[])


def target(text):
    metric, comparator, threshold = text.split()
    return Target(text, metric, comparator, float(threshold))
