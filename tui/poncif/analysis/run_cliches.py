"""A run's clichés: those discovered in each text field, and those flagged or banned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from poncif.analysis.cliches import Pattern, banned_patterns, discover, find_origin, members_of
from poncif.analysis.cliches.prompt_lines import passages
from poncif.records import FieldSpec
from poncif.scoring.fields import text_fields, text_of
from poncif.scoring.result import Result
from poncif.scoring.settings import Scoring
from poncif.scoring.slices import Slicing, is_in

_FEWEST_IN_A_SLICE = 12
_MOST_FOR_A_SLICE = 3
_ITS_OWN = 0.9
_MOST_STYLE_WORDS = 3
_SAME_ANSWERS = 0.8


@dataclass(frozen=True, slots=True)
class Discovery:
    """A pattern found in one field. Plain data, so that it can be cached."""

    field: str
    pattern: str
    members: Sequence[int]
    """Positions in the run's results."""


class SliceCount(NamedTuple):
    name: str
    """Such as `lang=fr`."""
    holders: int
    total: int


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
    slices: tuple[SliceCount, ...] = ()
    """Its count in each slice that has valid answers."""

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(result.case.id for result in self.members))

    @property
    def share(self) -> float:
        return len(self.members) / self.total if self.total else 0.0

    @property
    def home(self) -> str:
        """`17 of 20 with lang=fr`, if one slice has nearly all of it."""
        least = max(1.0, _ITS_OWN * len(self.members))
        homes = [
            at for at in self.slices if at.holders >= least and at.total < _ITS_OWN * self.total
        ]
        if not homes:
            return ""
        name, holders, total = min(homes, key=lambda at: at.total)
        return f"{holders:,} of {total:,} with {name}"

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


def discover_in(
    results: Sequence[Result],
    specs: Sequence[FieldSpec],
    prompt: str,
    dismissed: Sequence[str],
    slicings: Sequence[Slicing] = (),
) -> list[Discovery]:
    """The slow step: search each text field on its own, as a whole and then slice by slice."""
    # An image has no words to echo, but its repeats are still one case.
    inputs = [_input_of(result) for result in results]
    slices = [own for own in _slices(results, slicings).values() if len(own) >= _FEWEST_IN_A_SLICE]
    discoveries = []
    for field in text_fields(specs):
        texts = [text_of(result, field) or "" for result in results]
        known = _parsed(dismissed)
        found = discover(texts, inputs=inputs, prompt=prompt, dismissed=known)
        discoveries += [Discovery(field, finding.pattern, finding.members) for finding in found]
        known += _parsed([finding.pattern for finding in found])
        for own in slices:
            found = discover(
                [texts[at] for at in own],
                inputs=[inputs[at] for at in own],
                prompt=prompt,
                dismissed=known,
                limit=_MOST_FOR_A_SLICE,
            )
            patterns = _parsed([finding.pattern for finding in found])
            counted = zip(patterns, members_of(patterns, texts), strict=True)
            discoveries += [Discovery(field, pattern.text, members) for pattern, members in counted]
            known += patterns
    return sorted(discoveries, key=lambda discovery: -len(discovery.members))


def list_cliches(
    results: Sequence[Result],
    specs: Sequence[FieldSpec],
    discoveries: Sequence[Discovery],
    scoring: Scoring,
    source: str,
) -> list[Cliche]:
    """The discovered clichés, commonest first, then the flagged ones, then bans that still leak."""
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
        twins.sort(key=lambda at: cliches[at].field != counted.field)
        if twins and flagged and not (twin := cliches[twins[0]]).flagged:
            cliches[twins[0]] = replace(counted, field=twin.field, discovered=twin.discovered)
        elif flagged or (counted.members and not twins):
            cliches.append(counted)
    traced = (_with_origin(cliche, source, among_fields=len(specs) > 1) for cliche in cliches)
    slices = {
        name: {id(results[at]) for at in own}
        for name, own in (_slices(results, scoring.slices) if cliches else {}).items()
    }
    listed = [replace(cliche, slices=_counts_in(slices, cliche)) for cliche in traced]
    return sorted(listed, key=_place)


def is_style(cliche: Cliche, results: Sequence[Result], fields: Sequence[str], source: str) -> bool:
    """Whether it is a word or two of the voice that the prompt asks of one field, as `thou` is."""
    pattern, name = Pattern.parse(cliche.pattern), cliche.field.rpartition(".")[2]
    others = [field for field in fields if field != cliche.field]
    if not others or cliche.prompt_line or len(pattern.words) > _MOST_STYLE_WORDS:
        return False
    describes = re.compile(rf"\W*{re.escape(name)}[\s\"'`*]*[:=(—–-][^,]*\w", re.IGNORECASE)
    is_described = any(describes.match(passage.text) for passage in passages(source))
    elsewhere = count_pattern(pattern, results, others).members
    return is_described and len(elsewhere) <= (1 - _ITS_OWN) * len(cliche.members) + 1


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


def _place(cliche: Cliche) -> tuple[bool, int]:
    return cliche.offered, -len(cliche.members) if cliche.discovered else 0


def _slices(results: Sequence[Result], slicings: Sequence[Slicing]) -> dict[str, list[int]]:
    """The positions of the valid answers of each slice."""
    valid = [at for at, result in enumerate(results) if result.status == "ok"]
    return {
        f"{by.column}={value}": [at for at in valid if is_in(results[at].case, by.column, value)]
        for by in slicings
        for value in by.values
    }


def _counts_in(slices: dict[str, set[int]], cliche: Cliche) -> tuple[SliceCount, ...]:
    return tuple(
        SliceCount(name, len(own.intersection(map(id, cliche.members))), len(own))
        for name, own in slices.items()
        if own
    )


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
