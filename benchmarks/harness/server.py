"""A loopback chat completions server in its own process, cheap enough never to be the limit.

It answers `Review N …` with a JSON review and a score, and `Ticket N …` with a chatty label.
A stream has an event for each word, all sent in one write. Anything else gets a 404.
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

REVIEWS = Path(__file__).resolve().parents[3] / "shared" / "data" / "speed" / "outputs-10k.jsonl"
LABELS = ("BUG", "FEATURE", "QUESTION", "BILLING")

_CASE = re.compile(rb"(Review|Ticket) (\d+)")
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_HEAD = {"id": "chatcmpl-1", "created": 1, "model": "test"}
_USAGE = {"prompt_tokens": 30, "completion_tokens": 50, "total_tokens": 80}


@dataclass(frozen=True)
class Server:
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    def take_log(self) -> list[tuple[float, int]]:
        """The `time.time()` and the case's number of each call since this was last asked."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/log")
            return [(when, case) for when, case in json.load(connection.getresponse())]


@contextmanager
def serving(delay: float = 0.0) -> Iterator[Server]:
    command = [sys.executable, __file__, str(delay)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Server(int(process.stdout.readline()))
        finally:
            process.kill()


def _load_reviews() -> list[list[str]]:
    """Real model output where the optional data is present; else made-up words, Zipf-weighted."""
    if REVIEWS.exists():
        return [json.loads(line)["text"].split() for line in REVIEWS.read_bytes().splitlines()]
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 8))) for _ in range(2000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [draw.choices(words, weights, k=draw.randint(8, 45)) for _ in range(10_000)]


def _answer(kind: bytes, number: int, reviews: list[list[str]]) -> str:
    if kind == b"Ticket":
        label = LABELS[(number + (number % 7 == 0)) % len(LABELS)]
        return f"The customer of ticket {number} writes about the product. Final answer: {label}"
    # Past the end of the list, two halves are spliced, so that no answer comes twice.
    lap, at = divmod(number, len(reviews))
    opening, ending = reviews[at], reviews[(at + lap) % len(reviews)]
    review = " ".join(opening[: len(opening) // 2] + ending[len(ending) // 2 :])
    return json.dumps({"review": review, "score": 1 + number * 7 % 10}, ensure_ascii=False)


def _event(choices: list[dict], **extra: object) -> str:
    chunk = _HEAD | {"object": "chat.completion.chunk", "choices": choices} | extra
    return f"data: {json.dumps(chunk)}\n\n"


_BEFORE, _AFTER = _event([{"index": 0, "delta": {"content": "WORD"}}]).split('"WORD"')
_END = _event([{"index": 0, "delta": {}, "finish_reason": "stop"}]) + _event([], usage=_USAGE)


def _completion(text: str, streamed: bool) -> bytes:
    if streamed:
        events = (_BEFORE + json.dumps(word) + _AFTER for word in re.findall(r"\s*\S+", text))
        return _response("".join(events) + _END + "data: [DONE]\n\n", "text/event-stream")
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    whole = {"object": "chat.completion", "choices": [choice | {"finish_reason": "stop"}]}
    return _response(json.dumps(_HEAD | whole | {"usage": _USAGE}))


def _response(body: str, kind: str = "application/json", status: str = "200 OK") -> bytes:
    head = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
    return (head + body).encode("ascii")


class _Connection(asyncio.Protocol):
    def __init__(self, delay: float, reviews: list[list[str]], log: list) -> None:
        self._delay, self._reviews, self._log = delay, reviews, log
        self._received = b""

    def connection_made(self, transport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._received += data
        head, blank, body = self._received.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if not blank or (length and len(body) < int(length[1])):
            return
        self._received = b""
        if head.startswith(b"POST /v1/chat/completions") and (case := _CASE.search(body)):
            self._log.append((time.time(), int(case[2])))
            text = _answer(case[1], int(case[2]), self._reviews)
            reply = _completion(text, json.loads(body).get("stream", False))
            asyncio.get_running_loop().call_later(self._delay, self._transport.write, reply)
        elif head.startswith(b"GET /log"):
            self._transport.write(_response(json.dumps(self._log)))
            self._log.clear()
        else:
            self._transport.write(_response("{}", status="404 Not Found"))


async def _serve(delay: float) -> None:
    reviews, log = _load_reviews(), []
    server = await asyncio.get_running_loop().create_server(
        lambda: _Connection(delay, reviews, log), "127.0.0.1", 0, backlog=1024
    )
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)  # ends with the benchmark, however that ends


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
