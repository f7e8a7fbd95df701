"""Loads a project for looking at stored results, without the flags that its last run had."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.case_finder import NoCasesError
from poncif.project.loader import load_project
from poncif.project.project import Overrides, Project
from poncif.store.store import Store


def project_as_last_run(path: Path, overrides: Overrides, store: Store) -> Project:
    """With that run's model, which a judge may share, and its cases if the prompt has none."""
    if last := max(store.versions.numbered(), key=lambda v: v.last_run, default=None):
        used = last.recipe.generation
        # A model that cannot take today's cases, or a fault in the files, is for the next load.
        with suppress(PoncifError):
            flags = replace(overrides, model=used.model, base_url=used.endpoint or None)
            return _with_some_cases(path, flags, store)
    return _with_some_cases(path, overrides, store)


def _with_some_cases(path: Path, overrides: Overrides, store: Store) -> Project:
    try:
        return load_project(path, overrides)
    except NoCasesError:
        if not ((cases := store.last_cases()) and cases.exists()):
            raise
    project = load_project(path, replace(overrides, cases=cases))
    notice = f"The cases are those of the last run, {cases}."
    return replace(project, notices=(notice, *project.notices))
