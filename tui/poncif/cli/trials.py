"""What `poncif run` is asked for: each prompt on each model, planned before any call."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from poncif.cli.console import warn
from poncif.cli.session import consent_is_given
from poncif.engine.backend_pool import SharedPool
from poncif.engine.grid import Job, connections_of
from poncif.engine.judging import JudgingRun
from poncif.engine.lineage import model_names
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.project.project import Overrides
from poncif.project.prompt_finder import prompts_in
from poncif.text import listed

if TYPE_CHECKING:
    from poncif.cli.run import RunFlags
    from poncif.engine.gate import Checkouts, Gate


@dataclass(eq=False, slots=True)
class Trial:
    """One prompt on one model."""

    workspace: Workspace
    prompt: str
    job: Job
    gate: "Gate | None" = None
    baseline: Job | None = None
    """The run of a git baseline, or the judging of a stored one."""


class Plan:
    """Whatever is wrong with any prompt or baseline is refused here, before anything is paid."""

    def __init__(
        self,
        paths: Sequence[Path],
        each: Sequence[Overrides],
        flags: "RunFlags",
        closing: ExitStack,
    ) -> None:
        self._flags, self._closing = flags, closing
        self._checkouts: Checkouts | None = None
        self.backends = SharedPool()
        prompts = _prompts(paths, has_cases=each[0].cases is not None)
        self._together = len(prompts) * len(each) > 1 or flags.baseline is not None
        opened = [[self._open(path, overrides) for overrides in each] for path in prompts]
        shared = Meter(each[0].budget) if each[0].budget else None
        stems = [path.stem for path in prompts]
        self.trials: list[Trial] = []
        for path, row in zip(prompts, opened, strict=True):
            name = path.stem if stems.count(path.stem) == 1 else str(path.with_suffix(""))
            self.trials += self._trials(name, row, shared or Meter(row[0].project.budget))
        projects = (job.run.sheet.project for job in self.jobs)
        self.backends.limit(one for project in projects for one in connections_of(project))

    @property
    def jobs(self) -> list[Job]:
        """Today's runs first, so that a tight budget goes to them."""
        baselines = (trial.baseline for trial in self.trials if trial.baseline)
        return [*(trial.job for trial in self.trials), *baselines]

    def run_of(self, sheet: Sheet, meter: Meter, *, fresh: bool = False) -> Run:
        options = RunOptions(fresh=fresh, meter=meter, keep_draft=True, together=self._together)
        if self._flags.batch:
            from poncif.engine.batch import BatchRun

            return BatchRun(sheet, sheet.store, self.backends, options)
        return Run(sheet, sheet.store, self.backends, options)

    def go_on(self, job: Job) -> None:
        """Plan the rest of a job that was stopped."""
        sheet, meter = job.run.sheet, job.run.meter
        if isinstance(job.run, JudgingRun):
            job.run = JudgingRun(sheet, self.backends, meter)
        else:
            job.run = self.run_of(sheet, meter)

    def _open(self, path: Path, overrides: Overrides) -> Workspace:
        workspace = Workspace(path, overrides)
        self._closing.callback(workspace.store.close)
        if consent_is_given(workspace.project):
            workspace.project = workspace.load()
        return workspace

    def _trials(self, name: str, row: Sequence[Workspace], meter: Meter) -> Iterator[Trial]:
        sheets = [workspace.live_sheet(limit=self._flags.limit) for workspace in row]
        models = model_names([sheet.version for sheet in sheets])
        recipes = [sheet.version.recipe for sheet in sheets]
        for at, (workspace, sheet) in enumerate(zip(row, sheets, strict=True)):
            if recipes[at] in recipes[:at]:
                continue  # two spellings of one model
            title = f"{name} on {models[at]}" if len(row) > 1 else name
            run = self.run_of(sheet, meter, fresh=self._flags.fresh)
            trial = Trial(workspace, name, Job(title, run))
            if self._flags.baseline is not None:
                trial.gate = self._gate(workspace, sheet, self._flags.baseline)
                if earlier := self._baseline_run(trial.gate, run):
                    at_ref = f"{title} at {self._flags.baseline}"
                    trial.baseline = Job(at_ref, earlier, is_baseline=True)
            yield trial

    def _baseline_run(self, gate: "Gate", own: Run) -> Run | None:
        if gate.to_run:
            return self.run_of(gate.to_run, own.meter)
        unjudged = gate.to_judge(fresh=self._flags.fresh or own.resumes_draw)
        return JudgingRun(unjudged, self.backends, own.meter) if unjudged else None

    def _gate(self, workspace: Workspace, sheet: Sheet, name: str) -> "Gate":
        from poncif.engine.gate import Checkouts, Gate

        if self._checkouts is None:
            self._checkouts = Checkouts(name)
            self._closing.callback(self._checkouts.close)
        gate = Gate(workspace, sheet, name, self._checkouts)
        if gate.project and consent_is_given(gate.project, name):
            gate = Gate(workspace, sheet, name, self._checkouts)
        gate.prepare()
        return gate


def _prompts(paths: Sequence[Path], *, has_cases: bool) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        prompts, others = prompts_in(path, has_cases=has_cases) if path.is_dir() else ([path], [])
        if others:
            warn(f"Not run, for want of cases: {listed([str(other) for other in others])}.")
        for prompt in prompts:
            found.setdefault(prompt.absolute().parent.resolve() / prompt.name, prompt)
    return list(found.values())
