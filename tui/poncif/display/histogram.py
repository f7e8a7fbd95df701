"""A histogram as a bar a line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.entry import Entry, Selection, cell, widest
from poncif.display.figures import ACCENT, MUTED, bar

if TYPE_CHECKING:
    from poncif.analysis.histograms import Histogram


def histogram_entries(histogram: Histogram, width: int) -> list[Entry]:
    labels, tallest = histogram.scale.labels, max(histogram.counts) or 1
    label_width = widest(labels, 20)
    room = max(1, width - label_width - len(f"{tallest:,}") - 2)
    return [
        Entry(
            Text.assemble(
                cell(label, label_width, "" if count else MUTED, right=True),
                " ",
                (bar(count / tallest, room), ACCENT),
                f" {count:,}" if count else ("·", MUTED),
            ),
            _in_bucket(histogram, bucket, label),
        )
        for bucket, (label, count) in enumerate(zip(labels, histogram.counts, strict=True))
    ]


def _in_bucket(histogram: Histogram, bucket: int, label: str) -> Selection:
    title = f"{histogram.name} {label}"
    return Selection(title, lambda result: histogram.bucket_of(result) == bucket)
