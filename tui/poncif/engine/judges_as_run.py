"""A version keeps its judges' verdicts when their server moves or their program changes."""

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


def judges_as_run(version: Version, project: Project) -> tuple[Judge, ...]:
    """Today's judges, where they were at the version's last run."""
    judges = []
    for judge in project.judges:
        if version.judges is None:
            endpoint, program = _endpoint_in_format_1(judge, version, project), ""
        else:
            today = judge.generation.endpoint, judge.generation.program
            endpoint, program = version.judges.get(_name(judge), today)
        generation = replace(judge.generation, endpoint=endpoint, program=program)
        judges.append(replace(judge, generation=generation))
    return tuple(judges)


def _name(judge: Judge) -> str:
    return f"{judge.name} {judge.generation.model}"


def _endpoint_in_format_1(judge: Judge, version: Version, project: Project) -> str:
    """That format named no loopback server that came from the environment."""
    endpoint, own = judge.generation.endpoint, version.recipe.generation
    same_kind = judge.generation.model.partition(":")[0] == own.model.partition(":")[0]
    if same_kind and project.generation and endpoint == project.generation.endpoint:
        return own.endpoint
    return "" if is_loopback(endpoint) and not judge.connection.base_url else endpoint
