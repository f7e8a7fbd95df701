"""One prompt's view of the store."""

import os
from pathlib import Path

from poncif.store.answers import Answers
from poncif.store.claims import Claims
from poncif.store.database import Database
from poncif.store.state import Cache, State
from poncif.store.versions import Versions


class Store:
    def __init__(self, folder: Path, prompt_path: Path) -> None:
        self.database = Database(folder)
        # Relative, so that a project can move with its history.
        relative = os.path.relpath(prompt_path.resolve(), folder.parent.resolve())
        self.prompt = Path(relative).as_posix()
        self.versions = Versions(self.database, self.prompt)
        self.answers = Answers(self.database)
        self.state = State(self.database, self.prompt)
        self.cache = Cache(self.database)
        self.claims = Claims(folder)

    def close(self) -> None:
        self.database.close()
        self.claims.close()
