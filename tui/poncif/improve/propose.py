"""One rewrite, not yet measured, for the user to accept, edit or reject."""

import asyncio
from dataclasses import replace

from poncif.analysis.report import Report
from poncif.engine.events import ignore
from poncif.engine.meter import Meter
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve.bench import split_for
from poncif.improve.evidence import Evidence
from poncif.improve.goals import goals_of
from poncif.improve.guards import longest_body
from poncif.improve.moves import next_move
from poncif.improve.records import ImproveOptions, Listener, Proposal
from poncif.improve.rewrite import rewrite
from poncif.improve.writer import Writer


async def propose(
    workspace: Workspace, report: Report, writer: str | None = None, listener: Listener = ignore
) -> Proposal:
    """The writer's rewrite of `report.source`, or else a move. `PoncifError` when neither is."""
    if not report.results:
        raise PoncifError("There are no answers to learn from.", hint="Run the prompt first.")
    evidence = await asyncio.to_thread(_evidence, workspace, report)
    asked = Writer(workspace, writer, Meter(workspace.project.budget), listener)
    try:
        proposal = await rewrite(asked, evidence)
        await asyncio.to_thread(_check, workspace, evidence, proposal)
    except PoncifError as error:
        # A person judges this one, so a cliché is worth banning even with no target on it.
        aimless = replace(evidence, goals=())
        move = await asyncio.to_thread(lambda: next_move(evidence) or next_move(aimless))
        if move is None:
            raise PoncifError(error.message, hint="Try again, or with another writer.") from None
        return move
    return proposal


def _evidence(workspace: Workspace, report: Report) -> Evidence:
    """Split as the loop would, so that a later loop still has cases that no writer has read."""
    split = split_for(workspace.project, ImproveOptions())
    longest = longest_body(report.source, report)
    return Evidence.gather(report, split, goals_of(report), (), longest)


def _check(workspace: Workspace, evidence: Evidence, proposal: Proposal) -> None:
    if fault := evidence.objection(proposal.source):
        raise PoncifError(f"The writer's rewrite {fault}.")
    workspace.load(proposal.source)
