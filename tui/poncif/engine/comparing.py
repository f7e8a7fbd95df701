"""Stored versions set against each other: comparisons, blind picks and ceilings. All block."""

import random
from dataclasses import dataclass, replace
from typing import Literal

from poncif.analysis.versions.ceiling import Ceiling, ceiling
from poncif.analysis.versions.compare import Comparison, compare, compare_sets
from poncif.analysis.versions.contrasts import pairs_of
from poncif.analysis.versions.prompt_diff import Setting
from poncif.engine.lineage import line_of
from poncif.engine.notices import models_in
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.records import Case
from poncif.scoring.result import Result
from poncif.text import listed

Winner = Literal["a", "b", "tie"]

_CEILING_VERSIONS = 8


@dataclass(frozen=True, slots=True)
class BlindPair:
    """One case's two answers, to show without saying whose they are."""

    case: Case
    a: Result
    b: Result
    swapped: bool
    """b's answer is on the left."""

    @property
    def left(self) -> Result:
        return self.b if self.swapped else self.a

    @property
    def right(self) -> Result:
        return self.a if self.swapped else self.b

    def winner(self, side: Literal["left", "right", "tie"]) -> Winner:
        if side == "tie":
            return "tie"
        return "b" if (side == "left") == self.swapped else "a"


def compare_versions(a: Sheet, b: Sheet) -> Comparison:
    return compare_measured(Measured(a, a.report()), Measured(b, b.report()))


def compare_measured(first: Measured, second: Measured, confidence: float = 0.95) -> Comparison:
    a, b = first.sheet, second.sheet
    names = a.version.name, b.version.name
    if names == ("draft", "draft"):
        names = "draft A", "draft B"
    recipes = a.version.recipe, b.version.recipe
    picks = b.store.answers.picks()
    found = compare(
        first.report,
        second.report,
        confidence=confidence,
        names=names,
        recipes=recipes,
        picks=picks,
    )
    one, other = (listed(sorted(models_in(side.report))) for side in (first, second))
    renamed = any(side.version.model != side.version.recipe.generation.model for side in (a, b))
    if not (one and other and one != other and renamed):
        return found
    note = f"{names[0]} was answered by {one}, and {names[1]} by {other}."
    settings = [*found.settings, Setting("answered_by", one, other)]
    return replace(found, notes=[note, *found.notes], settings=settings)


def compare_case_sets(own: Sheet, other: Sheet, other_name: str) -> Comparison:
    """One version on its own cases, and on those of a second file."""
    own_name = own.project.cases_path.name
    names = (own_name, other_name) if own_name != other_name else ("own cases", "other cases")
    return compare_sets(own.report(), other.report(), names=names)


def blind_pairs(workspace: Workspace, a: Sheet, b: Sheet) -> list[BlindPair]:
    """The pairs not yet picked, shuffled. A pair keeps its sides from one call to the next."""
    picked = workspace.store.answers.picks()
    drawn = []
    for one, other in _rivals(a, b):
        both = frozenset((one.answer_id, other.answer_id))
        if both not in picked and one.text != other.text:
            dice = random.Random(repr(sorted(both)))
            place, newer_on_the_left = dice.random(), dice.random() < 0.5
            swapped = newer_on_the_left == (other.answer_id > one.answer_id)
            drawn.append((place, BlindPair(other.case, one, other, swapped)))
    return [pair for _, pair in sorted(drawn, key=lambda entry: entry[0])]


def record_pick(workspace: Workspace, a: Sheet, b: Sheet, case_key: str, winner: Winner) -> None:
    """Picking a case again replaces the earlier pick."""
    one, other = (_first_answer(sheet, case_key) for sheet in (a, b))
    if one and other and one.answer_id != other.answer_id:
        chosen = {"a": one.answer_id, "b": other.answer_id, "tie": None}[winner]
        workspace.store.answers.pick(one.answer_id, other.answer_id, chosen)


def ceiling_of(workspace: Workspace, sheet: Sheet) -> Ceiling:
    """From the sheet's repeats, and from its model's latest versions on the same cases."""
    own = sheet.report(search=False)
    cases = list({row.case.key: row.case for row in sheet.rows}.values())
    line, numbered = line_of(sheet.version.recipe), workspace.store.versions.numbered()
    latest = [v for v in numbered if line_of(v.recipe) == line][-_CEILING_VERSIONS:]
    reports = [
        own if v.id == sheet.version.id else workspace.sheet(v, cases).report(search=False)
        for v in latest
    ]
    if not any(report is own for report in reports):
        reports.insert(0 if sheet.version.number else len(reports), own)
    return ceiling(own, reports, name=sheet.version.name)


def _rivals(a: Sheet, b: Sheet) -> list[tuple[Result, Result]]:
    first, second = ([r for r in side.results() if r.status != "error"] for side in (a, b))
    return [(pair.a[0], pair.b[0]) for pair in pairs_of(first, second)]


def _first_answer(sheet: Sheet, case_key: str) -> Result | None:
    results = (row.result for row in sheet.rows if row.case.key == case_key)
    return next((result for result in results if result and result.status != "error"), None)
