"""Runs the benchmarks, each in a process of its own: those of speed, or those named.

python benchmarks/run.py [NAME ...]
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
SPEED = ("headless", "app", "claude_cli", "cliches")


def main() -> int:
    known = sorted(path.stem for path in HERE.glob("*.py") if path.stem != "run")
    names = sys.argv[1:] or SPEED
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark is named {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    failures = 0
    for name in names:
        print(f"\n## {name}\n", flush=True)
        failures += subprocess.run([sys.executable, HERE / f"{name}.py"]).returncode != 0
    return failures


if __name__ == "__main__":
    sys.exit(main())
