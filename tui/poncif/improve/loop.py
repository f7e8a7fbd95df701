"""The loop: diagnose, change one thing, measure, and keep only a real gain."""

import asyncio
from contextlib import suppress

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.engine.events import Notice, ignore
from poncif.engine.sheet import Measured
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve import guards
from poncif.improve.bench import Bench, CallsFailed, report_on
from poncif.improve.evidence import Evidence
from poncif.improve.goals import goals_of
from poncif.improve.journal import Journal
from poncif.improve.moves import holding_up, next_move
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
from poncif.improve.summary import Summary, summarise
from poncif.improve.trial import Trial
from poncif.improve.verdict import risk_for
from poncif.improve.writer import OutOfBudget, Writer
from poncif.text import plural


async def improve(
    workspace: Workspace, options: ImproveOptions, listener: Listener = ignore
) -> Summary:
    """Never writes the prompt file. Cancelling loses nothing: the next call goes on from there."""
    bench = await asyncio.to_thread(Bench, workspace, options, listener)
    journal = await asyncio.to_thread(Journal, workspace.store.state, bench.project, options)
    loop = _Loop(workspace, bench, journal, options, listener)
    try:
        stopped, why = await loop.climb()
    except OutOfBudget as spent:
        stopped, why = "budget", spent.message
    with suppress(OutOfBudget):
        await loop.complete_best()
    bench.number(bench.start)
    summary = await asyncio.to_thread(summarise, bench, loop.best, journal.rounds, stopped, why)
    if stopped != "budget":
        journal.close()
    return summary


class _Loop:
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
        self._completed = False
        self.best = bench.start

    async def climb(self) -> tuple[Stopped, str]:
        await self._measure_start()
        await self._resume()
        current, goals = await self._take_stock(await self._report())
        while (ending := self._ending(goals)) is None:
            assert goals
            if kept := await self._play(current, goals):
                self.best, self._completed = kept.sheet, False
                current, goals = await self._take_stock(kept.report)
        return ending

    async def complete_best(self) -> None:
        """Run the best prompt on the cases that it has not met, the held-out ones first."""
        if not self._completed:
            split = self._bench.split
            await self._bench.run(self.best, split.held_out, "held-out cases")
            await self._bench.run(self.best, split.used, "remaining cases")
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
            self.best = await self._bench.sheet_for(kept.proposal, self.best.version)
            self._completed = False
            await self._bench.run(self.best, self._bench.split.working, kept.version)

    async def _report(self) -> Report:
        return await asyncio.to_thread(report_on, self.best, self._bench.split.working)

    async def _take_stock(self, report: Report) -> tuple[Measured, list[Goal] | None]:
        """The goals that remain; None when the targets are met, on all the cases used."""
        split = self._bench.split
        if report.targets and (report.targets_met or self._completed):
            await self.complete_best()
            whole = await asyncio.to_thread(report_on, self.best, split.used)
            if whole.targets_met:
                return Measured(self.best, report), None
            if report.targets_met:
                seen = whole.top_cliche
                report = await asyncio.to_thread(report_on, self.best, split.working, seen)
                return Measured(self.best, report), goals_of(whole)
        return Measured(self.best, report), goals_of(report)

    def _ending(self, goals: list[Goal] | None) -> tuple[Stopped, str] | None:
        options, journal = self._options, self._journal
        if goals is None:
            return "targets_met", "Every target is met."
        if not goals:
            return "plateau", "Nothing that is measured can gain. Add a target, a check or a judge."
        if len(journal.streak) >= options.patience:
            return "plateau", f"Nothing was kept in {plural(len(journal.streak), 'round')} running."
        if len(journal.rounds) >= options.rounds:
            return "rounds", f"The limit of {plural(options.rounds, 'round')} is reached."
        return None

    async def _play(self, parent: Measured, goals: list[Goal]) -> Measured | None:
        """One round. Gives the candidate when it is kept."""
        journal, number = self._journal, len(self._journal.rounds) + 1
        longest = guards.longest_body(self._bench.start.source, parent.report)
        evidence = await asyncio.to_thread(
            Evidence.gather, parent.report, self._bench.split, goals, journal.rounds, longest
        )
        proposal = journal.pending
        if proposal is None and not self._is_writers_turn():
            proposal = await asyncio.to_thread(next_move, evidence)
        if proposal is None:
            self._reserve_a_round()
        reason = proposal.reason if proposal else f"Ask {self._writer.model} for a rewrite"
        self._listener(RoundStarted(number, reason))
        try:
            proposal = proposal or await rewrite(self._writer, evidence)
        except OutOfBudget:
            raise
        except PoncifError as error:
            ended, kept = Round(number, Proposal("", reason), "failed", str(error)), None
        else:
            journal.begin(proposal)
            ended, kept = await self._try(number, proposal, parent, evidence)
        journal.end(ended)
        self._listener(RoundEnded(ended))
        return kept

    def _is_writers_turn(self) -> bool:
        """Moves cost less, so they go first; but the loop never gives up without asking."""
        options, streak = self._options, self._journal.streak
        left = min(options.patience - len(streak), options.rounds - len(self._journal.rounds))
        return left == 1 and bool(streak) and all(past.proposal.move for past in streak)

    def _reserve_a_round(self) -> None:
        """A rewrite that cannot be measured is not worth asking for."""
        bench = self._bench
        if not bench.affords(bench.plan(self.best, bench.split.used, anew=True)):
            raise OutOfBudget("What is left of the budget cannot pay for another round.")

    async def _try(
        self, number: int, proposal: Proposal, parent: Measured, evidence: Evidence
    ) -> tuple[Round, Measured | None]:
        if fault := await asyncio.to_thread(evidence.objection, proposal.source):
            return Round(number, proposal, "rejected", f"it {fault}"), None
        try:
            sheet = await self._bench.sheet_for(proposal, parent.sheet.version)
        except PoncifError as error:
            return Round(number, proposal, "rejected", error.message), None
        goals = evidence.goals
        aims = [goal for goal in goals if goal.name == proposal.aim] or goals
        tries = 1 + sum(bool(past.version) for past in self._journal.rounds)
        trial = Trial(self._bench, parent, sheet, goals)
        decided = await trial.run(aims, risk_for(tries, self._options.patience), f"round {number}")
        cliches = [
            cliche.pattern
            for cliche in holding_up(decided.candidate.report.cliches, "cliche_share")
        ]
        ended = Round(number, proposal, decided.fate, decided.detail, sheet.version.name, cliches)
        return ended, decided.candidate if decided.fate == "kept" else None
