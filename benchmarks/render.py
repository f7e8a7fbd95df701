"""CPU time of `poncif.render`: the first call, with its imports, and each later one."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import poncif

CALLS = 2_000
TICKET = "I was charged twice in March, and nobody answers. " * 4
SHOT = "<!-- user -->\nIt crashes on start.\n<!-- assistant -->\nBUG\n"
SCHEMA = {"type": "object", "properties": {name: {"type": "string"} for name in "abcdef"}}
TOOLS = [{"name": f"tool_{n}", "description": TICKET, "input_schema": SCHEMA} for n in range(10)]
CHAT = [{"role": ("user", "assistant")[n % 2], "content": TICKET} for n in range(21)]
JOBS: dict[str, tuple[str, str, dict[str, object]]] = {
    "one message": ("", "Sort this ticket: {{text}}", {"text": TICKET}),
    "10 example pairs, 10 tools, a schema": (
        f"tools: tools.json\nschema: {json.dumps(SCHEMA)}\n",
        f"You sort tickets.\n{SHOT * 10}<!-- user -->\n{{{{text}}}}",
        {"text": TICKET},
    ),
    "a conversation of 21 turns": ("", "You help our customers.", {"messages": CHAT}),
}


def measure(name: str) -> None:
    keys, body, values = JOBS[name]
    with tempfile.TemporaryDirectory() as folder:
        prompt = Path(folder, "demo.md")
        prompt.with_name("tools.json").write_text(json.dumps(TOOLS))
        prompt.write_text(f"---\nmodel: anthropic:claude-haiku-4-5\n{keys}---\n{body}\n")
        times = []
        for _ in range(CALLS):
            start = time.process_time()
            poncif.render(prompt, **values)
            times.append((time.process_time() - start) * 1000)
    later, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=100)[98]
    print(f"{name:<40}first {times[0]:4.0f} ms   then {later:.2f} ms   99th centile {slow:.2f} ms")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
    else:
        for job in JOBS:  # a process each, so that each pays for its imports
            subprocess.run([sys.executable, __file__, job], check=True)
