"""What to try next on a classifier, from its errors, cheapest first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.classification.examples import choose_examples
from poncif.analysis.classification.figures import Classification
from poncif.analysis.classification.instructions import Instructions
from poncif.reading.spelling import label_key
from poncif.scoring.result import Result
from poncif.text import one_line, plural

Kind = Literal["extraction", "examples", "definitions", "reasoning", "subdivide"]
AnswerKind = Literal["list", "add", "drop", "shape", "format", "absent", "define", "conclude"]
"""Where values or sets of labels are expected."""

_ENOUGH_EXAMPLES = 2
_FEWEST_ERRORS = 2  # one error may be chance, or a wrong label in the cases
_MIXED_BAG_SHARE = 0.1  # of a class's answers, right and to each of two other classes


@dataclass(frozen=True, slots=True)
class Advice:
    kind: Kind | AnswerKind
    title: str
    evidence: str
    labels: tuple[str, ...] = ()
    """The classes or fields that it is about; none when the fix is not words in the prompt."""

    @property
    def insertable(self) -> bool:
        """Whether `apply_advice` has a draft for it."""
        return self.kind == "conclude" or (self.kind != "subdivide" and bool(self.labels))


def advise(classification: Classification, results: Sequence[Result], source: str) -> list[Advice]:
    """At most one piece of each kind, without what the prompt already does."""
    if classification.right == classification.scored:
        return []
    prompt = Instructions(source, classification.labels)
    steps = (
        _extraction(classification, results, prompt),
        _examples(classification, results, prompt),
        _definitions(classification, prompt),
        _reasoning(classification, prompt),
        _subdivide(classification),
    )
    return [step for step in steps if step]


def count_strays(results: Sequence[Result]) -> Counter[str]:
    """The categories that answers name and that are not labels, each in its first spelling."""
    spellings: dict[str, str] = {}
    strays = (result.reading.stray for result in results if result.reading)
    return Counter(spellings.setdefault(label_key(stray), stray) for stray in strays if stray)


def _extraction(
    figures: Classification, results: Sequence[Result], prompt: Instructions
) -> Advice | None:
    unread = [r for r in results if r.correct is False and r.label is None]
    if not unread:
        return None
    cause, count = Counter(result.cause for result in unread).most_common(1)[0]
    evidence = f"{len(unread):,} of {plural(figures.scored, 'answer')} gave no label"
    stray, times = next(iter(count_strays(unread).most_common(1)), ("", 0))
    stray = f"“{one_line(stray, 40)}”"
    if cause == "cut off":
        evidence += f"; {count:,} cut off"
        if prompt.asks_for_one_label or prompt.asks_for_reasoning:
            return Advice("extraction", "Raise max_tokens", f"{evidence}.")
    elif times:
        evidence += f"; {times:,} said {stray}"
    else:
        evidence += f" ({cause}: {count:,})"
    if all(result.status == "refused" for result in unread):
        return Advice("extraction", "Read the refusals", f"{evidence}. Say why the task is safe.")
    if prompt.setting("extract"):
        return Advice("extraction", "Check `extract` against the answers", f"{evidence}.")
    if prompt.setting("tools"):
        return Advice("extraction", "Read the calls that failed", f"{evidence}.")
    if not prompt.named.issuperset(figures.labels):
        return Advice("extraction", "List every label", f"{evidence}.", figures.labels)
    if not prompt.asks_for_one_label:
        return Advice("extraction", "Ask for exactly one label", f"{evidence}.", figures.labels)
    if times > len(unread) / 2:
        return Advice("extraction", f"Say which label covers {stray}", f"{evidence}.")
    return Advice(
        "extraction",
        "Read the answers with no label",
        f"{evidence}. The prompt already gives a format: move it last, or try prefill or extract.",
    )


def _examples(
    figures: Classification, results: Sequence[Result], prompt: Instructions
) -> Advice | None:
    """For the class that is most surely bad: 3 of 20 comes before 0 of 2."""
    mistaken: Counter[str] = Counter()
    for pair in figures.pairs:
        mistaken[pair.expected] += pair.count
    quoted = Counter(r.case.expected[:1] for r in results if r.in_prompt and not r.sample)
    for row in sorted(figures.classes, key=lambda row: row.recall_interval[1]):
        label = row.label
        if (
            mistaken[label] >= _FEWEST_ERRORS
            and max(quoted[label,], prompt.examples_of(label)) < _ENOUGH_EXAMPLES
            and (chosen := choose_examples(label, results))
        ):
            top = next(pair for pair in figures.pairs if pair.expected == label)
            evidence = (
                f"{row.right:,} of {row.support:,} right; {top.count:,} taken for {top.answered}."
            )
            title = f"Add {plural(len(chosen), 'example')} of {label}"
            return Advice("examples", title, evidence, (label,))
    return None


def _definitions(figures: Classification, prompt: Instructions) -> Advice | None:
    """For the pair with the most errors in both directions together."""
    totals: Counter[tuple[str, str]] = Counter()
    for pair in figures.pairs:
        backwards = (pair.answered, pair.expected)
        totals[backwards if backwards in totals else (pair.expected, pair.answered)] += pair.count
    for (one, other), total in totals.most_common():
        if total < _FEWEST_ERRORS:
            break
        if prompt.tells_apart(one, other):
            continue
        forwards = figures.confusion[one][other]
        evidence = f"{forwards:,} {one} taken for {other}"
        evidence += f", {total - forwards:,} the other way" * (total > forwards)
        evidence += f": {total / (figures.scored - figures.right):.0%} of the errors."
        defined = prompt.defines(one) and prompt.defines(other)
        title = f"Clarify {one} against {other}" if defined else f"Define {one} and {other}"
        return Advice("definitions", title, evidence, (one, other))
    return None


def _reasoning(figures: Classification, prompt: Instructions) -> Advice | None:
    wrong = sum(pair.count for pair in figures.pairs)
    # A call has no place for a reason, and asking for JSON would stop the calls.
    if wrong < _FEWEST_ERRORS or prompt.asks_for_reasoning or prompt.setting("tools"):
        return None
    evidence = (
        f"{plural(wrong, 'wrong label')} in {plural(len(figures.pairs), 'pair')}."
        " A reason shows why, but costs tokens."
    )
    title = "Ask for a reason before the label"
    if obstacle := next(
        (key for key in ("prefill", "extract", "schema") if prompt.setting(key)), None
    ):
        return Advice("reasoning", title, f"{evidence} Change `{obstacle}` to match.")
    return Advice("reasoning", title, evidence, figures.labels)


def _subdivide(figures: Classification) -> Advice | None:
    """A class that is partly recognised, and partly taken for several others, may be a mixture."""
    for row in figures.classes:
        part = max(_FEWEST_ERRORS, _MIXED_BAG_SHARE * row.support)
        pairs = [p for p in figures.pairs if p.expected == row.label and p.count >= part]
        if len(pairs) > 1 and row.right >= part:
            places = ", ".join(f"{pair.answered} ({pair.count:,})" for pair in pairs[:3])
            evidence = f"Its errors scatter to {places}: it may hold several kinds of case."
            return Advice("subdivide", f"Subdivide {row.label}", evidence, (row.label,))
    return None
