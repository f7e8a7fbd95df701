"""A run's clichés: those discovered in each text field, and those flagged or banned."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from poncif.analysis.cliches import Pattern, banned_patterns, discover, find_origin, members_of
from poncif.records import FieldSpec
from poncif.scoring.fields import text_fields, text_of
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring

_MOST_DISCOVERED = 10
_SAME_ANSWERS = 0.8


@dataclass(frozen=True, slots=True)
class Discovery:
    """A pattern found in one field. Plain data, so that it can be cached."""

    field: str
    pattern: str
    members: Sequence[int]
    """Positions in the run's results."""


@dataclass(frozen=True, slots=True)
class Cliche:
    field: str
    pattern: str
    members: tuple[Result, ...]
    total: int
    """The valid answers that were searched."""
    discovered: bool = False
    flagged: bool = False
    prompt_line: int | None = None
    """The line of the prompt file that it echoes."""
    banned: bool = False
    """That line is a ban, which leaks if there are members."""
    ban_line: int | None = None
    """Where it is banned, even if an example on another line is its origin."""
    offered: bool = False
    """It is a field's favourite among values that the prompt offers: worth knowing, not banning."""

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(result.case.id for result in self.members))

    @property
    def share(self) -> float:
        return len(self.members) / self.total if self.total else 0.0

    @property
    def origin(self) -> str:
        if self.offered:
            return "a value that the prompt offers"
        if self.prompt_line is None or not self.members:
            return ""
        if self.banned:
            return f"banned on line {self.prompt_line}, and still leaks"
        despite = f", though banned on line {self.ban_line}" if self.ban_line else ""
        return f"copied from line {self.prompt_line}{despite}"

    @property
    def advice(self) -> str:
        if not self.origin:
            return ""
        if self.offered:
            return "Say when the other values apply."
        if self.banned:
            return "Quoting a pattern can feed it: say what to write in its place."
        return "Describe the effect that you want in place of that example."


class ClicheShares(Scorer):
    """The shares of valid answers that hold the top cliché, and any flagged one."""

    def __init__(self, scoring: Scoring, cliches: Sequence[Cliche], *, searched: bool) -> None:
        super().__init__(scoring)
        top = next((cliche.members for cliche in cliches if cliche.discovered), ())
        flagged = (result for cliche in cliches if cliche.flagged for result in cliche.members)
        self._holders = {"flagged_share": set(map(id, flagged))}
        if searched:
            self._holders["cliche_share"] = set(map(id, top))

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield rate("cliche_share", -1, "quality" if self.scoring.task == "generate" else "detail")
        yield rate("flagged_share", -1, "quality" if self.scoring.flagged else "detail")

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        if (holders := self._holders.get(score)) is None:
            return [None] * len(results)
        return [id(result) in holders if result.status == "ok" else None for result in results]


def discover_in(
    results: Sequence[Result], specs: Sequence[FieldSpec], prompt: str, dismissed: Sequence[str]
) -> list[Discovery]:
    """The slow step: search each text field on its own, then rank all that is found."""
    unwanted = _parsed(dismissed)
    # An image has no words to echo, but its repeats are still one case.
    all_inputs = [_input_of(result) for result in results]
    ranked: list[tuple[float, Discovery]] = []
    for field in text_fields(specs):
        texts = {at: text for at, result in enumerate(results) if (text := text_of(result, field))}
        positions = list(texts)
        inputs = [all_inputs[at] for at in positions]
        for found in discover(
            list(texts.values()), inputs=inputs, prompt=prompt, dismissed=unwanted
        ):
            members = [positions[member] for member in found.members]
            ranked.append((found.score, Discovery(field, found.pattern, members)))
    ranked.sort(key=lambda entry: -entry[0])
    return [discovery for _, discovery in ranked[:_MOST_DISCOVERED]]


