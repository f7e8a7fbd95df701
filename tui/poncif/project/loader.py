"""Reads a prompt file and all that it refers to, and checks it before any call."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from poncif.backends.catalog import KINDS, kind_of
from poncif.errors import PoncifError
from poncif.project.cases import CaseFile, is_url, read_cases
from poncif.project.checks import read_checks
from poncif.project.columns import input_column, is_bookkeeping
from poncif.project.files import missing_file_hint, read_text, with_plain_line_ends
from poncif.project.flags import read_flags
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.labelling import apply_labels, infer_labels
from poncif.project.locations import runs_folder
from poncif.project.models import ModelChoice
from poncif.project.notation import parse_budget
from poncif.project.project import Overrides, Project
from poncif.project.tables import SUFFIXES
from poncif.project.templates import Template
from poncif.project.trust import Consent
from poncif.records import Case

__all__ = ["load_cases", "load_project", "parse_budget"]

_NO_OVERRIDES = Overrides()


def load_project(
    path: Path, overrides: Overrides = _NO_OVERRIDES, *, source: str | None = None
) -> Project:
    """`source` stands for the file's text."""
    source = read_text(path) if source is None else with_plain_line_ends(source)
    try:
        file = parse_prompt(source)
        return _with_cases(_without_cases(path, source, file, overrides), file)
    except PoncifError as error:
        error.path = error.path or path
        raise


def load_cases(path: Path, project: Project) -> tuple[Case, ...]:
    """A second cases file, checked against the project's prompt and in its labels' spelling."""
    try:
        return _with_cases(replace(project, cases_path=path), parse_prompt(project.source)).cases
    except PoncifError as error:
        error.path = error.path or project.path
        raise


def _without_cases(path: Path, source: str, file: PromptFile, overrides: Overrides) -> Project:
    settings = file.settings
    consent = Consent(path, everything=overrides.allow)
    choice = ModelChoice(file, overrides, consent)
    judge, checks = choice.judge(), read_checks(file, path.parent, consent)
    with file.at("budget"):
        budget = parse_budget(settings.budget) if settings.budget else None
    kind = kind_of(choice.generation.model) if choice.generation else KINDS["openai"]
    return Project(
        path=path,
        source=source,
        template=file.body,
        system=settings.system.strip(),
        generation=choice.generation,
        connection=choice.connection,
        runs=runs_folder(path),
        labels=file.labels(),
        labels_declared=bool(settings.labels),
        extract=file.extract(),
        fields=file.fields(),
        targets=file.targets(),
        flags=read_flags(path.with_suffix(".cliches")),
        judge=judge,
        checks=checks,
        repeats=overrides.repeats or settings.repeats,
        timeout=settings.timeout or kind.timeout,
        budget=overrides.budget or budget,
        pending=tuple(consent.pending),
        notices=tuple(choice.notices),
        key_lines=file.key_lines(),
        cases_path=overrides.cases or _find_cases(path, file),
        cases=(),
    )


def _with_cases(project: Project, file: PromptFile) -> Project:
    if not project.template and not project.system:
        raise PoncifError("The prompt is empty.", hint="Write it below the front matter.")
    cases = read_cases(project.cases_path, tuple(file.settings.images))
    notices = _check_templates(project, file, cases)
    _check_images(project, file, cases)
    labels: tuple[str, ...] = ()
    if file.settings.task != "generate":
        labels = file.labels() or _inferred(project, cases)
    if file.settings.task == "classify" and not labels:
        hint = "List them in `labels`, or add a 'label' column to the cases."
        with file.at("task"):
            raise PoncifError("A classification needs labels.", hint=hint)
    labelled = apply_labels(cases, labels)
    return replace(
        project,
        cases=labelled.cases,
        task="classify" if labels else "generate",
        labels=labels,
        notices=(*project.notices, *cases.notices, *labelled.notices, *notices),
    )


