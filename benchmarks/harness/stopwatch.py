"""Times a command, from a small process: a child's peak memory starts at its parent's."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float
    megabytes: float
    began: float
    ended: float

    @property
    def wall(self) -> float:
        return self.ended - self.began


def clean_environment(home: Path) -> dict[str, str]:
    """With none of the user's keys or settings."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


def measure(
    command: Sequence[object], folder: Path, extra: Mapping[str, str] | None = None
) -> Usage:
    """Run `command` in `folder`, and leave what it prints in `output.txt` there."""
    done = subprocess.run(
        [sys.executable, __file__, *map(str, command)],
        cwd=folder,
        env=clean_environment(folder) | dict(extra or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        said = (folder / "output.txt").read_text()[-1000:] + done.stderr[-2000:]
        raise RuntimeError(f"{command[0]} exited with status {done.returncode}:\n{said}")
    return Usage(*json.loads(done.stdout))


def _time(command: list[str]) -> int:
    with Path("output.txt").open("wb") as output:
        began = time.time()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(json.dumps([usage.ru_utime + usage.ru_stime, peak, began, time.time()]))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_time(sys.argv[1:]))
