"""Models whose answers are computed from the request, for the improve loop's tests."""

import json
import random
import re
import threading

from support.messages_server import MessagesServer, Reply

LABELS = ("BUG", "FEATURE", "QUESTION")
CLASSIFY = "Sort this ticket into BUG, FEATURE or QUESTION. Answer with the label only."
ROAST = "Write a short roast of the subject."
CUE = "\n\nInput: {{text}}"
NONSENSE = "purple monkey dishwasher"
WRITER = ("--writer", "openai:writer")


class ScriptedServer(MessagesServer):
    """`model(text)` answers the prompt, and `writer(text)` any model named `writer`."""

    def __init__(self):
        self._own = threading.local()
        self.model = lambda text: text
        self.writer = lambda text: NONSENSE
        super().__init__()

    @property
    def replies(self):
        return [Reply("", getattr(self._own, "reply", ""))]

    @replies.setter
    def replies(self, _):
        """The script decides."""

    def record(self, path, body):
        script = self.writer if body["model"] == "writer" else self.model
        number = super().record(path, body)
        self._own.reply = script(text_of(body))
        return number

    def sent_to(self, model):
        bodies = (request["body"] for request in self.requests)
        return [text_of(body) for body in bodies if body["model"] == model]


def text_of(body):
    def flat(content):
        return content if isinstance(content, str) else " ".join(b.get("text", "") for b in content)

    return "\n".join(flat(message["content"]) for message in body["messages"])


def words(seed, count=7):
    """Made-up words, so that no two texts share a phrase."""
    lot = random.Random(str(seed))
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    return " ".join("".join(lot.choices(syllables, k=3)) for _ in range(count))


def tickets(count):
    return [{"text": f"t{n} {words(n)}", "label": LABELS[n % len(LABELS)]} for n in range(count)]


def subjects(count):
    return [f"t{n} {words(n, 2)}" for n in range(count)]


def case_number(text):
    return int(re.findall(r"Input: t(\d+)", text)[-1])


def label_for(text, *, right):
    return LABELS[(case_number(text) + (not right)) % len(LABELS)]


def knows_when(phrase):
    """A classifier that is right on half the cases, and on all once the prompt has `phrase`."""
    return lambda text: label_for(text, right=phrase in text or case_number(text) % 2 == 0)


def rewriting(change, does_the_task=lambda answer: "q" not in answer):
    """A writer that applies `change` to the prompt that it is shown, and gives verdicts."""

    def writer(text):
        if "<answer>" in text:
            return json.dumps({"pass": does_the_task(text.rpartition("<answer>")[2])})
        body = re.search(r"<prompt>\n(.*?)\n</prompt>", text, re.DOTALL)[1]
        return f"<reason>A change</reason><prompt>{change(body)}</prompt>"

    return writer
