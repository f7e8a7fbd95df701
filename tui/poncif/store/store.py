"""One prompt's view of the store."""

import os
from pathlib import Path

from poncif.store.answers import Answers
from poncif.store.claims import Claims
from poncif.store.database import Database
from poncif.store.state import Cache, State
from poncif.store.versions import Versions


class Store:
    def __init__(self, folder: Path, prompt_path: Path, *, browsing: bool = False) -> None:
        self.database = Database(folder, browsing=browsing)
        self._root = folder.parent
        # Relative, so that a project can move with its history.
        relative = os.path.relpath(prompt_path.resolve(), folder.parent.resolve())
        self.prompt = Path(relative).as_posix()
        self.versions = Versions(self.database, self.prompt)
        self.answers = Answers(self.database)
        self.state = State(self.database, self.prompt)
        self.cache = Cache(self.database)
        self.claims = Claims(folder)

    def last_cases(self) -> Path | None:
        """Where the cases of the last run were, from the current folder."""
        noted = self.state.get("cases")
        return _relative(self._root / noted, Path()) if noted else None

    def note_cases(self, path: Path) -> None:
        self.state.put("cases", _relative(path, self._root).as_posix())

    def close(self) -> None:
        self.database.close()
        self.claims.close()


def _relative(path: Path, start: Path) -> Path:
    # The file itself may be a link, with its images beside it.
    whole = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(whole, start.resolve()))
    except ValueError:  # on another Windows drive
        return whole
