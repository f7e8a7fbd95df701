"""Changes that follow from the measurements, and so need no writer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from poncif.analysis.classification.advice import Advice, advise
from poncif.analysis.classification.figures import Classification
from poncif.analysis.prompt_text import Language, language_of
from poncif.analysis.run_cliches import Cliche
from poncif.analysis.targets import Goal
from poncif.errors import PoncifError
from poncif.improve.evidence import Evidence
from poncif.improve.goals import standards
from poncif.improve.guards import with_room
from poncif.improve.records import Proposal, Round
from poncif.rewriting.advice import apply_advice
from poncif.rewriting.bans import add_ban
from poncif.rewriting.examples import remove_example
from poncif.rewriting.insertion import as_literal, insert_block
from poncif.text import listed, one_line

_MOST_BANS = 4
_RIVAL_SHARE = 0.5  # of the top cliché's: banned alone, it would only give way to these
_MOST_CLASSES = 12
_FEWEST_MISTAKES = 2
_NAMED = 3
_ROOM_TO_REASON = 1024
_LENGTH_RULES: dict[Language, tuple[str, str]] = {
    "en": ("Keep {} under {} characters.", "the answer"),
    "fr": ("Limite {} à moins de {} caractères.", "la réponse"),
    "es": ("Limita {} a menos de {} caracteres.", "la respuesta"),
    "de": ("Halte {} unter {} Zeichen.", "die Antwort"),
    "it": ("Tieni {} sotto i {} caratteri.", "la risposta"),
    "pt": ("Mantenha {} abaixo de {} caracteres.", "a resposta"),
}


def next_move(evidence: Evidence) -> Proposal | None:
    """The cheapest move that is allowed and has not been tried."""
    figures = evidence.report.classification
    moves = _class_moves(evidence, figures) if figures else _generation_moves(evidence)
    return next((move for move in moves if not evidence.objection(move.source)), None)


def more_room(rounds: Sequence[Round]) -> Proposal | None:
    """The last candidate again, if it lost because `max_tokens` cut its answers off."""
    last = rounds[-1]
    if last.fate == "kept" or not last.cut_off or last.proposal.move == "room":
        return None
    try:
        source = with_room(last.proposal.source, _ROOM_TO_REASON)
    except PoncifError:  # the front matter is laid out so that the key cannot be edited
        return None
    reason = f"{last.proposal.reason}, with max_tokens raised to {_ROOM_TO_REASON}"
    return Proposal(source, reason, "room") if source != last.proposal.source else None


def _generation_moves(evidence: Evidence) -> Iterator[Proposal]:
    """Each goal gets its first move before any gets its second."""
    goals = evidence.goals or standards(evidence.report)
    moves = (_lowering(goal, evidence) for goal in goals if goal.direction < 0)
    return filter(None, chain.from_iterable(zip_longest(*moves)))


def _lowering(goal: Goal, evidence: Evidence) -> Iterator[Proposal]:
    field, is_length, _ = goal.name.rpartition(".length.")
    kinds = {spec.name: spec.kind for spec in evidence.report.fields}
    if cliches := holding_up(evidence.report.cliches, goal.spec.score):
        yield from _against(cliches, evidence)
    elif is_length and goal.targets and kinds.get(field) == "text":
        rule, whole = _LENGTH_RULES[language_of(evidence.source)]
        subject = whole if len(kinds) == 1 else as_literal(f'"{field}"')
        line = rule.format(subject, f"{goal.targets[0].threshold:.0f}")
        if line not in evidence.source:
            reason = f"State the limit of {goal.targets[0].text}"
            yield Proposal(insert_block(evidence.source, line), reason, "length")


def holding_up(cliches: Sequence[Cliche], aim: str) -> list[Cliche]:
    """The clichés that hold the score `aim` up, the worst first."""
    if aim == "flagged_share":
        flagged = [cliche for cliche in cliches if cliche.flagged and cliche.members]
        return sorted(flagged, key=lambda cliche: -cliche.share)[:_MOST_BANS]
    field, is_cliches, _ = aim.rpartition("cliche_share")
    found = [
        cliche
        for cliche in cliches
        if is_cliches and cliche.discovered and field in ("", "any_", f"{cliche.field}.")
    ]
    return [one for one in found if one.share >= _RIVAL_SHARE * found[0].share][:_MOST_BANS]


def _against(cliches: Sequence[Cliche], evidence: Evidence) -> Iterator[Proposal]:
    source, top = evidence.source, cliches[0]
    patterns = [cliche.pattern for cliche in cliches if not cliche.banned]
    if top.prompt_line and not top.banned and (cut := remove_example(source, top.prompt_line)):
        removal = f"Remove the example that {_quoted([top.pattern])} copies"
        yield Proposal(cut, removal, "remove")
        yield Proposal(_banning(cut, patterns), f"{removal}, and ban it", "ban")
    # A ban that only made room for another cliché is tried again, with that one too.
    newer = [pattern for past in evidence.streak if past.proposal.move for pattern in past.cliches]
    for banned in (patterns, list(dict.fromkeys(patterns + newer))):
        if banned:
            yield Proposal(_banning(source, banned), f"Ban {_quoted(banned)}", "ban")


def _banning(source: str, patterns: Sequence[str]) -> str:
    for pattern in patterns:
        source = add_ban(source, pattern)
    return source


def _class_moves(evidence: Evidence, figures: Classification) -> Iterator[Proposal]:
    source, results = evidence.source, evidence.report.results
    lost = {past.proposal.move for past in evidence.rounds if past.fate != "kept"}
    advised = {advice.kind: advice for advice in advise(figures, results, source)}
    # One class's examples alone pull answers away from the others, and seldom gain beyond noise.
    if labels := _confused(figures):
        title = f"Add examples of {listed(labels, _NAMED)}"
        advised["examples"] = Advice("examples", title, "", labels)
    for kind in ("extraction", "examples", "reasoning"):
        if (advice := advised.get(kind)) and kind not in lost:
            yield Proposal(apply_advice(advice, source, results), advice.title, kind)


def _confused(figures: Classification) -> tuple[str, ...]:
    """The classes that are missed, worst first, then those that they are taken for."""
    missed = Counter({row.label: row.support - row.right for row in figures.classes})
    failing = [label for label, count in missed.most_common() if count >= _FEWEST_MISTAKES]
    rivals = [pair.answered for pair in figures.pairs if pair.expected in failing]
    return tuple(dict.fromkeys(failing + rivals))[:_MOST_CLASSES]


def _quoted(patterns: Sequence[str]) -> str:
    return listed([f"“{one_line(pattern, 60)}”" for pattern in patterns], _NAMED)
