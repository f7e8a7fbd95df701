"""Finds stored verdicts when a judge's server has moved, or its program has changed since."""

from dataclasses import replace

from poncif.backends.catalog import is_loopback
from poncif.project.project import Project
from poncif.scoring.settings import Judge
from poncif.store.versions import Version


def places_of(project: Project) -> dict[str, list[str]]:
    """Today's `Version.judges`."""
    return {
        _name(judge): [judge.generation.endpoint, judge.generation.program]
        for judge in project.judges
    }


def with_judges_of(last: Version, project: Project) -> Project:
    """With the judges where they were at the last run: the same for every version, to be fair."""
    places = {**places_of(project), **(last.judges or {})}
    return replace(project, judges=tuple(_at(j, *places[_name(j)]) for j in project.judges))


def judges_for(version: Version, project: Project) -> tuple[Judge, ...]:
    """The project's, but as store format 1 named them for a version that was last run then."""
    if version.judges is not None:
        return project.judges
    return tuple(_at(j, _endpoint_in_format_1(j, version, project), "") for j in project.judges)


def _at(judge: Judge, endpoint: str, program: str) -> Judge:
    return replace(judge, generation=replace(judge.generation, endpoint=endpoint, program=program))


def _name(judge: Judge) -> str:
    return f"{judge.name} {judge.generation.model}"


def _endpoint_in_format_1(judge: Judge, version: Version, project: Project) -> str:
    """That format named no loopback server that came from the environment."""
    endpoint, own = judge.generation.endpoint, version.recipe.generation
    same_kind = judge.generation.model.partition(":")[0] == own.model.partition(":")[0]
    if same_kind and project.generation and endpoint == project.generation.endpoint:
        return own.endpoint
    return "" if is_loopback(endpoint) and not judge.connection.base_url else endpoint
