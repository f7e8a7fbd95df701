"""A version's problems, each followed through the versions before it. Blocks."""

from dataclasses import dataclass

from poncif.analysis.judge_trust import Trust, key_of
from poncif.analysis.problems import Kind, Problem, problems_of, size_of
from poncif.engine.reviewed import known_tags, trust_in_judges
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace

_MOST_VERSIONS = 5
_MOST_ROWS = 50_000


@dataclass(frozen=True, slots=True)
class Followed:
    """One problem. It has no answers when only other versions show it."""

    problem: Problem
    counts: list[tuple[int, int]]
    """For each version: the answers that have it, and those that were looked at for it."""
    trust: Trust | None
    """Of the judge that it is, or that has its name."""


@dataclass(frozen=True, slots=True)
class Survey:
    sheet: Sheet
    names: list[str]
    """The versions, oldest first and the sheet's own last."""
    followed: list[Followed]


def survey(workspace: Workspace, sheet: Sheet) -> Survey:
    own = sheet.version.number
    earlier = [v for v in workspace.store.versions.numbered() if not own or (v.number or 0) < own]
    most = min(_MOST_VERSIONS - 1, _MOST_ROWS // max(1, len(sheet.rows)))
    sheets = [*map(workspace.sheet, earlier[max(0, len(earlier) - most) :]), sheet]
    answers = [one.results() for one in sheets]
    found = [{(p.kind, p.name): p for p in problems_of(results)} for results in answers]
    keys: list[tuple[Kind, str]] = [key for problems in reversed(found) for key in problems]
    keys += [("tag", tag) for tag in known_tags(sheet)]
    keys += [("judge", key_of(judge)) for judge in sheet.project.judges if not judge.scale]
    by_judge = {trust.judge: trust for trust in trust_in_judges(sheet)}
    trusts = {("judge", name): trust for name, trust in by_judge.items()}
    trusts |= {("tag", trust.tag): trust for trust in by_judge.values()}
    followed = []
    for key in dict.fromkeys(keys):
        kind, name = key
        counts = [
            (len(problems[key].results) if key in problems else 0, size_of(kind, name, results))
            for problems, results in zip(found, answers, strict=True)
        ]
        problem = found[-1].get(key) or Problem(name, kind, [])
        followed.append(Followed(problem, counts, trusts.get(key)))
    return Survey(sheet, [one.version.name for one in sheets], followed)
