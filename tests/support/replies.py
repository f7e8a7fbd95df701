"""Streamed replies in each vendor's form, for a `ScriptedServer` to send."""

import json
import time
import uuid

from support.scripted_server import Response, events


def chunk(finish=None, **delta):
    return {"model": "m", "choices": [{"delta": delta, "finish_reason": finish}]}


def completion(text="Hello", tokens_in=10, tokens_out=3, usage=None, **members):
    """A whole stream of chat completions."""
    counts = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out} | (usage or {})
    return events(chunk("stop", content=text) | {"usage": counts} | members, "[DONE]")


def error(status, message, headers=None, **members):
    return Response({"error": {"message": message, **members}}, status, headers or {})


def text(words):
    return {"type": "text", "text": words}


def thinking(words):
    return {"type": "thinking", "thinking": words, "signature": "c2lnbmF0dXJl"}


def tool_use(name, **arguments):
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": arguments}


def message_events(*blocks, stop="end_turn", model="claude-sonnet-5-6"):
    """The events of a Messages API stream, as bytes, with three characters in each delta."""
    usage = {"input_tokens": 10, "output_tokens": 5}
    head = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    found = [{"type": "message_start", "message": head | {"model": model, "usage": usage}}]
    for index, block in enumerate(blocks):
        kind = block["type"]
        if kind == "tool_use":
            start, whole = block | {"input": {}}, json.dumps(block["input"])
            kind, member = "input_json", "partial_json"
        else:
            start, whole, member = block | {kind: ""}, block[kind], kind
        found.append({"type": "content_block_start", "index": index, "content_block": start})
        for at in range(0, len(whole), 3):
            delta = {"type": f"{kind}_delta", member: whole[at : at + 3]}
            found.append({"type": "content_block_delta", "index": index, "delta": delta})
        found.append({"type": "content_block_stop", "index": index})
    found.append({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage})
    found.append({"type": "message_stop"})
    return [f"event: {each['type']}\ndata: {json.dumps(each)}\n\n".encode() for each in found]


def message(*blocks, headers=None, **ending):
    """A response that gives a new message to each request."""
    headers = {"Content-Type": "text/event-stream"} | (headers or {})
    return lambda received: Response(b"".join(message_events(*blocks, **ending)), 200, headers)


def slowly(pieces, pause):
    """A response that waits before each piece."""

    def trickle():
        for piece in pieces:
            time.sleep(pause)
            yield piece

    return lambda received: Response(trickle())
