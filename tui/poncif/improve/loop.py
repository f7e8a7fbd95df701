"""The loop: keep whatever is ahead on the search cases, then test the leader on the others."""

import asyncio
import random
from dataclasses import replace

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.engine.events import Notice, ignore
from poncif.engine.sheet import Measured
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve.bench import Bench, CallsFailed, report_on
from poncif.improve.evidence import Evidence
from poncif.improve.goals import goals_of, has_room
from poncif.improve.journal import Journal
from poncif.improve.moves import holding_up, more_room, next_move
from poncif.improve.records import (
    ImproveOptions,
    Listener,
    Proposal,
    Round,
    RoundEnded,
    RoundStarted,
    Stopped,
)
from poncif.improve.rewrite import rewrite
from poncif.improve.sense import Sense, rests_on_proxies
from poncif.improve.summary import Summary, summarise
from poncif.improve.trial import Trial
from poncif.improve.writer import OutOfBudget, Writer
from poncif.text import plural

_MOST_FAILURES = 3  # rewrites that cannot even be run, since the last round that was kept


async def improve(
    workspace: Workspace, options: ImproveOptions, listener: Listener = ignore
) -> Summary:
    """Never writes the prompt file. Cancelling loses nothing: the next call goes on from there."""
    bench = await asyncio.to_thread(Bench, workspace, options, listener)
    journal = await asyncio.to_thread(Journal, workspace.store.state, bench.project, options)
    search = _Search(workspace, bench, journal, options, listener)
    try:
        stopped, why = await search.climb()
    except OutOfBudget as spent:
        stopped, why = "budget", spent.message
    try:
        await search.complete_leader()
    except OutOfBudget as spent:
        stopped, why = "budget", spent.message
    bench.number(bench.start)
    summary = await asyncio.to_thread(summarise, bench, search.leader, journal, stopped, why)
    if stopped != "budget":
        journal.close()
    return summary


