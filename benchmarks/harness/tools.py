"""The same job for poncif and for the tools that it is measured beside.

Each makes 8 calls at a time, and scores each answer by reading its JSON. The other tools are
looked for in the folder that PONCIF_BENCH_PEERS names, and skipped when they are not there:

    uv venv inspect-ai && uv pip install --compile-bytecode -p inspect-ai inspect-ai openai
    uv venv pydantic-evals
    uv pip install --compile-bytecode -p pydantic-evals pydantic-evals 'pydantic-ai-slim[openai]'
    mkdir promptfoo && (cd promptfoo && npm init --yes && npm install promptfoo)

A `node` folder beside them, holding `bin/node`, is used in place of the system's Node.js.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.jobs import REVIEW
from harness.server import Server

_CLIENTS = Path(__file__).with_name("clients")


@dataclass(frozen=True)
class Tool:
    name: str
    installed: Path | None
    start: Sequence[object]
    """Starts the tool and does nothing else."""
    job: Callable[[Path], Sequence[object]]
    """The command that runs the cases of the project in this folder."""


def poncif_tool(environment: Path) -> Tool:
    program = environment / "bin" / "poncif"
    return Tool("poncif", environment, [program, "--help"], lambda _: [program, "run", "job"])


def other_tools() -> Iterator[Tool]:
    bare = [sys.executable, _CLIENTS / "bare.py"]
    yield Tool("bare client", None, [*bare, "--help"], lambda _: bare)
    if (peers := _peers()) is None:
        return
    if (program := peers / "promptfoo/node_modules/.bin/promptfoo").exists():
        package = json.loads((peers / "promptfoo/node_modules/promptfoo/package.json").read_text())
        name = f"promptfoo {package['version']}"
        yield Tool(
            name, peers / "promptfoo", [program, "--help"], lambda at: _promptfoo(program, at)
        )
    if (home := peers / "inspect-ai").exists():
        job = [home / "bin/python", _CLIENTS / "with_inspect.py"]
        yield Tool(_versioned(home), home, [home / "bin/inspect", "--help"], lambda _: job)
    if (home := peers / "pydantic-evals").exists():
        script = [home / "bin/python", _CLIENTS / "with_pydantic_evals.py"]
        yield Tool(_versioned(home), home, [*script, "--help"], lambda _: script)


def settings_for_others(server: Server) -> dict[str, str]:
    """With no telemetry or update check. What is sent even so meets the server's 404."""
    proxy = server.url.removesuffix("/v1")
    node = [str(peers / "node" / "bin")] if (peers := _peers()) else []
    switches = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
    return {
        "PATH": os.pathsep.join([*node, os.environ["PATH"]]),
        "OPENAI_BASE_URL": server.url,
        "OPENAI_API_KEY": "none",
        "PROMPT": REVIEW,
        "HTTP_PROXY": proxy,
        "HTTPS_PROXY": proxy,
        "NO_PROXY": "127.0.0.1",
        "DO_NOT_TRACK": "1",
    } | {f"PROMPTFOO_DISABLE_{switch}": "1" for switch in switches}


def _peers() -> Path | None:
    folder = os.environ.get("PONCIF_BENCH_PEERS")
    return Path(folder).resolve() if folder else None


def _versioned(home: Path) -> str:
    [record] = home.glob(f"lib/*/site-packages/{home.name.replace('-', '_')}-*.dist-info")
    return f"{home.name} {record.stem.partition('-')[2]}"


def _promptfoo(program: Path, folder: Path) -> list[object]:
    config = {
        "prompts": [REVIEW],
        "providers": ["openai:chat:test"],
        "tests": "file://cases/job.csv",
        "defaultTest": {"assert": [{"type": "is-json"}]},
    }
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    return [program, "eval", "--max-concurrency", 8, "--no-table", "--no-progress-bar"]
