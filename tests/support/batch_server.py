"""A loopback stand-in for Anthropic's Message Batches. Each request's answer is its own text."""

import json
import re
import threading

from support.messages_server import last_user_text
from support.scripted_server import Response, ScriptedServer

TOKENS_IN, TOKENS_OUT = 1000, 200


def error_body(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


class BatchServer(ScriptedServer):
    def __init__(self):
        super().__init__()
        self.batches = {}
        self.ended = True
        """While false, every batch stays in progress."""
        self.outcomes = {}
        """A case's text → its result, in place of an answer; None leaves it out."""
        self.faults = {"create": [], "poll": [], "results": []}
        """Responses sent first at each step. None takes the request, then hangs up."""
        self.may_reply = threading.Event()
        """Cleared, it holds back a new batch's id."""
        self.may_reply.set()

    @property
    def asked(self):
        """The text of every request that was paid for."""
        entries = [entry for batch in self.batches.values() for entry in batch]
        return [last_user_text(entry["params"]) for entry in entries]

    def respond(self, received):
        route = re.fullmatch(r"/v1/messages/batches(?:/(\w+)(/results)?)?", received.path)
        if not route or (route[1] and route[1] not in self.batches):
            return Response(error_body("not_found_error", "Not found"), 404)
        step = "results" if route[2] else "poll" if route[1] else "create"
        faulty = bool(self.faults[step])
        if faulty and (fault := self.faults[step].pop(0)):
            return fault
        response = getattr(self, f"_{step}")(route[1] or received.body["requests"])
        return None if faulty else response

    def _create(self, entries):
        names = [entry["custom_id"] for entry in entries]
        well_formed = all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names)
        if not names or not well_formed or len(set(names)) < len(names):
            return Response(error_body("invalid_request_error", "Bad custom_id"), 400)
        name = f"msgbatch_{len(self.batches) + 1}"
        self.batches[name] = entries
        self.may_reply.wait(60)
        return self._poll(name)

    def _poll(self, name):
        counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
        counts["succeeded" if self.ended else "processing"] = len(self.batches[name])
        status = "ended" if self.ended else "in_progress"
        return Response({"id": name, "processing_status": status, "request_counts": counts})

    def _results(self, name):
        lines = [
            json.dumps({"custom_id": entry["custom_id"], "result": result})
            for entry in reversed(self.batches[name])  # the API keeps no order
            if (result := self._result(entry["params"]))
        ]
        return Response("\n".join(lines).encode())

    def _result(self, params):
        text = last_user_text(params)
        message = {
            "model": params["model"],
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT},
        }
        return self.outcomes.get(text, {"type": "succeeded", "message": message})
