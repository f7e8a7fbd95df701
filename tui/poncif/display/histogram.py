"""A histogram as a bar a line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.entry import Entry, Selection, cell, widest
from poncif.display.style import ACCENT, MUTED, bar

if TYPE_CHECKING:
    from poncif.analysis.histograms import Histogram


def histogram_entries(histogram: Histogram, width: int) -> list[Entry]:
    labels = histogram.scale.labels
    lines = enumerate(bar_lines(labels, histogram.counts, width))
    return [Entry(text, in_bucket(histogram, bucket, labels[bucket])) for bucket, text in lines]


def bar_lines(labels: Sequence[str], counts: Sequence[int], width: int) -> list[Text]:
    tallest, label_width = max(counts) or 1, widest(list(labels), 20)
    room = max(1, width - label_width - len(f"{tallest:,}") - 2)
    return [
        Text.assemble(
            cell(label, label_width, "" if count else MUTED, right=True),
            " ",
            (bar(count / tallest, room), ACCENT),
            f" {count:,}" if count else ("·", MUTED),
        )
        for label, count in zip(labels, counts, strict=True)
    ]


def in_bucket(histogram: Histogram, bucket: int, label: str) -> Selection:
    title = f"{histogram.name} {label}"
    return Selection(title, lambda result: histogram.bucket_of(result) == bucket)
