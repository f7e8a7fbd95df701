"""Examines a prompt, its cases and its stored history, with no model call."""

from collections import Counter
from collections.abc import Iterator, Sequence

from poncif.analysis.classification import health
from poncif.analysis.classification.agreement import agreements
from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.classification.health import Area, Finding, Health
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.columns import find_column, is_bookkeeping
from poncif.project.project import Project
from poncif.records import Case
from poncif.scoring.calls import tool_labels

_FEWEST_VERSIONS = 2


def examine(workspace: Workspace) -> Health:
    """Blocks: it builds every request and reads stored answers."""
    project = workspace.project
    cases, prompt = project.cases, f"{project.system}\n{project.template}"
    sent, unused = _columns(project)
    findings = [*_settings(project, unused), *_requests(workspace)]
    findings += health.examine_duplicates(cases, sent)
    votes = agreements(cases)
    sizes: tuple[health.ClassSize, ...] = ()
    if project.task == "classify":
        quoted = cases_in_prompt(cases, prompt)
        sizes = health.class_sizes((c for c in cases if c.key not in quoted), project.labels)
        findings += health.examine_labels(_all_told(project), project.labels, cases)
        findings += health.examine_examples([case for case in cases if case.key in quoted])
        findings += health.examine_classes(sizes, cases)
        findings += health.examine_votes(votes, cases)
    else:
        findings += health.examine_size(len(cases))
    findings += _history(workspace)
    return Health(project.name, len(cases), tuple(findings), sizes, tuple(votes))


def _all_told(project: Project) -> str:
    """The prompt file, and a line for each label that its tools or its schema give the model."""
    scoring = project.scoring
    offered = f"{scoring.tools}{scoring.schema}".casefold()
    told = {label for label in project.labels if f'"{label.casefold()}"' in offered}
    return "\n".join([project.source, *sorted({*told, *tool_labels(scoring).values()})])


def failure(area: Area, error: PoncifError) -> Finding:
    """What would stop a run."""
    message = str(PoncifError(error.message, path=error.path, line=error.line))
    return Finding(area, "error", "cannot_run", message, error.hint)


def _columns(project: Project) -> tuple[list[str], list[str]]:
    """The text columns that reach the model, and those that are there for nothing."""
    images = {name for case in project.cases for name in case.images}
    names = [name for name in project.cases[0].inputs if name not in images]
    sent = project.sent_columns - images
    inputs = [n for n in names if n != find_column("id", names) and not is_bookkeeping(n)]
    return sorted(sent), [name for name in inputs if name not in sent]


def _settings(project: Project, unused: Sequence[str]) -> Iterator[Finding]:
    for notice in project.notices:
        about_cases = project.cases_path.name in notice or "no label" in notice
        yield Finding("cases" if about_cases else "prompt", "warning", "notice", notice)
    # The loader has its own notice for the columns that are surely meant to be sent.
    if unused and not any("sent" in notice and unused[0] in notice for notice in project.notices):
        message = f"Columns that the prompt never uses: {', '.join(unused)}."
        hint = f"To send one, add {{{{{unused[0]}}}}} to the prompt."
        yield Finding("cases", "note", "unused_columns", message, hint)
    if not project.targets:
        example = "accuracy > 90%" if project.task == "classify" else "cliche_share < 15%"
        hint = f"Add `targets:` to the front matter, such as `{example}`."
        yield Finding("prompt", "note", "no_targets", "No target says when to stop.", hint)


def _requests(workspace: Workspace) -> Iterator[Finding]:
    if workspace.project.recipe is None:
        return
    try:
        workspace.live_sheet()
    except PoncifError as error:
        yield failure("cases", error)


def _history(workspace: Workspace) -> Iterator[Finding]:
    """From the last version back; older ones are read only for the cases that nothing passed."""
    versions = sorted(workspace.store.versions.numbered(), key=lambda version: -version.last_run)
    suspects: Sequence[Case] = workspace.project.cases
    failures: Counter[str] = Counter()
    read = 0
    for version in versions:
        try:
            results = workspace.sheet(version, suspects).results()
        except PoncifError:
            continue  # a case that cannot be sent is a finding of its own
        if results and not read:
            yield from health.examine_strays(results, version.name)
        read += bool(results)
        failed, passed = health.always_failing(results)
        failures.update(failed)
        if not (suspects := [case for case in suspects if case.key not in passed]):
            break
    stubborn = [case for case in suspects if failures[case.key] >= _FEWEST_VERSIONS]
    yield from health.examine_stubborn(stubborn, read)
