"""The CLI's line protocol: one JSON object a line, with numbered control requests."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence

from poncif.backends.claude import failures
from poncif.backends.claude.exchange import Line
from poncif.backends.processes import Child, Children
from poncif.backends.protocol import CallError
from poncif.text import encodable


class Channel:
    child: Child

    def __init__(self, on_line: Callable[[Line], None]) -> None:
        self._on_line = on_line
        self._partial = bytearray()
        self._requests = 0
        self._responses: dict[str, asyncio.Future[Line]] = {}
        self._heard = False

    async def open(
        self, children: Children, command: Sequence[str], variables: Mapping[str, str], folder: str
    ) -> None:
        self.child = await children.spawn(command, self._feed, variables, folder)

    def send(self, line: Line) -> None:
        # Half a surrogate pair would make the API refuse the whole request.
        self.child.write(encodable(json.dumps(line, ensure_ascii=False)).encode() + b"\n")

    def request(self, subtype: str, **fields: object) -> str:
        """Send a control request, and return its id."""
        self._requests += 1
        name = str(self._requests)
        body = {"subtype": subtype, **fields}
        self.send({"type": "control_request", "request_id": name, "request": body})
        return name

    async def control(self, subtype: str, **fields: object) -> Line:
        """Send a control request and return its response, or raise `CallError`."""
        name = self.request(subtype, **fields)
        self._responses[name] = asyncio.get_running_loop().create_future()
        try:
            response = await self.wait_for(self._responses[name])
        finally:
            del self._responses[name]
        if response.get("subtype") != "success":
            advice = f"Run `claude update`; poncif is checked with {failures.CHECKED_VERSION}."
            raise CallError("fatal", f"The Claude Code CLI refused to {subtype}. {advice}")
        return response.get("response") or {}

    async def wait_for(self, line: "asyncio.Future[Line]") -> Line:
        """The awaited line, or `CallError` if the process ends first. Safe to cancel."""
        either: list[asyncio.Future[Line] | asyncio.Future[int]] = [line, self.child.ended]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if line.done():
            return line.result()
        raise failures.exit_failure(self.child.ended.result(), self.child.last_words(), self._heard)

    def _feed(self, data: bytes) -> None:
        self._partial += data
        if b"\n" not in data:
            return
        *whole, self._partial = self._partial.split(b"\n")
        for raw in whole:
            try:
                line = json.loads(raw)
            except ValueError:  # a wrapper script's banner, say
                continue
            match line:
                case {"type": "control_response", "response": {"request_id": str(name)}}:
                    self._heard = True
                    if (waiter := self._responses.get(name)) and not waiter.done():
                        waiter.set_result(line["response"])
                case dict():
                    self._on_line(line)
