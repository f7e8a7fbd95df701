"""One prompt's view of the store."""

import os
from pathlib import Path

from poncif.store import renames
from poncif.store.answers import Answers
from poncif.store.claims import Claims
from poncif.store.database import Database
from poncif.store.draws import Draws
from poncif.store.state import Cache, State
from poncif.store.versions import Versions


class Store:
    def __init__(
        self, folder: Path, prompt_path: Path, *, browsing: bool = False, read_only: bool = False
    ) -> None:
        self.database = Database(folder, browsing=browsing, read_only=read_only)
        self._root = folder.parent
        self._browsing = browsing
        self.answers = Answers(self.database)
        self.draws = Draws(self.database)
        self.cache = Cache(self.database)
        self.claims = Claims(folder)
        # Relative, so that a project can move with its history.
        relative = os.path.relpath(prompt_path.resolve(), folder.parent.resolve())
        self._look_at(Path(relative).as_posix())

    def find_history(self, wording: str) -> str | None:
        """Follow a prompt that was renamed or moved, by its text. Gives its former path."""
        former = renames.former_name(self.database, self._root, self.prompt, wording)
        if former and self._browsing:
            self._look_at(former)
        elif former:
            renames.rename(self.database, former, self.prompt)
        elif self.database.is_writable:
            renames.give_back(self.database, self.prompt, wording)
        return former

    def last_cases(self) -> Path | None:
        """Where the cases of the last run were, from the current folder."""
        noted = self.state.get("cases")
        return _relative(self._root / noted, Path()) if noted else None

    def note_cases(self, path: Path) -> None:
        self.state.put("cases", _relative(path, self._root).as_posix())

    def close(self) -> None:
        self.database.close()
        self.claims.close()

    def _look_at(self, prompt: str) -> None:
        self.prompt = prompt
        self.versions = Versions(self.database, prompt)
        self.state = State(self.database, prompt)


def _relative(path: Path, start: Path) -> Path:
    # The file itself may be a link, with its images beside it.
    whole = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(whole, start.resolve()))
    except ValueError:  # on another Windows drive
        return whole
