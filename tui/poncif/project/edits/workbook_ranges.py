"""Grows a sheet's table and filter over the rows and columns that an edit adds, as Excel would."""

import re
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

from poncif.errors import PoncifError
from poncif.project.tables.workbook import column_letters, column_number

_RANGE = re.compile(
    r"(?P<start><(?:\w+:)?(?P<kind>table|autoFilter)\b[^>]*?\sref=[\"'][A-Z]+(?P<top>\d+):)"
    r"(?P<right>[A-Z]+)(?P<bottom>\d+)"
)
_TOTALS = re.compile(r"""\stotalsRowCount=["']1""")
_COLUMNS = re.compile(r"<((?:\w+:)?)tableColumns\b[^>]*>(.*)</\1tableColumns>", re.DOTALL)
_COLUMN_ID = re.compile(r"""<(?:\w+:)?tableColumn\b[^>]*?\sid=["'](\d+)""")


@dataclass(frozen=True, slots=True)
class Growth:
    header_line: int
    last_line: int
    """Of the cases before the edit."""
    edited_line: int
    """The lowest that the edit writes."""
    width: int
    """Of the header before the edit."""
    header: list[str]

    def of_filter(self, xml: str) -> str:
        return _RANGE.sub(self._grown, xml)

    def of_table(self, xml: str) -> str:
        """Another table of the same sheet is left as it is."""
        found = _RANGE.search(xml)
        if not found or int(found["top"]) != self.header_line:
            return xml
        if _TOTALS.search(xml) and self.edited_line > self.last_line:
            hint = "Turn off its total row, or add the cases in your spreadsheet."
            raise PoncifError("This table ends in a row of totals.", hint=hint)
        if column_number(found["right"]) == self.width < len(self.header):
            xml = _COLUMNS.sub(self._with_new_columns, xml)
        return self.of_filter(xml)

    def _grown(self, found: re.Match[str]) -> str:
        if int(found["top"]) != self.header_line:
            return found[0]
        right, bottom = column_number(found["right"]), int(found["bottom"])
        if right == self.width:
            right = len(self.header)
        if bottom >= self.last_line:
            bottom = max(bottom, self.edited_line)
        return f"{found['start']}{column_letters(right)}{bottom}"

    def _with_new_columns(self, found: re.Match[str]) -> str:
        prefix, old = found[1], found[2]
        ids, names = [int(one) for one in _COLUMN_ID.findall(old)], self.header[self.width :]
        new = "".join(
            f'<{prefix}tableColumn id="{number}" name={quoteattr(name)}/>'
            for number, name in enumerate(names, max(ids) + 1)
        )
        count = len(ids) + len(names)
        return f'<{prefix}tableColumns count="{count}">{old}{new}</{prefix}tableColumns>'
