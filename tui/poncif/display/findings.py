"""The clichés of a file of texts, each with its count and an example."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from poncif.analysis.cliches import Finding, Pattern
from poncif.display.cliches import highlighted
from poncif.display.style import MUTED
from poncif.text import one_line, plural, printable
from poncif.units import percent

_ENOUGH_TEXTS = 20
_EXAMPLE_WIDTH = 160
_LEAD_IN = 30
_NOTES = {"duplicate": "near copies", "value": "the whole text"}


def findings_view(findings: Sequence[Finding], rows: Sequence[tuple[str, str]]) -> RenderableType:
    """`rows` are the file's ids and texts."""
    total = sum(bool(text.strip()) for _, text in rows)
    if not findings:
        hint = f" Few show in under {_ENOUGH_TEXTS}." if total < _ENOUGH_TEXTS else ""
        return Text(f"No cliché in {plural(total, 'text')}.{hint}")
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", no_wrap=True, style="bold")
    table.add_column(justify="right", no_wrap=True, style=MUTED)
    table.add_column(overflow="fold")
    for finding in findings:
        count = len(finding.members)
        note = f"  {_NOTES[finding.kind]}" if finding.kind in _NOTES else ""
        name, text = rows[finding.members[0]]
        table.add_row()
        table.add_row(
            f"{count:,}",
            percent(count / total),
            Text.assemble((one_line(finding.pattern), "bold"), (note, MUTED)),
        )
        example = _example(text, finding.pattern)
        table.add_row("", "", Text.assemble((f"{one_line(name, 24)}: ", MUTED), example))
    return Group(Text(f"{plural(len(findings), 'cliché')} in {plural(total, 'text')}"), table)


def _example(text: str, pattern: str) -> Text:
    """The part of `text` around the first match."""
    text = printable(text)
    spans = Pattern.parse(pattern).spans(text)
    if spans and spans[0][0] > _LEAD_IN and len(text) > _EXAMPLE_WIDTH:
        start = spans[0][0] - _LEAD_IN
        text = "…" + text[max(start, text.find(" ", start, spans[0][0])) :]
    return highlighted(Text(one_line(text, _EXAMPLE_WIDTH)), [pattern])
