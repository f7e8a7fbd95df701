"""A child's end of its pipes to poncif: one JSON object a line, each way."""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]


class Parent:
    """The process ends as soon as its input does, so it never outlives poncif."""

    def __init__(self, receive: Callable[[Message], None] | None = None) -> None:
        # Whatever a library prints must not land among the messages.
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._input = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        threading.Thread(target=self._listen, args=(receive,), daemon=True).start()

    def send(self, **message: Any) -> None:
        self._output.write(json.dumps(message).encode() + b"\n")
        self._output.flush()

    def _listen(self, receive: Callable[[Message], None] | None) -> None:
        try:
            for line in self._input:
                if receive:
                    receive(json.loads(line))
        finally:
            os._exit(0)
