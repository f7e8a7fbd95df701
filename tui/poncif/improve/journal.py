"""The rounds so far, kept in the store so that a stopped loop goes on where it was."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

from poncif.improve.records import ImproveOptions, Proposal, Round, streak_of
from poncif.project.project import Project
from poncif.store.state import State

_NAME = "improve"


class Journal:
    def __init__(self, state: State, project: Project, options: ImproveOptions) -> None:
        self._state = state
        self._key = _key_of(project, options)
        self.rounds: list[Round] = []
        self.pending: Proposal | None = None
        """A rewrite that is paid for and not yet measured."""
        saved = state.get(_NAME)
        if saved and saved["key"] == self._key and not options.fresh:
            self.rounds = [
                Round(**entry | {"proposal": Proposal(**entry["proposal"])})
                for entry in saved["rounds"]
            ]
            self.pending = saved["pending"] and Proposal(**saved["pending"])

    @property
    def last_kept(self) -> Round | None:
        return next((past for past in reversed(self.rounds) if past.fate == "kept"), None)

    @property
    def streak(self) -> Sequence[Round]:
        return streak_of(self.rounds)

    def begin(self, proposal: Proposal) -> None:
        self.pending = proposal
        self._save()

    def end(self, ended: Round) -> None:
        self.rounds.append(ended)
        self.pending = None
        self._save()

    def close(self) -> None:
        """A gain stays on record until the file changes, so that `--apply` can come later."""
        if self.last_kept is None:
            self._state.delete(_NAME)

    def _save(self) -> None:
        rounds = [asdict(past) for past in self.rounds]
        pending = self.pending and asdict(self.pending)
        self._state.put(_NAME, {"key": self._key, "rounds": rounds, "pending": pending})


def _key_of(project: Project, options: ImproveOptions) -> str:
    """Past verdicts hold only for the same prompt, cases and way of measuring."""
    cases = sorted((case.key, case.expected) for case in project.cases[: options.limit])
    facts = (project.source, project.generation, project.repeats, project.scoring)
    text = repr((facts, cases, options.seed, options.writer))
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
