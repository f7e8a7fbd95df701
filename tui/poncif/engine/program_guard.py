"""Stops a run whose `cmd:` program is edited under it, since its answers are then another's."""

import time

from poncif.engine.caller import Halt
from poncif.project.by_products import is_by_product, is_code
from poncif.project.program import content_of
from poncif.project.project import Program

_FREE_SECONDS = 0.002
_SHARE_OF_THE_TIME = 0.05


class ProgramGuard:
    def __init__(self, program: Program) -> None:
        self._contents = {
            path: content_of(path) for path in program.files if not is_by_product(path)
        }
        self._has_answered = False
        self._due = 0.0

    def check(self) -> None:
        """Call before keeping an answer. Data that changes by the first is the program's doing."""
        if (started := time.monotonic()) < self._due:
            return
        changed = [path for path, known in self._contents.items() if content_of(path) != known]
        if edited := [path for path in changed if self._has_answered or is_code(path)]:
            raise Halt(
                "fatal",
                f"{edited[0].name} changed during the run, which makes a new version: run again."
                f" If the program writes that file, add '!**/{edited[0].name}' to `depends`.",
            )
        for path in changed:
            del self._contents[path]
        self._has_answered = True
        if (took := time.monotonic() - started) > _FREE_SECONDS:
            self._due = started + took / _SHARE_OF_THE_TIME
