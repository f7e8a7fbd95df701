"""Stops a run whose `cmd:` program is edited under it, since its answers are then another's."""

import time

from poncif.engine.caller import Halt
from poncif.project.program import content_of
from poncif.project.project import Program

_FREE_SECONDS = 0.002
_SHARE_OF_THE_TIME = 0.05


class ProgramGuard:
    def __init__(self, program: Program) -> None:
        self._contents = {path: content_of(path) for path in program.files}
        self._has_answered = False
        self._due = 0.0

    def check(self) -> None:
        """Call before keeping an answer. What changes by the first, the program writes itself."""
        if (started := time.monotonic()) < self._due:
            return
        changed = [path for path, known in self._contents.items() if content_of(path) != known]
        if changed and self._has_answered:
            raise Halt(
                "fatal",
                f"{changed[0].name} changed during the run, which makes a new version: run again."
                " If the program writes that file, list its own files in `depends`.",
            )
        for path in changed:
            del self._contents[path]
        self._has_answered = True
        if (took := time.monotonic() - started) > _FREE_SECONDS:
            self._due = started + took / _SHARE_OF_THE_TIME
