"""A loopback server that sends exactly the responses a test gives it, and records the headers."""

import contextlib
import json
import sys
import threading
from collections.abc import Generator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object = b""
    """Bytes, a generator of bytes to send as they come, or a value to send as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: object
    port: int
    """The client's, which tells connections apart."""


def events(*documents):
    """A stream of server-sent events; a string is sent as it is."""
    data = (each if isinstance(each, str) else json.dumps(each) for each in documents)
    return Response("".join(f"data: {each}\n\n" for each in data).encode())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(raw) if raw else None
        received = Received(self.command, self.path, headers, body, self.client_address[1])
        self.server.requests.append(received)
        response = self.server.respond(received)
        if response is None:
            self.close_connection = True
            return
        body = response.body
        if isinstance(body, Generator):
            self._send_pieces(body)
            return
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response_only(response.status)
        for name, value in ({"Content-Length": len(data)} | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def do_HEAD(self):  # the Claude CLI warms up its connection this way
        self.send_response(200)
        self.send_header("Content-Length", 0)
        self.end_headers()

    def _send_pieces(self, pieces):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        with contextlib.closing(pieces):
            for piece in pieces:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")


class ScriptedServer(ThreadingHTTPServer):
    """Sends `responses` in turn, and the last one from then on. None hangs up.

    A response may be a function, which gets what was received and returns one.
    """

    request_queue_size = 64

    def __init__(self, *responses):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.responses = list(responses)
        self.requests = []

    def respond(self, received):
        response = self.responses.pop(0) if len(self.responses) > 1 else self.responses[0]
        return response(received) if callable(response) else response

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # clients cancel by hanging up
            super().handle_error(request, client_address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
