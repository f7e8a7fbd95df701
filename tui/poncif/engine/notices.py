"""What a reader must know before trusting a version's figures."""

from poncif.analysis.weak_slices import weakest_slice
from poncif.engine.sheet import Measured
from poncif.text import plural


def notices_of(measured: Measured) -> list[str]:
    sheet, report = measured
    notices = []
    if report.missing:
        missing = f"{report.missing:,} of {len(sheet.rows):,} answers are missing"
        notices.append(f"Partial: {missing}. Run it to complete them.")
    if not report.scoring.may_run_code:
        notices.append("Python checks are left out. If you trust this file, pass --allow.")
    for metric in report.metrics.values():
        if metric.unscored and not metric.spec.slice:
            left_out = plural(metric.unscored, "unscored answer")
            notices.append(f"{metric.name} rests on {metric.size:,}, and leaves out {left_out}.")
    if weak := weakest_slice(report):
        notices.append(weak.sentence)
    return notices
