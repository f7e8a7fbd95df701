"""Asks the writer whether a rewrite's answers still do the task, which no length or count shows."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from poncif.analysis.targets import Goal
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.improve.bench import Bench
from poncif.improve.writer import Form, OutOfBudget, Writer
from poncif.records import Case
from poncif.scoring.judge import Judging
from poncif.scoring.result import Result
from poncif.scoring.settings import Judge, Scoring

SAMPLE = 10
_SMALLEST_SAMPLE = 3
_REALLY_WORSE = 0.3
_NAME = "judge.task"
_DOING = "is reading the answers"
_FORM = Form(200, '{"reason": "', "}")
_NONSENSE = "xqz vkjw pfft zzrgh qwxk"
_UNCHECKED = "Whether the new answers still do the task is unchecked:"


@dataclass(frozen=True, slots=True)
class _Rubric:
    source: str = (
        "The answer does the task that the input sets: it makes sense, is about this input, and is"
        " the kind of thing that was asked for, in the right language. Length, style and wit do"
        " not count."
    )

    def fill(self, case: Case) -> tuple[str, ...]:
        return (self.source,)


@dataclass(frozen=True, slots=True)
class Finding:
    fault: str = ""
    """Why the rewrite must not be kept, in words after "but"."""
    doubt: str = ""
    """Why the verdicts say nothing, as a sentence."""


def rests_on_proxies(goals: Sequence[Goal], scoring: Scoring) -> bool:
    """Whether nonsense could gain: nothing is expected, and some goal is not a judge's."""
    judged = {judge.name for judge in scoring.judges}
    return scoring.task == "generate" and any(goal.spec.score not in judged for goal in goals)


class Sense:
    """The task is what the first prompt asked, so that a rewrite cannot lower the bar."""

    def __init__(self, bench: Bench, writer: Writer) -> None:
        self._bench = bench
        self._writer = writer
        self._verdicts: dict[tuple[str, str], bool | None] = {}

    async def examine(self, sheet: Sheet, dice: random.Random) -> Finding:
        search = self._bench.split.search
        old, new = _valid_answers(self._bench.start, search), _valid_answers(sheet, search)
        spare = self._bench.spare_calls(sheet)
        size = SAMPLE if spare is None else max(_SMALLEST_SAMPLE, min(SAMPLE, spare - 1))
        keys = dice.sample(list(new), min(size, len(new)))
        after = await self._judge([new[key] for key in keys])
        given = [verdict for verdict in after if verdict is not None]
        if 2 * len(given) <= len(keys):
            return Finding(doubt=f"{_UNCHECKED} the writer gave no verdicts on them. Read some.")
        enough = math.ceil(_REALLY_WORSE * len(given))
        if given.count(False) < enough:
            return await self._doubt_about_passes(new[keys[0]])
        before = await self._judge([old[key] for key in keys if key in old])
        failed_before = before.count(False) * len(given) / len(keys)
        if given.count(False) - failed_before >= enough:
            count = f"{given.count(False)} of {len(given)} answers"
            return Finding(fault=f"the writer finds that {count} no longer do the task")
        if 2 * given.count(False) > len(given):
            return Finding(doubt=f"{_UNCHECKED} the writer fails many, old and new. Read some.")
        return Finding()

    async def _doubt_about_passes(self, result: Result) -> Finding:
        """A small model may pass anything."""
        if await self._judge([replace(result, text=_NONSENSE)]) == [True]:
            return Finding(
                doubt="The writer passed the new answers, but also random letters. Read some."
            )
        return Finding()

    async def _judge(self, results: Sequence[Result]) -> list[bool | None]:
        """None where the writer gives no verdict. Each answer is asked about once."""
        answers = {(result.case.key, result.text): result for result in results}
        asked = {key: result for key, result in answers.items() if key not in self._verdicts}
        if asked:
            verdicts = await self._ask(list(asked.values()))
            self._verdicts.update(zip(asked, verdicts, strict=True))
        return [self._verdicts.get(key) for key in answers]

    async def _ask(self, results: Sequence[Result]) -> list[bool | None]:
        writer, start = self._writer, self._bench.start
        judge = Judge(
            _NAME, _Rubric(), writer.generation(_FORM), writer.connection, None, writer.sees_images
        )
        scorer = Judging(start.grader.scoring, judge)
        rows = {row.case.key: row for row in start.rows}
        requests = [next(scorer.requests(r, start.request(rows[r.case.key]))) for r in results]
        try:
            # One goes ahead, so that a writer that is down costs one call's retries.
            replies = await writer.answer(requests[:1], _DOING)
            if replies[0].stop == "error":
                return [None] * len(results)
            replies += await writer.answer(requests[1:], _DOING) if requests[1:] else []
        except OutOfBudget:
            raise
        except PoncifError:
            return [None] * len(results)
        pairs = zip(results, replies, strict=True)
        return [scorer.score(result, [reply])[_NAME].passed for result, reply in pairs]


def _valid_answers(sheet: Sheet, cases: Sequence[Case]) -> dict[str, Result]:
    keys = {case.key for case in cases}
    valid = (result for result in sheet.results() if result.status == "ok")
    return {result.case.key: result for result in valid if result.case.key in keys}