class _Search:
    def __init__(
        self,
        workspace: Workspace,
        bench: Bench,
        journal: Journal,
        options: ImproveOptions,
        listener: Listener,
    ) -> None:
        self._workspace = workspace
        self._bench = bench
        self._journal = journal
        self._options = options
        self._listener = listener
        self._writer = Writer(workspace, options.writer, bench.meter, listener)
        self._sense = Sense(bench, self._writer)
        self._completed = False
        self.leader = bench.start

    async def climb(self) -> tuple[Stopped, str]:
        await self._measure_start()
        start = await self._report()
        await self._resume()
        report, goals = await self._take_stock(start)
        while (ending := self._ending(goals)) is None:
            assert goals
            rounds = self._journal.rounds
            held_out = self._bench.split.held_out
            if await self._play(
                Evidence(self.leader.project, report, start, held_out, goals, rounds)
            ):
                report, goals = await self._take_stock(start)
        return ending

    async def complete_leader(self) -> None:
        """Run the leader on the cases that it has not met, the held-out ones first."""
        if not self._completed:
            bench = self._bench
            if self.leader is not bench.start:
                self._journal.test(self.leader.source)
            await bench.run(self.leader, bench.split.held_out, "held-out cases")
            await bench.run(self.leader, bench.split.used, "remaining cases")
            self._completed = True

    async def _measure_start(self) -> None:
        bench = self._bench
        await bench.run(bench.start, bench.split.used, "your prompt")
        self._completed = True
        report = await asyncio.to_thread(report_on, bench.start, bench.split.used)
        if report.count("error") == len(report.results):
            raise CallsFailed(f"Every call failed: {report.results[0].cause}")
        bench.number(bench.start)
        self._workspace.validate_targets(bench.project, report)

    async def _resume(self) -> None:
        if done := self._journal.rounds:
            self._listener(Notice(f"Going on after {plural(len(done), 'round')}"))
        if kept := self._journal.last_kept:
            self.leader = await self._bench.sheet_for(kept.proposal, self.leader.version)
            self._completed = False
            await self._bench.run(self.leader, self._bench.to_search(self.leader), kept.version)

    async def _report(self, *others: Report) -> Report:
        return await asyncio.to_thread(report_on, self.leader, self._bench.split.search, *others)

    async def _take_stock(self, start: Report) -> tuple[Report, list[Goal] | None]:
        """The leader on the search cases, and the goals left: None when the targets are met."""
        split, report = self._bench.split, await self._report(start)
        is_start = self.leader is self._bench.start
        goals = goals_of(report)
        if not (is_start or (report.targets and report.targets_met)):
            return report, goals
        await self.complete_leader()
        whole = await asyncio.to_thread(report_on, self.leader, split.used)
        if whole.targets and whole.targets_met:
            return report, None
        if not goals:
            report = await self._report(whole)
            goals = [goal for goal in goals_of(whole) if has_room(goal, report)]
        return report, goals

    def _ending(self, goals: list[Goal] | None) -> tuple[Stopped, str] | None:
        options, streak = self._options, self._journal.streak
        if goals is None:
            return "targets_met", "Every target is met."
        if not goals:
            return (
                "plateau",
                "Nothing can gain on the search cases. Add cases, a target, a check or a judge.",
            )
        failures = sum(not (past.version or past.proposal.move) for past in streak)
        if len(streak) >= options.patience or failures >= _MOST_FAILURES:
            return "plateau", f"Nothing was kept in {plural(len(streak), 'round')} running."
        if len(self._journal.rounds) >= options.rounds:
            return "rounds", f"The limit of {plural(options.rounds, 'round')} is reached."
        return None

    async def _play(self, evidence: Evidence) -> bool:
        """One round. True when it gives a new leader."""
        journal, number = self._journal, len(self._journal.rounds) + 1
        proposal = journal.pending or await asyncio.to_thread(_move_for, evidence)
        if proposal is None:
            # A rewrite that cannot be measured is not worth asking for.
            self._bench.reserve(self.leader, self._bench.split.used, anew=True)
        reason = proposal.reason if proposal else f"Ask {self._writer.model} for a rewrite"
        self._listener(RoundStarted(number, reason))
        try:
            dice = self._dice("cases")
            proposal = proposal or await rewrite(
                self._writer, evidence, self._workspace.images, dice
            )
        except OutOfBudget:
            raise
        except PoncifError as error:
            ended = Round(number, Proposal("", reason), "failed", str(error))
        else:
            journal.begin(proposal)
            ended = await self._try(number, proposal, evidence)
        journal.end(ended)
        self._listener(RoundEnded(ended))
        return ended.fate == "kept"

    async def _try(self, number: int, proposal: Proposal, evidence: Evidence) -> Round:
        bench, goals = self._bench, evidence.goals
        if fault := await asyncio.to_thread(evidence.objection, proposal.source):
            return Round(number, proposal, "rejected", f"it {fault}")
        try:
            sheet = await bench.sheet_for(proposal, self.leader.version)
        except PoncifError as error:
            return Round(number, proposal, "rejected", error.message)
        trial = Trial(bench, evidence.start, Measured(self.leader, evidence.report), sheet, goals)
        raced = await trial.run(f"round {number}", self._dice("order"))
        cliches = [cliche.pattern for cliche in holding_up(raced.report.cliches, "cliche_share")]
        ended = Round(number, proposal, raced.fate, raced.detail, "draft", cliches, raced.cut_off)
        if raced.fate != "kept":
            return ended
        if rests_on_proxies([*goals, *goals_of(evidence.start)], evidence.report.scoring):
            found = await self._sense.examine(sheet, self._dice("sense"))
            if found.fault:
                return replace(ended, fate="rejected", detail=f"{raced.detail}, but {found.fault}")
            ended = replace(ended, doubt=found.doubt)
        bench.number(sheet)
        self.leader, self._completed = sheet, False
        return replace(ended, version=sheet.version.name)

    def _dice(self, purpose: str) -> random.Random:
        """The same for a round that is resumed, so that it needs the answers that it has."""
        return random.Random(f"{self._options.seed} {len(self._journal.rounds)} {purpose}")


def _move_for(evidence: Evidence) -> Proposal | None:
    """None on the writer's turn. It goes first; moves step in when it gets nowhere."""
    if not evidence.rounds:
        return None
    if roomier := more_room(evidence.rounds):
        return roomier
    last, streak = evidence.rounds[-1], evidence.streak
    written = [past for past in evidence.rounds if not past.proposal.move]
    is_stuck = not written[-1].version  # its last rewrite could not even be run
    if last.proposal.move:
        is_due = (is_stuck and len(streak) < _MOST_FAILURES) or not streak
    else:
        # A ban is more often right than a classifier's examples, and so waits less.
        has_waited = bool(streak) if evidence.project.task == "generate" else len(streak) == 2
        is_due = is_stuck or has_waited
    return next_move(evidence) if is_due else None
