"""Server-sent events, from chunks that may end anywhere."""


class EventParser:
    """Gives each event's `data`. Both APIs repeat the event's name inside it."""

    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._data: list[bytes] = []
        self._after_carriage_return = False
        self.held = 0
        """Bytes received since the last whole event, to within a chunk."""

    def feed(self, chunk: bytes) -> list[bytes]:
        # The usual chunk is whole events of one line each, which need no reading by the line.
        if not (self._unfinished or self._data or self._after_carriage_return or b"\r" in chunk):
            events = chunk[6:-2].split(b"\n\ndata: ")
            is_whole = chunk.startswith(b"data: ") and chunk.endswith(b"\n\n")
            if is_whole and chunk.count(b"\n") == 2 * len(events) and all(events):
                self.held = 0
                return events
        events = []
        self.held += len(chunk)
        for line in self._whole_lines(chunk):
            if line.startswith(b"data:"):
                self._data.append(line[5:].removeprefix(b" "))
            elif not line:
                if data := b"\n".join(self._data):
                    events.append(data)
                self._data.clear()
                self.held = 0
        return events

    def finish(self) -> list[bytes]:
        """The last event of a server that leaves out the closing blank line."""
        return self.feed(b"\n\n\n")

    def _whole_lines(self, chunk: bytes) -> list[bytes]:
        if not chunk:
            return []
        rest = chunk.removeprefix(b"\n") if self._after_carriage_return else chunk
        self._after_carriage_return = chunk.endswith(b"\r")
        lines = rest.splitlines()
        tail = lines.pop() if lines and not rest.endswith((b"\n", b"\r")) else b""
        if lines and self._unfinished:
            lines[0] = bytes(self._unfinished) + lines[0]
            self._unfinished.clear()
        self._unfinished += tail
        return lines
