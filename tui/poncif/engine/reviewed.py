"""What a person has reviewed in all the versions of a prompt. Everything here may block."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from poncif.analysis.judge_trust import Trust, tag_of, trust_in
from poncif.analysis.problems import is_reviewed, tags_of
from poncif.engine.questions import Question, Questions
from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.records import Case
from poncif.scoring.result import Result
from poncif.store.answers import Slot, Stored
from poncif.store.versions import Version


class Placed(NamedTuple):
    """A row, with the version that it is of."""

    sheet: Sheet
    row: Row


class Reviewed(NamedTuple):
    """An answer, with the versions that rest on it."""

    versions: list[Version]
    result: Result
    replaced: bool = False


def reviewed_rows(shown: Sheet) -> list[Placed]:
    """Each reviewed answer once: those of `shown`, then other versions' and replaced samples."""
    found = [Placed(shown, row) for row in shown.rows if row.result and is_reviewed(row.result)]
    seen = {result.answer_id for result in results_of(found)}
    by_version: defaultdict[int, list[tuple[Slot, Stored]]] = defaultdict(list)
    for slot, stored in shown.store.answers.reviewed():
        if stored.id not in seen:
            by_version[stored.version_id].append((slot, stored))
    for version in reversed(shown.store.versions.all()) if by_version else ():
        if version.id in by_version:
            with suppress(PoncifError):  # today's cases no longer fit it
                found += _rows_of(version, by_version[version.id], shown)
    return found


def results_of(placed: Iterable[Placed]) -> list[Result]:
    return [row.result for _, row in placed if row.result]


def trust_in_judges(shown: Sheet) -> list[Trust]:
    """For each pass-or-fail judge that has tags or ratings to be checked against."""
    judges = [judge for judge in shown.project.judges if judge.scale is None]
    results = results_of(reviewed_rows(shown)) if judges else []
    return [trust for judge in judges if (trust := trust_in(judge, results))]


def questions_on_the_past(shown: Sheet) -> dict[Questions, list[Question]]:
    """What the judges that have a tag's name must still say of earlier reviewed answers."""
    judges = [judge for judge in shown.project.judges if judge.scale is None]
    placed = reviewed_rows(shown) if judges else []
    tags = tags_of(results_of(placed))
    names = {judge.name for judge in judges if tag_of(judge) in tags}
    sheets = dict.fromkeys(sheet for sheet, _ in placed if names and sheet is not shown)
    return {
        sheet.questions: [
            question
            for question in sheet.questions.load(sheet.rows)
            if any(metric.score in names for metric in question.scorer.metrics(()))
        ]
        for sheet in sheets
    }


def known_tags(shown: Sheet) -> list[str]:
    """Those given to this prompt's answers, the latest first."""
    versions = {version.id for version in shown.store.versions.all()}
    answers = (stored for _, stored in reversed(shown.store.answers.reviewed()))
    tags = (tag for stored in answers if stored.version_id in versions for tag in stored.tags)
    return list(dict.fromkeys(tags))


def _rows_of(version: Version, answers: list[tuple[Slot, Stored]], shown: Sheet) -> list[Placed]:
    """An answer whose case has since been edited or removed is left out."""
    keys = {stored.case_key for _, stored in answers}
    cases = [case for case in shown.project.cases if case.key in keys]
    sheet = Sheet(shown.project, version, cases, shown.store, shown.images)
    asked = {(row.case.key, row.slot.request): row.case for row in sheet.rows}
    sheet.rows = []
    for slot, stored in answers:
        if case := asked.get((stored.case_key, slot.request)):
            sheet.rows.append(row := Row(case, slot))
            sheet.fill(row, stored)
    sheet.questions.load(sheet.rows)
    return [Placed(sheet, row) for row in sheet.rows]


def answers_to(case: Case, shown: Sheet) -> list[Reviewed]:
    """In every numbered version and in `shown`, newest first. Versions may share an answer."""
    versions = [v for v in shown.store.versions.all() if v.number or v.id == shown.version.id]
    found: dict[int, Reviewed] = {}
    for version in reversed(versions):
        with suppress(PoncifError):  # today's cases no longer fit it
            for result in Sheet(
                shown.project, version, [case], shown.store, shown.images
            ).results():
                found.setdefault(result.answer_id, Reviewed([], result)).versions.append(version)
    for sheet, row in reviewed_rows(shown):
        if row.case.key == case.key and row.result and row.result.answer_id not in found:
            found[row.result.answer_id] = Reviewed([sheet.version], row.result, replaced=True)
    return list(found.values())


def reload_reviews(sheet: Sheet) -> None:
    """Take the ratings, notes and tags that were given elsewhere since the sheet was read."""
    given = {stored.id: stored for _, stored in sheet.store.answers.reviewed()}
    for result in sheet.results():
        if stored := given.get(result.answer_id):
            result.rating, result.note, result.tags = stored.rating, stored.note, stored.tags
        else:
            result.rating, result.note, result.tags = None, "", ()
