"""One prompt on several models, as JSON."""

from collections.abc import Sequence

from poncif.analysis.versions.grid import MARGIN, Grid
from poncif.engine.sheet import Sheet
from poncif.export.document import Json
from poncif.report.grid import conclusion


def grid_json(prompt: str, grid: Grid, sheets: Sequence[Sheet]) -> Json:
    return {
        "prompt": prompt,
        "metric": grid.metric,
        "measures": grid.measures,
        "margin": MARGIN,
        "cheapest": grid.cheapest.model if grid.cheapest else None,
        "conclusion": conclusion(grid) if len(grid.entries) > 1 else "",
        "models": [
            {
                "model": entry.model,
                "version": sheet.version.number,
                "quality": entry.quality,
                "interval": entry.interval,
                "cost_per_1000": entry.cost,
                "median_seconds": entry.median,
                "p95_seconds": entry.p95,
                "standing": entry.standing,
                "reason": entry.reason,
            }
            for entry, sheet in zip(grid.entries, sheets, strict=True)
        ],
    }
