"""Tells the writer what a person would need in order to rewrite the prompt."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from poncif.analysis.mistakes import advice_for
from poncif.display.answers import input_of, score_lines
from poncif.improve.evidence import Evidence
from poncif.improve.goals import way_of
from poncif.improve.guards import body_of, placeholders
from poncif.project.values import as_text
from poncif.records import Case, Image, Request
from poncif.scoring.result import Result
from poncif.scoring.settings import Check
from poncif.text import one_line, printable
from poncif.turns import markers

_MOST_LINES = 5
_MOST_IMAGES = 6
_LONGEST_DEFINITION = 2000
_LONGEST_REASONING = 400
_FEWEST_CASES = 3


@dataclass(frozen=True, slots=True)
class Briefing:
    text: str
    images: Sequence[Image]
    shown: Sequence[str]
    """The keys of the cases in it."""


def brief(
    evidence: Evidence,
    answers: Sequence[Result],
    room: int,
    pictures: Callable[[Case], list[Image]],
) -> Briefing:
    """With as many of `answers` as fit in `room` characters, each one whole if it can be."""
    cases: list[str] = []
    images: list[Image] = []
    left = room
    for result in answers:
        own = pictures(result.case) if len(images) < _MOST_IMAGES else []
        words = _case(result, evidence, range(len(images), len(images) + len(own)), room)
        if (left := left - len(words)) < 0 and cases:
            break
        cases.append(words)
        images += own
    sections = {
        "Settings": _settings(evidence),
        "Goals": _goals(evidence),
        "Targets that are met, and must stay so": (
            status.target.text for status in evidence.report.targets if status.met
        ),
        "How answers are scored": _definitions(evidence),
        "Findings": _findings(evidence),
        "Cases": cases,
        "Earlier attempts, not to be repeated": (
            f"{past.proposal.reason}: {past.fate} ({past.detail})"
            for past in evidence.rounds
            if past.proposal.source
        ),
    }
    parts = [f"The current prompt:\n<prompt>\n{body_of(evidence.source).strip()}\n</prompt>"]
    if system := evidence.project.system:
        parts.append(f"Its system prompt:\n<system>\n{system}\n</system>")
    for title, lines in sections.items():
        if items := "".join(f"\n- {line}" for line in lines):
            parts.append(f"{title}:{items}")
    shown = [result.case.key for result in answers[: len(cases)]]
    return Briefing("\n\n".join([*parts, _form(evidence)]), images, shown)


def _form(evidence: Evidence) -> str:
    project = evidence.project
    lines = [
        "Reply with one short sentence that says what you changed, between <reason> and </reason>,"
        " then the whole new prompt, between <prompt> and </prompt>."
        f" At most {evidence.longest:,} characters."
    ]
    if project.system:
        lines.append("To change the system prompt, add it whole between <system> and </system>.")
    if project.generation and project.generation.max_tokens:
        lines.append(
            "If answers need more room, as reasoning does, add <max_tokens>N</max_tokens>."
        )
    if markers(project.template):
        lines.append(
            "The lines <!-- user --> and <!-- assistant --> start turns: keep them, alternating,"
            " and in their order."
        )
    if tags := placeholders(project.source).values():
        lines.append(f"Keep {', '.join(tags)} as written, for the input, and add no placeholder.")
    else:
        lines.append("The input is sent after the prompt: add no placeholder for it.")
    return "\n".join(lines)


def _settings(evidence: Evidence) -> Iterator[str]:
    project = evidence.project
    if generation := project.generation:
        request = Request("", (), generation)
        if not generation.model.startswith("cmd:"):  # a command line may hold a secret
            yield f"model: {generation.model}"
        for name in ("max_tokens", "temperature", "effort"):
            if (value := getattr(generation, name)) is not None:
                yield f"{name}: {value}"
        if generation.prefill:
            yield f"Every answer is started with: {generation.prefill}"
        for tool in request.tools:
            yield f"The model is offered the tool {tool.name}: {one_line(tool.description)}"
        if generation.schema:
            yield f"Answers follow this schema: {_clipped(generation.schema, _LONGEST_DEFINITION)}"
    if project.labels:
        yield f"The labels are: {', '.join(project.labels)}"
    for spec in project.fields:
        ends = (
            f" from {spec.low:g} to {spec.high:g}"
            if spec.low is not None and spec.high is not None
            else ""
        )
        yield f"Answers are JSON with the field {spec.name}: {spec.kind}{ends}"
    if expected := project.expecting.fields:
        yield f"Answers are JSON with the fields: {', '.join(expected)}"
    if project.extract:
        yield f"The answer is read with the regular expression: {project.extract}"


def _goals(evidence: Evidence) -> Iterator[str]:
    for goal in evidence.goals:
        verb = "Raise" if way_of(goal, evidence.report) > 0 else "Lower"
        metric = evidence.report.metrics.get(goal.name)
        now = f", now {metric.written}" if metric else ""
        yield f"{verb} {goal.name}{now}" + "".join(f"; target {t.text}" for t in goal.targets)
    if not evidence.goals:
        yield "Make the answers more specific and varied, and the prompt clearer"


def _definitions(evidence: Evidence) -> Iterator[str]:
    scoring = evidence.report.scoring
    for judge in scoring.judges:
        gives = "from {:g} to {:g}".format(*judge.scale) if judge.scale else "pass or fail"
        yield f"{judge.metric} is a model's verdict, {gives}, on this rubric: {judge.rubric}"
    for check in scoring.checks:
        where = f"the field {check.field}" if check.field else "the answer"
        verdict = "fails" if check.negate else "passes"
        yield f"The check {check.name} {verdict} when {where} meets `{check.kind}`: {_test(check)}"
    if scoring.flagged:
        yield f"The user has flagged these wordings as clichés: {'; '.join(scoring.flagged)}"


def _test(check: Check) -> str:
    """Of a Python file, the one function: the rest may hold secrets."""
    if check.kind != "python":
        return " | ".join(text.source for text in check.texts) or f"the case's {check.argument}"
    name = check.argument.rpartition(":")[2]
    try:
        nodes = ast.parse(check.code).body
    except (SyntaxError, ValueError):
        return name
    own = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == name)
    return _clipped(next(map(ast.unparse, own), name), _LONGEST_DEFINITION)


def _findings(evidence: Evidence) -> Iterator[str]:
    report = evidence.report
    for cliche in islice((found for found in report.cliches if found.members), _MOST_LINES):
        origin = "; the prompt's own text feeds it" if cliche.origin else ""
        yield f'Cliché in {cliche.share:.0%} of answers: "{cliche.pattern}"{origin}'
    for (status, cause), count in report.fallbacks.most_common(_MOST_LINES):
        if status != "error":
            yield f"{count} {status}: {cause}"
    if confusion := report.classification:
        for pair in confusion.pairs[:_MOST_LINES]:
            yield f"{pair.expected} was answered {pair.answered} ×{pair.count}"
    else:
        yield from (f"{advice.title}: {advice.evidence}" for advice in advice_for(report))
    tags = Counter(tag for result in evidence.start.results for tag in result.tags)
    for tag, count in tags.most_common(2 * _MOST_LINES):
        yield f"The user tagged answers #{tag} ×{count}"
    for spec in report.fields:
        if spec.kind == "number" and report.value(f"{spec.name}.mean") is not None:
            names = (f"{spec.name}.{kind}" for kind in ("min", "mean", "max", "variance"))
            metrics = (report.metrics[name] for name in names)
            yield ", ".join(f"{each.name} {each.written}" for each in metrics)


def _case(result: Result, evidence: Evidence, images: range, room: int) -> str:
    case, longest = result.case, room // (2 * _FEWEST_CASES)
    is_current = any(result is own for own in evidence.report.results)
    joint = ", " if evidence.project.task == "multilabel" else " or "
    wanted = joint.join(case.expected) or ("" if case.wanted is None else as_text(case.wanted))
    lines = {
        "Input": _clipped(_input(case, evidence), longest),
        "Attached images, where you can see them": ", ".join(f"#{at + 1}" for at in images),
        "Reasoning": _clipped(result.reasoning, _LONGEST_REASONING),
        "Answer" if is_current else "Answer to an earlier prompt": _clipped(result.text, longest),
        "Expected": _clipped(wanted, longest),
        "Problem": result.cause,
        "Scores": "; ".join(one_line(words.plain, longest) for words in score_lines(result)),
        "The user's rating": result.rating and ("good" if result.rating.up else "bad"),
        "The user's note": _clipped(result.note, longest),
        "The user's tags": ", ".join(result.tags),
    }
    given = (f"{name}: {text}".replace("\n", "\n    ") for name, text in lines.items() if text)
    return "\n  ".join(given)


def _input(case: Case, evidence: Evidence) -> str:
    """Only the columns that the prompt's own model is sent."""
    sent = evidence.project.sent_columns
    texts = {n: as_text(v) for n, v in case.inputs.items() if n in sent and n not in case.images}
    if case.conversation or len(texts) <= 1:
        own = case.inputs.get(case.conversation) or next(iter(texts.values()), "")
        return input_of(replace(case, text=as_text(own)))
    return "\n".join(f"{name}: {text}" for name, text in texts.items())


def _clipped(text: str, most: int) -> str:
    """The middle goes first: an answer's end often holds its conclusion."""
    text = printable(text).strip()
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"
