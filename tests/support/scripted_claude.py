"""Speaks the Claude CLI's line protocol, for what the real one does only with a real account.

The variable SCRIPT holds a JSON object that changes its behaviour. An answer is the process id,
the system prompt and every message that the process remembers.
"""

import json
import os
import sys
import time
from pathlib import Path

SCRIPT = json.loads(os.environ["SCRIPT"])


def say(**line):
    print(json.dumps(line), flush=True)


def respond(line, **response):
    head = {"subtype": "success", "request_id": line["request_id"]}
    say(type="control_response", response=head | {"response": response})


def answer(system, remembered):
    if log := SCRIPT.get("log"):
        with Path(log).open("a", buffering=1) as file:
            file.write("asked\n")
            time.sleep(0.3)
            file.write("replied\n")
    text = json.dumps([os.getpid(), system, remembered])
    for line in SCRIPT.get("lines") or [
        {"type": "assistant", "message": {"id": "1", "content": [{"type": "text", "text": text}]}},
        {"type": "result", "is_error": False, "num_turns": 1, "result": text},
    ]:
        say(**line)


def main():
    if crash := SCRIPT.get("crash"):
        sys.exit(crash)
    print("A wrapper script's banner", flush=True)
    system, remembered = None, []
    for line in map(json.loads, sys.stdin):
        match line.get("request", line):
            case {"subtype": "initialize", "systemPrompt": system}:
                respond(line, account=SCRIPT.get("account", {}))
            case {"subtype": "get_binary_version"}:
                respond(line, version=SCRIPT.get("version", "2.1.248"))
            case {"subtype": "rewind_conversation"}:
                if rewound := SCRIPT.get("rewinds", True):
                    remembered.clear()
                respond(line, rewound=rewound)
            case {"subtype": _}:
                respond(line)
            case {"message": {"content": [{"text": text}]}}:
                remembered.append(text)
                answer(system, remembered)


if __name__ == "__main__":
    main()
