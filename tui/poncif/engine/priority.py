"""Which cases to run first after an edit."""

from poncif.analysis.report import Report


def likely_to_change(report: Report) -> set[str]:
    """The keys of the last failures and of the clichés' matches: an edit is aimed at those."""
    failures = (r for r in report.results if r.status != "ok" or r.correct is False)
    top = report.top_cliche
    watched = (c for c in report.cliches if c is top or c.flagged or c.banned)
    return {r.case.key for r in failures} | {r.case.key for c in watched for r in c.members}
