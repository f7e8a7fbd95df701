"""One prompt with its store and backends: what the TUI, the CLI and the improve loop all drive."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from poncif.analysis.report import Report, validate_targets
from poncif.backends.catalog import available_models
from poncif.engine.backend_pool import BackendPool
from poncif.engine.browsing import project_as_last_run
from poncif.engine.first_release import is_sent_otherwise
from poncif.engine.judges_as_run import places_of
from poncif.engine.lineage import origin_of, version_before
from poncif.engine.moving import open_store
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet, has_program_of, has_text_of
from poncif.errors import PoncifError
from poncif.project.images import ImageStore
from poncif.project.loader import load_project
from poncif.project.project import Overrides, Project
from poncif.records import Case
from poncif.store.store import Store
from poncif.store.versions import Version


class Workspace:
    def __init__(
        self, path: Path, overrides: Overrides | None = None, *, browsing: bool = False
    ) -> None:
        """`browsing` only looks at stored results: it needs no flag, and no right to write."""
        self.path = path
        self.overrides = overrides or Overrides()
        if browsing:
            self.store = open_store(path, browsing=True)
            with ExitStack() as on_failure:
                on_failure.callback(self.store.close)
                self.project = project_as_last_run(path, self.overrides, self.store)
                self.validate_targets(self.project)
                on_failure.pop_all()
        else:
            self.project = self.load()
            self.store = open_store(path)
        self.images = ImageStore(self.project.runs / "images")
        self.backends = BackendPool()

    def load(self, source: str | None = None) -> Project:
        """Read the files anew, or `source` in the prompt file's place. Changes nothing here."""
        project = load_project(self.path, self.overrides, source=source)
        self.validate_targets(project)
        return project

    def validate_targets(self, project: Project, report: Report | None = None) -> None:
        try:
            validate_targets(project.scoring, report)
        except PoncifError as error:
            error.path = self.path
            raise

    def raise_late_faults(self, sheet: Sheet, report: Report) -> None:
        """The faults of the files that only answers can reveal."""
        if sheet.grader.failure:
            raise sheet.grader.failure
        if sheet.is_current:
            self.validate_targets(sheet.project, report)

    def version(self, name: str | int | None = None) -> Version:
        """`v3`, `3`, a tag or a content id; by default the last one run."""
        if name is not None:
            return named_version(self.store, name, self.path)
        if last_run := self.last_run():
            return last_run
        raise _never_run(self.path)

    def last_run(self) -> Version | None:
        """Preferring the versions with the file's text, then those with today's program."""
        versions = self.store.versions.all()
        project = self.project
        versions.sort(
            key=lambda v: (has_text_of(v, project), has_program_of(v, project), v.last_run)
        )
        for version in reversed(versions):
            # A run that a bad key or a wrong model stopped leaves a draft with nothing to show.
            if version.number or self.store.answers.any_from(version.id):
                return version
        return None

    def version_before(self, version: Version) -> Version | None:
        """What a version is measured against: the one that it was made from."""
        return version_before(version, self.store.versions.numbered())

    def sheet(
        self, version: Version, cases: Sequence[Case] | None = None, *, draws_back: int = 0
    ) -> Sheet:
        """A stored version's answers on today's cases, to look at."""
        project = self.project
        chosen = project.cases if cases is None else cases
        return Sheet(project, version, chosen, self.store, self.images, draws_back)

    def live_sheet(
        self,
        project: Project | None = None,
        cases: Sequence[Case] | None = None,
        *,
        limit: int | None = None,
    ) -> Sheet:
        """The version that a project describes, with its stored answers, to run."""
        project = project or self.project
        if project.recipe is None:
            raise _no_model(self.path)
        if project.program.problem:
            raise project.program.problem
        version = self.store.versions.find(project.recipe)
        if version and is_sent_otherwise(version, project.cases, self.store, self.images):
            self.store.versions.outdate(version)
            version = None
        if version is None:
            origin = origin_of(project.recipe, self.store.versions.numbered())
            version = Version(0, None, project.recipe, "", parent=origin.id if origin else None)
        version = replace(
            version, source=project.source, samples=project.repeats, judges=places_of(project)
        )
        chosen = project.cases if cases is None else cases
        return Sheet(project, version, chosen[:limit], self.store, self.images)

    def run(self, sheet: Sheet, options: RunOptions | None = None) -> Run:
        """Plan a run of a live sheet. Nothing is called before its `execute()`."""
        return Run(sheet, self.store, self.backends, options or RunOptions())

    async def close(self) -> None:
        try:
            await self.backends.close()
        finally:
            self.store.close()


def named_version(store: Store, name: str | int, path: Path) -> Version:
    """`v3` or `3`, the latest version with that tag, or a content id. `path` is the prompt's."""
    if not (versions := store.versions.all()):
        raise _never_run(path)
    wanted = f"v{str(name).lower().removeprefix('v')}"
    tagged = [version for version in versions if name in version.tags]
    same = [version for version in versions if version.content_id == str(name).lower()]
    if found := [version for version in versions if version.name == wanted] or tagged or same:
        return max(found, key=lambda version: version.number or 0)
    last = store.versions.next_number() - 1
    hint = f"The last version is v{last}." if last else "No run has finished yet."
    if tags := sorted({tag for version in versions for tag in version.tags}):
        hint += f" The tags are: {', '.join(tags)}."
    raise PoncifError(f"There is no version '{name}'.", hint=hint, path=path)


def _never_run(path: Path) -> PoncifError:
    hint = f"Run it first: poncif run {path}"
    return PoncifError("This prompt has no stored run.", hint=hint, path=path)


def _no_model(path: Path) -> PoncifError:
    offers = [f"\n  {model:<28}{words}" for model, words in available_models().items()]
    return PoncifError(
        "No model is chosen.",
        hint="Pass --model, add 'model:' to the front matter, or set PONCIF_MODEL."
        + (f" Available here:{''.join(offers)}" if offers else "")
        + "\nThe kinds are local, claude:NAME, openai:NAME, anthropic:NAME and cmd:COMMAND.",
        path=path,
    )