def _inferred(project: Project, cases: CaseFile) -> tuple[str, ...]:
    """Labels that the project already has keep their spelling."""
    prompt = "\n".join(project.labels or (project.system, project.template))
    return infer_labels(cases, prompt)


def _find_cases(path: Path, file: PromptFile) -> Path:
    if named := file.settings.cases:
        typed = os.path.expanduser(named.replace("\\", "/"))  # noqa: PTH111
        found = _shortest(path.parent / typed)
        if not os.path.exists(found):  # noqa: PTH110
            with file.at("cases"):
                raise PoncifError(
                    f"The cases '{named}' do not exist.", hint=missing_file_hint(found)
                )
        return found
    for folder in (_shortest(path.parent / ".." / "cases"), path.parent, path.parent / "cases"):
        for suffix in (*SUFFIXES, ""):
            for found in (folder / (path.stem + end) for end in (suffix, suffix.upper())):
                if (found.is_file() if suffix else found.is_dir()) and found != path:
                    return found
    hint = f"Create ../cases/{path.stem}.csv, or name a file with `cases:` or --cases."
    raise PoncifError("This prompt has no cases.", hint=hint)


def _shortest(path: Path) -> Path:
    """Without `..`, unless a symbolic link makes that another place."""
    short = Path(os.path.normpath(path))
    return short if "\0" in str(path) or short.resolve() == path.resolve() else path


def _check_templates(project: Project, file: PromptFile, cases: CaseFile) -> list[str]:
    roles = cases.roles
    with file.at("system"):
        system = _checked(project.system, cases, None)
        if system.shown & set(roles.images):
            raise PoncifError("An image cannot go in `system`.", hint="Move it to the prompt.")
    body = _checked(project.template, cases, file.body_line)
    used = {*body.columns.values(), *system.columns.values()}
    main = input_column(roles.inputs)
    if body.names and main and main not in used:
        return [f"The column '{main}' is not sent. To send it, add {{{{{main}}}}} to the prompt."]
    if not body.names and main:
        if single := next((name for name in roles.inputs if f"{{{name}}}" in file.body), None):
            return [f"{{{single}}} is sent as it is. A placeholder is written {{{{{single}}}}}."]
        unsent = [n for n in roles.inputs if n != main and n not in used and not is_bookkeeping(n)]
        if unsent:
            return [f"With no placeholder, only '{main}' is sent, not: {', '.join(unsent[:5])}."]
    return []


def _checked(source: str, cases: CaseFile, first_line: int | None) -> Template:
    """A trial on the first case gives most rendering errors their line in the file."""
    try:
        template = Template(source, cases.roles.visible)
        template.check_names()
        template.render(cases.cases[0].values)
    except PoncifError as error:
        error.line = first_line and first_line + (error.line or 1) - 1
        raise
    return template


def _check_images(project: Project, file: PromptFile, cases: CaseFile) -> None:
    if not cases.roles.images or not (sources := _image_sources(cases)):
        return
    if project.generation and "images" not in kind_of(model := project.generation.model).honours:
        able = ", ".join(kind.usage for kind in KINDS.values() if "images" in kind.honours)
        message = f"{model} cannot see images, and the column '{cases.roles.images[0]}' holds some."
        with file.at("model"):
            raise PoncifError(message, hint=f"Use one of: {able}.")
    for source, case in sources.items():
        if not is_url(source) and not os.path.isfile(source):  # noqa: PTH113
            hint = f"{missing_file_hint(Path(source))} A path is relative to the cases file."
            message = f"The image {source} of case {case.id} does not exist."
            raise PoncifError(message, hint=hint, path=cases.path, line=case.line)


@lru_cache(maxsize=1)
def _image_sources(cases: CaseFile) -> dict[str, Case]:
    sources: dict[str, Case] = {}
    for case in cases.cases:
        for source in case.images.values():
            sources.setdefault(source, case)
    return sources
