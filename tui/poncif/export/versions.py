"""Comparisons and histories as the JSON that `compare --json` and `history --json` print."""

from dataclasses import asdict

from poncif.analysis.versions.ceiling import Ceiling
from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Pair, PairedHistogram
from poncif.engine.history import LoadedHistory, Timeline
from poncif.export.document import Json, result_entry, summary


def comparison_json(prompt: str, comparison: Comparison, *, answers: bool = False) -> Json:
    document = {
        "prompt": prompt,
        "a": comparison.names[0],
        "b": comparison.names[1],
        "paired": comparison.paired,
        "shared": comparison.shared,
        "conclusion": comparison.conclusion,
        "metrics": {name: _change(change) for name, change in comparison.changes.items()},
        "notes": comparison.notes,
        "diff": [piece._asdict() for piece in comparison.diff],
        "settings": [setting._asdict() for setting in comparison.settings],
        "histograms": {both.name: _histogram(both) for both in comparison.histograms},
        "confusion": comparison.matrix,
        "cliches": [asdict(change) for change in comparison.cliches],
        "fixed": [pair.case.id for pair in comparison.fixed],
        "broken": [pair.case.id for pair in comparison.broken],
        "picks": asdict(comparison.preference) if comparison.preference else None,
    }
    return document | ({"answers": list(map(_pair, comparison.pairs))} if answers else {})


def history_json(
    prompt: str, loaded: LoadedHistory, ceiling: Ceiling | None, timeline: Timeline
) -> Json:
    history = loaded.summary
    unranked = {row.number: row.unranked for row in history.rows}
    numbers = {version.id: version.number for version in loaded.versions}
    return {
        "prompt": prompt,
        "best": history.best,
        "followed_model": next(iter(loaded.lines.names.values()), None),
        "headline": list(history.headline),
        "versions": [
            summary(version, digest.figures)
            | {
                "problem": digest.problem,
                "best": version.number == history.best,
                "unranked": unranked.get(version.number or 0, ""),
                "parent": numbers.get(version.parent or 0),
            }
            for version in loaded.versions
            if (digest := loaded.digests.get(version.id))
        ],
        "drafts": len(loaded.drafts),
        "plateaus": [asdict(plateau) for plateau in history.plateaus],
        "notes": history.notes,
        "ceiling": _ceiling(ceiling) if ceiling else None,
        "cliches": [
            {
                "pattern": trace.pattern,
                "versions": dict(zip(timeline.names, map(asdict, trace.cells), strict=True)),
            }
            for trace in timeline.traces
        ],
    }


def _change(change: Change) -> Json:
    names = ("a", "b", "low", "high", "cases", "verdict", "outcome", "cases_needed", "note")
    return {name: getattr(change, name) for name in names}


def _histogram(both: PairedHistogram) -> Json:
    a, b = (both.scale.by_label(counts) for counts in (both.a, both.b))
    return {"buckets": list(a), "a": list(a.values()), "b": list(b.values())}


def _pair(pair: Pair) -> Json:
    a, b = (list(map(result_entry, results)) for results in (pair.a, pair.b))
    return {"id": pair.case.id, "a": a, "b": b}


def _ceiling(ceiling: Ceiling) -> Json:
    return {
        "version": ceiling.name,
        "variance": {
            s.field: {"total": s.variance, "cases": s.cases, "noise": s.noise, "basis": s.basis}
            for s in ceiling.splits
        },
        "targets": [
            {"target": v.target.text, "state": v.state, "sentence": v.sentence, "why": v.reasons}
            for v in ceiling.verdicts
        ],
        "unstable": [
            {"id": u.case.id, "field": u.field, "values": list(u.values), "basis": u.basis}
            for u in ceiling.unstable
        ],
        "notes": ceiling.notes,
    }
