"""What to try next on a classifier, from its errors, cheapest first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.classification.examples import choose_examples
from poncif.analysis.classification.figures import Classification
from poncif.analysis.classification.instructions import Instructions
from poncif.analysis.labels.spelling import label_key
from poncif.analysis.result import Result
from poncif.text import one_line, plural

Kind = Literal["extraction", "examples", "definitions", "reasoning", "subdivide"]

_ENOUGH_EXAMPLES = 2
_FEWEST_ERRORS = 2  # one error may be chance, or a wrong label in the cases
_MIXED_BAG_SHARE = 0.3
_MIXED_BAG_NEIGHBOURS = 2


@dataclass(frozen=True, slots=True)
class Advice:
    kind: Kind
    title: str
    evidence: str
    labels: tuple[str, ...] = ()
    """The classes that it is about; none when the fix is a setting, not words in the prompt."""

    @property
    def insertable(self) -> bool:
        """Whether `apply_advice` has a draft for it."""
        return self.kind != "subdivide" and bool(self.labels)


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
    if cause == "cut off":
        return Advice("extraction", "Raise max_tokens", f"{evidence}; {count:,} cut off.")
    if strays := count_strays(unread):
        stray, times = strays.most_common(1)[0]
        evidence += f"; {times:,} said “{one_line(stray, 40)}”"
    else:
        evidence += f" ({cause}: {count:,})"
    if all(result.status == "refused" for result in unread):
        return Advice("extraction", "Read the refusals", f"{evidence}. Say why the task is safe.")
    if prompt.setting("extract"):
        return Advice("extraction", "Check `extract` against the answers", f"{evidence}.")
    if not prompt.named.issuperset(figures.labels):
        return Advice("extraction", "List every label", f"{evidence}.", figures.labels)
    if not prompt.asks_for_one_label:
        return Advice("extraction", "Ask for exactly one label", f"{evidence}.", figures.labels)
    return Advice(
        "extraction",
        "Read the answers with no label",
        f"{evidence}. The prompt already gives a format: move it last, or try prefill or extract.",
    )


def _examples(
    figures: Classification, results: Sequence[Result], prompt: Instructions
) -> Advice | None:
    mistaken: Counter[str] = Counter()
    for pair in figures.pairs:
        mistaken[pair.expected] += pair.count
    quoted = Counter(r.case.expected[:1] for r in results if r.in_prompt and not r.sample)
    for row in sorted(figures.classes, key=lambda row: (row.recall, -row.support)):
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
        title = f"Say what parts {one} from {other}" if defined else f"Define {one} against {other}"
        return Advice("definitions", title, evidence, (one, other))
    return None


def _reasoning(figures: Classification, prompt: Instructions) -> Advice | None:
    wrong = sum(pair.count for pair in figures.pairs)
    if wrong < _FEWEST_ERRORS or prompt.asks_for_reasoning:
        return None
    evidence = (
        f"{plural(wrong, 'wrong label')} in {plural(len(figures.pairs), 'pair')}."
        " It shows why, and makes each answer longer."
    )
    title = "Ask for a reason before the label"
    if obstacle := next((key for key in ("prefill", "extract") if prompt.setting(key)), None):
        return Advice("reasoning", title, f"{evidence} Change `{obstacle}` to match.")
    return Advice("reasoning", title, evidence, figures.labels)


def _subdivide(figures: Classification) -> Advice | None:
    """A class whose cases go to several others is probably several kinds of case."""
    for row in figures.classes:
        pairs = [p for p in figures.pairs if p.expected == row.label and p.count >= _FEWEST_ERRORS]
        scattered = sum(pair.count for pair in pairs)
        if len(pairs) >= _MIXED_BAG_NEIGHBOURS and scattered >= _MIXED_BAG_SHARE * row.support:
            places = ", ".join(f"{pair.answered} ({pair.count:,})" for pair in pairs[:3])
            evidence = f"Its errors scatter to {places}: it may hold several kinds of case."
            return Advice("subdivide", f"Split {row.label} in two", evidence, (row.label,))
    return None
