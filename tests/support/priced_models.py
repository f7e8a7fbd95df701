"""One loopback server with three classifiers, each at its own price."""

import threading
import time

from support.replies import completion
from support.scripted import case_number, label_for, text_of
from support.scripted_server import ScriptedServer

PRICES = {"big": 0.01, "mid": 0.004, "small": 0.001}
MODELS = [word for name in PRICES for word in ("--model", f"openai:{name}")]


class Models(ScriptedServer):
    """Each model is wrong on the cases that `misses[name]` picks, and has its price."""

    def __init__(self):
        super().__init__()
        self.misses, self.delay, self.peak = {}, 0.0, 0
        self._flying, self._counting = 0, threading.Lock()

    def respond(self, received):
        with self._counting:
            self._flying += 1
            self.peak = max(self.peak, self._flying)
        time.sleep(self.delay)
        with self._counting:
            self._flying -= 1
        name, text = received.body["model"], text_of(received.body)
        wrong = self.misses.get(name, lambda number: False)(case_number(text))
        usage = {"prompt_tokens": 50, "completion_tokens": 1, "cost": PRICES[name]}
        return completion(label_for(text, right=not wrong), usage=usage)
