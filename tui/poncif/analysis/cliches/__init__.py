"""Finds the wording that answers keep repeating, and traces it to the prompt."""

from poncif.analysis.cliches.bans import banned_patterns
from poncif.analysis.cliches.discovery import Cliche, Finding, discover, find_cliches
from poncif.analysis.cliches.history import Cell, Trace, timeline
from poncif.analysis.cliches.origin import Origin, find_origin
from poncif.analysis.cliches.pattern import Pattern, members_of
from poncif.analysis.cliches.selection import generalise

__all__ = [
    "Cell",
    "Cliche",
    "Finding",
    "Origin",
    "Pattern",
    "Trace",
    "banned_patterns",
    "discover",
    "find_cliches",
    "find_origin",
    "generalise",
    "members_of",
    "timeline",
]
