"""Edits a YAML list of cases."""

from collections.abc import Mapping, Sequence
from typing import Any

from poncif.project.edits.yaml_text import Node, line_end, outline, with_pair, written
from poncif.project.files import Decoded
from poncif.project.tables import Table


class YamlEditor:
    def __init__(self, file: Decoded, table: Table) -> None:
        self._file = file
        self._table = table
        root = outline(file.raw) or Node(0, 0, 0)
        within = root.pair(table.container) if table.container else None
        self._list = within[1] if within else root
        self._rows = [
            item
            for item in self._list.children
            if file.raw[item.start : item.end] not in ("", "~", "null", "{}")
        ]

    def with_cell(self, row: int, column: str, value: Any) -> bytes:
        item = self._rows[row]
        if item.is_mapping:
            pair = item.pair(column)
            text = written(value, flow=item.style == "flow", quote=pair[1].style if pair else "")
            return self._file.encode(with_pair(self._file, item, column, text))
        text = self._item({"text": self._table.rows[row][0], column: value}, item)
        return self._file.encode(self._file.spliced(item.start, item.end, text))

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes:
        raw, model, end = self._file.raw, self._rows[-1], self._list.children[-1].end
        if self._list.style == "flow":
            lead = ", "
        else:
            end, dash = line_end(raw, end), raw.rindex("-", 0, model.start)
            indent = dash - max(raw.rfind(mark, 0, dash) for mark in "\r\n") - 1
            lead = f"\n{' ' * indent}-".ljust(model.column + 1)
        text = "".join(lead + self._item(record, model) for record in records)
        return self._file.encode(self._file.spliced(end, end, text))

    def _item(self, record: Mapping[str, Any], model: Node) -> str:
        flow = "flow" in (self._list.style, model.style)
        if not model.is_mapping and list(record) == ["text"]:
            return written(record["text"], flow=flow)
        pairs = [f"{written(k, flow=flow)}: {written(v, flow=flow)}" for k, v in record.items()]
        return f"{{{', '.join(pairs)}}}" if flow else f"\n{' ' * model.column}".join(pairs)
