"""The rounds so far, kept in the store so that a stopped loop goes on where it was."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

from poncif.improve.records import ImproveOptions, Proposal, Round, streak_of
from poncif.project.project import Project
from poncif.store.state import State

_NAME = "improve"
_LAYOUT = 2  # in the key, so that a record in another layout is never read


class Journal:
    def __init__(self, state: State, project: Project, options: ImproveOptions) -> None:
        self._state = state
        self._key = _key_of(project, options)
        self.rounds: list[Round] = []
        self.pending: Proposal | None = None
        """A rewrite that is paid for and not yet measured."""
        self._tested: list[str] = []
        saved = state.get(_NAME)
        if saved and saved["key"] == self._key and not options.fresh:
            self.rounds = [
                Round(**entry | {"proposal": Proposal(**entry["proposal"])})
                for entry in saved["rounds"]
            ]
            self.pending = saved["pending"] and Proposal(**saved["pending"])
            self._tested = saved["tested"]

    @property
    def last_kept(self) -> Round | None:
        return next((past for past in reversed(self.rounds) if past.fate == "kept"), None)

    @property
    def streak(self) -> Sequence[Round]:
        return streak_of(self.rounds)

    @property
    def looks(self) -> int:
        """How many prompts have met the held-out cases. Each one had a chance to be lucky."""
        return len(self._tested)

    def test(self, source: str) -> None:
        if (digest := _digest(source)) not in self._tested:
            self._tested.append(digest)
            self._save()

    def begin(self, proposal: Proposal) -> None:
        self.pending = proposal
        self._save()

    def end(self, ended: Round) -> None:
        self.rounds.append(ended)
        self.pending = None
        self._save()

    def close(self) -> None:
        """A leader stays on record until the file changes, so that `--apply` can come later."""
        if self.last_kept is None:
            self._state.delete(_NAME)

    def _save(self) -> None:
        rounds = [asdict(past) for past in self.rounds]
        pending = self.pending and asdict(self.pending)
        saved = {"key": self._key, "rounds": rounds, "pending": pending, "tested": self._tested}
        self._state.put(_NAME, saved)


def _key_of(project: Project, options: ImproveOptions) -> str:
    """Past verdicts hold only for the same prompt, cases and way of measuring."""
    cases = sorted(
        (case.key, case.expected, repr(case.wanted)) for case in project.cases[: options.limit]
    )
    facts = (project.source, project.generation, project.repeats, project.scoring)
    return _digest(repr((_LAYOUT, facts, cases, options.seed, options.writer)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