def list_cliches(
    results: Sequence[Result],
    specs: Sequence[FieldSpec],
    discoveries: Sequence[Discovery],
    scoring: Scoring,
    source: str,
) -> list[Cliche]:
    """The discovered clichés in rank order, then the flagged ones, then bans that still leak."""
    total = sum(result.status == "ok" for result in results)
    cliches = [
        Cliche(found.field, found.pattern, tuple(results[at] for at in found.members), total, True)
        for found in discoveries
    ]
    flags = _parsed(scoring.flagged)
    watched = list(dict.fromkeys(flags + _parsed(banned_patterns(source))))
    for pattern, found in zip(watched, _count(watched, results, text_fields(specs)), strict=True):
        flagged = pattern in flags
        counted = replace(found, flagged=flagged)
        twins = [at for at, other in enumerate(cliches) if _is_same(other, counted, pattern)]
        if twins and flagged and not cliches[twins[0]].flagged:
            cliches[twins[0]] = replace(counted, discovered=cliches[twins[0]].discovered)
        elif flagged or (counted.members and not twins):
            cliches.append(counted)
    traced = (_with_origin(cliche, source, among_fields=len(specs) > 1) for cliche in cliches)
    return sorted(traced, key=lambda cliche: cliche.offered)


def count_pattern(pattern: Pattern, results: Sequence[Result], fields: Sequence[str]) -> Cliche:
    """The answers that hold `pattern` in any text field, under the field that has it most."""
    return _count([pattern], results, fields)[0]


def _count(
    patterns: Sequence[Pattern], results: Sequence[Result], fields: Sequence[str]
) -> list[Cliche]:
    total = sum(result.status == "ok" for result in results)
    by_field = {
        field: members_of(patterns, [text_of(result, field) or "" for result in results])
        for field in (fields if patterns else ())
    }
    counted = []
    for index, pattern in enumerate(patterns):
        hits = {field: found[index] for field, found in by_field.items()}
        members = tuple(results[at] for at in sorted(set().union(*hits.values())))
        field = max(hits, key=lambda name: len(hits[name]), default="text")
        counted.append(Cliche(field, pattern.text, members, total))
    return counted


def _input_of(result: Result) -> str:
    case = result.case
    words = [str(value) for name, value in case.inputs.items() if name not in case.images]
    return "\n".join([*words, case.key] if case.images else words) or case.text


def _parsed(texts: Sequence[str]) -> list[Pattern]:
    """Leaves out a line with nothing to match, such as one half typed into the banned block."""
    return [pattern for text in texts if (pattern := Pattern.try_parse(text))]


def _is_same(known: Cliche, counted: Cliche, pattern: Pattern) -> bool:
    other = Pattern.parse(known.pattern)
    if other.key == pattern.key:
        return True
    ours, theirs = set(map(id, counted.members)), set(map(id, known.members))
    overlaps = bool(ours) and len(ours & theirs) >= _SAME_ANSWERS * len(ours | theirs)
    return overlaps and (pattern.matches(known.pattern) or other.matches(pattern.text))


def _with_origin(cliche: Cliche, source: str, *, among_fields: bool) -> Cliche:
    origin = find_origin(Pattern.parse(cliche.pattern), source)
    if origin is None:
        return cliche
    if among_fields and not (cliche.flagged or origin.banned) and _is_offered(cliche, source):
        return replace(cliche, discovered=False, offered=True)
    return replace(cliche, prompt_line=origin.line, banned=origin.banned, ban_line=origin.ban_line)


def _is_offered(cliche: Cliche, source: str) -> bool:
    """A whole value is one of the prompt's choices, unless an example gives it to its field."""
    if not (whole := re.fullmatch(r"\[start\] (.+) \[end\]", cliche.pattern)):
        return False
    name, value = (re.escape(words) for words in (cliche.field.rpartition(".")[2], whole[1]))
    return not re.search(rf'"{name}"\s*:\s*"{value}"\s*[,}}]', source, re.IGNORECASE)
