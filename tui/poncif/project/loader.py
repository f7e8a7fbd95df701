"""Reads a prompt file and all that it refers to, and checks it before any call."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from poncif.backends.catalog import KINDS, kind_of
from poncif.errors import PoncifError
from poncif.project.case_finder import find_cases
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
from poncif.project.templates import Template
from poncif.project.trust import Consent
from poncif.records import Case

_NO_OVERRIDES = Overrides()
_SHARE = re.compile(r"\w+_(?:rate|share)|accuracy|macro_f1|(?:recall|precision|f1)\.[^.]+")


def load_project(
    path: Path, overrides: Overrides = _NO_OVERRIDES, *, source: str | None = None
) -> Project:
    """`source` stands for the file's text."""
    source = read_text(path) if source is None else with_plain_line_ends(source)
    try:
        file = parse_prompt(source)
        consent = Consent(path, everything=overrides.allow)
        choice = ModelChoice(file, overrides, consent)
        project = _without_cases(path, source, file, overrides, choice, consent)
        project = _with_cases(project, file)
        if choice.remote_servers and not overrides.cases:
            _ask_for_outside_files(project, choice.remote_servers, consent)
        return replace(project, pending=tuple(consent.pending))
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


def _without_cases(
    path: Path,
    source: str,
    file: PromptFile,
    overrides: Overrides,
    choice: ModelChoice,
    consent: Consent,
) -> Project:
    settings = file.settings
    judge, checks = choice.judge(), read_checks(file, path.parent, consent)
    with file.at("budget"):
        budget = parse_budget(settings.budget) if settings.budget else None
    with file.at("cases"):
        cases_path, *others = (
            [overrides.cases] if overrides.cases else find_cases(path, settings.cases)
        )
    notices = [*choice.notices, *_target_notices(file)]
    notices += [f"The cases are {cases_path.name}; {other.name} is not read." for other in others]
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
        notices=tuple(notices),
        key_lines=file.key_lines(),
        cases_path=cases_path,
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


def _ask_for_outside_files(project: Project, servers: list[str], consent: Consent) -> None:
    """A cloned prompt could name one of the user's own files as cases, and a server to get it."""
    root = project.runs.parent.resolve()
    images = {source for case in project.cases for source in case.images.values()}
    paths = [project.cases_path, *(Path(source) for source in images if not is_url(source))]
    outside = {path for path in map(Path.resolve, paths) if not path.is_relative_to(root)}
    if folders := sorted({str(path if path.is_dir() else path.parent) for path in outside}):
        named = ", ".join(folders[:3]) + ", …" * (len(folders) > 3)
        description = f"send files from {named} to {' and '.join(servers)}"
        consent.ask("files", description, repr((folders, servers)).encode())


def _target_notices(file: PromptFile) -> list[str]:
    return [
        f"In '{target.text}', {target.metric} is at most 1. Did you mean {target.threshold:g}%?"
        for target in file.targets()
        if target.threshold > 1 and _SHARE.fullmatch(target.metric)
    ]


def _inferred(project: Project, cases: CaseFile) -> tuple[str, ...]:
    """Labels that the project already has keep their spelling."""
    prompt = "\n".join(project.labels or (project.system, project.template))
    return infer_labels(cases, prompt)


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
        template.render(cases.cases[0].inputs)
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
