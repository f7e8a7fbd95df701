"""One rewrite, not yet measured, for the user to accept, edit or reject."""

import asyncio
import random
from dataclasses import replace

from poncif.analysis.report import Report
from poncif.engine.events import ignore
from poncif.engine.meter import Meter
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve.bench import report_on, split_for, with_reviewed, with_source
from poncif.improve.evidence import Evidence
from poncif.improve.goals import goals_of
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
        proposal = await rewrite(asked, evidence, workspace.images, random.Random())
        await asyncio.to_thread(_refuse_broken, workspace, evidence, proposal)
    except PoncifError as error:
        # A person decides on this one, so a cliché is worth banning even with no target on it.
        aimless = replace(evidence, goals=())
        move = await asyncio.to_thread(lambda: next_move(evidence) or next_move(aimless))
        if move is None:
            raise PoncifError(error.message, hint="Try again, or with another writer.") from None
        return move
    return proposal


def _evidence(workspace: Workspace, report: Report) -> Evidence:
    """Split as the loop would, so that a later loop still has cases that no writer has read."""
    project = workspace.project
    split = with_reviewed(split_for(project, ImproveOptions()), report.results)
    sheet = workspace.live_sheet(project, split.search)
    searched = report_on(sheet, split.search, report)
    return Evidence(project, searched, searched, split.held_out, goals_of(report))


def _refuse_broken(workspace: Workspace, evidence: Evidence, proposal: Proposal) -> None:
    if fault := evidence.objection(proposal.source):
        raise PoncifError(f"The writer's rewrite {fault}.")
    with_source(workspace, evidence.project, proposal.source)
