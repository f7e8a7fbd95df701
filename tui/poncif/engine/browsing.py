"""Loads a project for looking at stored results, without the flags that its last run had."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from poncif.engine.judges_as_run import with_judges_of
from poncif.engine.sheet import has_text_of
from poncif.errors import PoncifError
from poncif.project.case_finder import NoCasesError
from poncif.project.files import read_text
from poncif.project.inputs import UnchosenInputs
from poncif.project.loader import load_project
from poncif.project.project import Overrides, Project
from poncif.project.restore import with_inputs
from poncif.store.store import Store


def project_as_last_run(path: Path, overrides: Overrides, store: Store) -> Project:
    """With that run's model, which a judge may share, and its cases if the prompt has none."""
    if last := max(store.versions.numbered(), key=lambda v: v.last_run, default=None):
        used = last.recipe.generation
        # A model that cannot take today's cases, or a fault in the files, is for the next load.
        with suppress(PoncifError):
            flags = replace(overrides, model=used.model, base_url=used.endpoint or None)
            return with_judges_of(last, _with_some_cases(path, flags, store))
    return _with_some_cases(path, overrides, store)


def _with_some_cases(path: Path, overrides: Overrides, store: Store) -> Project:
    try:
        return _loaded(path, overrides, store)
    except NoCasesError:
        if not ((cases := store.last_cases()) and cases.exists()):
            raise
    project = _loaded(path, replace(overrides, cases=cases), store)
    notice = f"The cases are those of the last run, {cases}."
    return replace(project, notices=(notice, *project.notices))


def _loaded(path: Path, overrides: Overrides, store: Store) -> Project:
    """A prompt that 0.1.0 ran, and that now needs a change, still shows its stored versions."""
    try:
        return load_project(path, overrides)
    except UnchosenInputs as error:
        source, notice = read_text(path), f"{error.message} {error.hint}"
        project = load_project(path, overrides, source=with_inputs(source, error.columns))
        return replace(project, source=source, inputs=(), notices=(notice, *project.notices))
    except PoncifError:
        if not (earlier := [v for v in store.versions.all() if v.is_from_first_release]):
            raise
        project = load_project(path, overrides, sendable=False)
        if not any(has_text_of(version, project) for version in earlier):
            raise
        return project
