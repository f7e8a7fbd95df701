"""`cmd:COMMAND`: the user's own program. The request is its input, the answer its output."""

import asyncio
import codecs
import errno
import json
import os
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from poncif import limits
from poncif.backends.blocks import arguments_text
from poncif.backends.bodies import command_body
from poncif.backends.catalog import split_model
from poncif.backends.processes import Children
from poncif.backends.protocol import CallError, Connection, Failure, Setup, Stream
from poncif.credentials import without_keys
from poncif.errors import PoncifError
from poncif.records import Answer, Request, ToolCall
from poncif.text import encodable

# From sysexits.h, then a shell's "cannot execute" and "not found".
_FAILURES: dict[int, Failure] = {
    65: "rejected",
    75: "busy",
    78: "fatal",
    126: "fatal",
    127: "fatal",
}
_NO_ROOM = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)


class CommandBackend:
    def __init__(self, connection: Connection) -> None:
        self._model = without_keys(connection.model)
        elsewhere = connection.elsewhere
        self._line = elsewhere.line if elsewhere else split_model(connection.model)[1]
        self._folder = elsewhere.folder if elsewhere else None
        self._variables = dict(elsewhere.variables if elsewhere else ())
        self._command: list[str] = []
        self._children = Children()

    async def start(self, report: Setup) -> str:
        self._command = _parse(self._line)
        return ""

    async def complete(self, request: Request, stream: Stream) -> Answer:
        payload = _encode(request)
        prefill = request.generation.prefill or ""
        output = _Output(stream)
        stream.begin(prefill)
        name = Path(self._command[0]).name
        environment = os.environ | self._variables
        try:
            child = await self._children.spawn(
                self._command, output.feed, environment, self._folder
            )
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise CallError("busy", f"Cannot run '{name}' now: {error.strerror}.") from error
            advice = "Check that it is a program, or a script whose #! line names one."
            raise CallError("fatal", f"Cannot run '{name}': {error.strerror}. {advice}") from error
        try:
            child.write(payload, last=True)
            await asyncio.wait([child.ended, output.full], return_when=asyncio.FIRST_COMPLETED)
        finally:
            output.listening = False
            child.stop()
        if output.full.done():
            detail = f"longer than {limits.ANSWER_CHARACTERS:,} characters"
            return Answer(prefill + output.text(), "cut_off", detail, model=self._model)
        if status := child.ended.result():
            how = f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"
            message = f"'{name}' {how}: {child.last_words() or 'nothing on standard error.'}"
            raise CallError(_FAILURES.get(status, "transient"), without_keys(message))
        text = prefill + output.text().removesuffix("\n")
        if request.generation.tools and (with_calls := _read_calls(text)):
            return replace(with_calls, model=self._model)
        return Answer(text, model=self._model)

    async def rest(self) -> None:
        """Nothing stays warm: each call has its own process."""

    async def close(self) -> None:
        await self._children.close()


class _Output:
    """Decodes and previews what the program writes, up to the limit on answers."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._pieces: list[str] = []
        self._room = limits.ANSWER_CHARACTERS
        self.listening = True
        self.full: asyncio.Future[int] = asyncio.get_running_loop().create_future()

    def feed(self, data: bytes) -> None:
        if not self.listening:
            return
        piece = self._decoder.decode(data)
        if kept := piece[: self._room]:
            self._pieces.append(kept)
            self._stream.text(kept)
        self._room -= len(piece)
        if self._room < 0:
            self.listening = False
            self.full.set_result(0)

    def text(self) -> str:
        text = "".join(self._pieces) + self._decoder.decode(b"", final=True)
        return text[: limits.ANSWER_CHARACTERS]


def _parse(line: str) -> list[str]:
    try:
        program, *arguments = shlex.split(line)
    except ValueError as error:
        hint = "Quote it as you would in a shell."
        raise PoncifError(f"Cannot read the command '{line}': {error}.", hint=hint) from error
    if "\0" in line:
        raise PoncifError("The command holds a null character.", hint="Remove it.")
    program = os.path.expanduser(program)  # noqa: PTH111 - Path would turn ./app into app
    if shutil.which(program):
        return [program, *arguments]
    if not os.path.isfile(program):  # noqa: PTH113 - Path raises for a name that is too long
        hint = "Name one on PATH, or give its path from the folder where you start poncif."
        raise PoncifError(f"Cannot find the program '{program}'.", hint=hint)
    if os.sep in program:
        hint = f"Run `chmod +x {shlex.quote(program)}`, or put its interpreter first."
    else:
        hint = f"Write ./{program}, or put its interpreter first."
    raise PoncifError(f"Cannot run '{program}'.", hint=hint)


def _read_calls(output: str) -> Answer | None:
    """The answer of a program that prints `{"tool_calls": […]}`; None for any other output."""
    try:
        document = json.loads(output)
    except (ValueError, RecursionError):
        return None
    if not (isinstance(document, dict) and "tool_calls" in document):
        return None
    calls, listed = [], document["tool_calls"] or []
    for call in listed if isinstance(listed, list) else [listed]:
        match call:
            case {"function": {"name": str(name), **rest}} | {"name": str(name), **rest}:
                calls.append(
                    ToolCall(name, arguments_text(rest.get("arguments", rest.get("input"))))
                )
            case _:
                advice = 'Print each as {"name": "…", "arguments": {…}}.'
                raise CallError("rejected", f"The program printed a nameless tool call. {advice}")
    return Answer(str(document.get("content") or ""), tool_calls=tuple(calls))


def _encode(request: Request) -> bytes:
    return encodable(json.dumps(command_body(request), ensure_ascii=False)).encode() + b"\n"
