"""Picks the answer out of one sentence: a conclusion, or else the one that closes a text."""

import re

from poncif.reading import words
from poncif.reading.index import WRAPPING
from poncif.reading.numbers import Number, as_number, numbers_in
from poncif.reading.tokens import Phrases, words_of

HEDGE = ""
"""In place of a number, where a sentence has numbers and settles on none."""

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)\s+|\n")
_COPULA = re.compile(
    r" (?:is|are|was|were|est|sont|était)(?: \w+ (?:by|par|in|en)| called)?:? |^It['’]s |^C['’]est "
)
_AFTER_HOURS = re.compile(r"\d:\Z")
_CALCULATOR = re.compile(r"<<[^<>]*+>>")
_NAMES = {
    name: str(value)
    for names in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "zero un deux trois quatre cinq six sept huit neuf dix onze douze",
    )
    for value, name in enumerate(names.split())
}
# A number after one of these sets the scene: `after 3 days, she has 20 apples`.
_SETS_THE_SCENE = Phrases(
    "after, in, for, per, each, every, on, over, from, out of, the, all, step, than, en, apres,"
    " pour, sur, les, chaque, etape"
)
_ANNOUNCES = Phrases("is, are, was, be, est, sont, total of, total de, total :")
_DOUBTS = Phrases(
    "not, 't, cannot, never, pas, ni, between, entre, than, at least, at most, if, whether, si"
)
_ROUGHLY = ("(", "approximately", "about", "around", "exactly", "therefore", "environ")
_BELIEFS = ("think", "believe", "sure", "say", "pense", "crois")
_OPERATORS = ("+", "*", "×", "/", "÷", "^", "\\", ":", "-", "–", "−", "x ")
_SYMBOLS = ("π", "\\pi", "√", "\\sqrt", "²", "³")
_CLOSING_SENTENCES = 4


def concluded_number(conclusion: str, earlier: str) -> str | None:
    """The number that a conclusion gives, as written; None if it has none."""
    sentence = "".join(_sentences(conclusion)[:1])
    number = _number_of(sentence, earlier, concluded=True)
    return _spelt_number(words_of(sentence)) if number is None else number


def closing_number(text: str) -> str | None:
    """The number of a text with no explicit conclusion, as written."""
    sentences = _sentences(text)
    if not sentences:
        return None
    is_corrected = any(words.CORRECTS.at(words_of(sentence[:40])) for sentence in sentences[1:])
    opening = sentences[0].strip(WRAPPING)
    if not is_corrected and len(sentences) > 1 and "=" not in text:
        if as_number(opening) and not any(map(as_number, sentences[1:])) and "\n2." not in text:
            return opening
        if any(map(as_number, sentences[0].split("**")[1::2])):
            return _number_of(sentences[0], "")
    for at in reversed(range(len(sentences))[-_CLOSING_SENTENCES:]):
        if at and _is_an_item(sentences[at]) and _is_an_item(sentences[at - 1]):
            return None  # the last item of a list concludes nothing
        number = _number_of(sentences[at], "\n".join(sentences[:at]))
        if number is not None:
            return number
        if words.DECLINES.within(said := words_of(sentences[at])) or words.CORRECTS.at(said):
            return None
    return _spelt_number(words_of(opening)) if len(sentences) == 1 else None


def closing_words(text: str) -> str:
    """The short answer of a text with no explicit conclusion: `The capital is Paris`."""
    sentences = _sentences(text)
    openings = [words_of(sentence[:40]) for sentence in sentences]
    concluding = [
        sentence
        for sentence, said in zip(sentences, openings, strict=True)
        if words.SO.at(said) or words.BUT.at(said) or words.CORRECTS.at(said)
    ]
    if concluding:
        return _short_answer(concluding[-1])
    if not sentences:
        return ""
    if sentences[0].endswith(":"):
        return text.partition(sentences[0])[2].strip().partition("\n\n")[0]
    is_a_list = len(sentences) > 1 and (len(openings[1]) <= 4 or words.MAYBE.within(openings[1]))
    return text if is_a_list else _short_answer(sentences[0])


def _short_answer(sentence: str) -> str:
    """What is in bold, or else the side of `is` that does not describe the other."""
    said = words_of(sentence)
    doubts = (words.NOT, words.SUPPOSES, words.MAYBE)
    if sentence.endswith("?") or any(phrases.within(said) for phrases in doubts):
        return sentence
    bold = sentence.split("**")
    if len(bold) == 3 and "or" not in said and "ou" not in said:
        return bold[1]
    copula = _COPULA.search(sentence)
    if copula is None:
        return sentence
    subject, rest = sentence[: copula.start()], sentence[copula.end() :]
    is_named_first = 0 < len(subject.split()) <= 4 and said[0] not in words.DEFINITE
    is_described = rest.startswith(("the ", "la ", "le ", "l'", "l’"))
    return subject if is_named_first and is_described and said[0] != "it" else rest


def _sentences(text: str) -> list[str]:
    pieces = _SENTENCE_BREAK.split(_CALCULATOR.sub("", text))
    return [piece.strip() for piece in pieces if any(map(str.isalnum, piece))]


def _is_an_item(line: str) -> bool:
    is_short = line.startswith(("* ", "- ", "|")) and "=" not in line and len(line.split()) <= 6
    return is_short or as_number(line) is not None


def _spelt_number(said: list[str]) -> str | None:
    """`There are five apples`. `one` and `un` are numbers only on their own."""
    places = [at for at, word in enumerate(said) if word in _NAMES]
    if len(places) != 1 or _DOUBTS.within(said):
        return None
    at = places[0]
    around = "".join(said[max(0, at - 1) : at + 2])
    if any(
        part in around for part in ("ty", "hundred", "thousand", "illi", "cent", "mille", "nte")
    ):
        return None
    return None if _NAMES[said[at]] == "1" and len(said) > 2 else _NAMES[said[at]]


def _number_of(sentence: str, earlier: str, *, concluded: bool = False) -> str | None:
    if sentence.endswith("?"):
        return HEDGE if numbers_in(sentence) else None
    if concluded:
        sentence = sentence.partition(" because ")[0].partition(" since ")[0]
    worked = max(sentence.rfind("="), sentence.rfind("≈"))
    if sentence.count("(", 0, max(worked, 0)) > sentence.count(")", 0, max(worked, 0)):
        sentence, worked = sentence[: sentence.rfind("(", 0, worked)], -1  # `18 (9 × 2 = 18)`
    sentence = sentence[worked + 1 :]
    numbers = numbers_in(sentence)
    if not numbers:
        return None
    opens = all(word in _ROUGHLY for word in words_of(sentence[: numbers[0].start]))
    is_first = (concluded and opens) or (worked >= 0 and " is " not in sentence)
    chosen = numbers[0] if is_first else _chosen(sentence, numbers, earlier)
    if chosen is None or _is_hedged(sentence, chosen, numbers) or _is_in_formula(sentence, chosen):
        return HEDGE
    return sentence[chosen.start : chosen.end].replace("\\%", "%").replace("\\$", "$")


def _chosen(sentence: str, numbers: list[Number], earlier: str) -> Number | None:
    """Of several: the one in bold, just worked out, after `is`, or that does not set the scene."""
    worked = numbers_in(earlier.rpartition("=")[2][:40])[:1] if "=" in earlier else []
    leads = {number: sentence[max(0, number.start - 30) : number.start] for number in numbers}
    for kept in (
        [number for number in numbers if leads[number].endswith("**")],
        [number for number in numbers if worked and number.value == worked[0].value],
        [number for number in numbers if _ANNOUNCES.ends(words_of(leads[number]))],
        [number for number in numbers if not _SETS_THE_SCENE.ends(words_of(leads[number]))],
        numbers,
    ):
        if len({number.value for number in kept}) == 1:
            return kept[-1]
    return None


def _is_hedged(sentence: str, number: Number, numbers: list[Number]) -> bool:
    """Whether the number is denied, or offered beside another: `18 or 20`, `5 to 7`."""
    clause = words_of(sentence[: number.start].rpartition(",")[2])
    lead = [word for word in clause if word not in ("be", "exactly", "equal", "to", "de")]
    is_disbelieved = words.NOT.within(clause) and any(word in _BELIEFS for word in clause)
    if _DOUBTS.ends(lead) or words.SUPPOSES.within(clause[-4:]) or is_disbelieved:
        return True
    after = words_of(sentence[number.end :][:30])
    if after[:1] in (["is"], ["est"]) and (words.NOT.within(after) or words.UNFIT.within(after)):
        return True
    at = numbers.index(number)
    for other in numbers[max(0, at - 1) : at] + numbers[at + 1 : at + 2]:
        between = sentence[min(number.end, other.end) : max(number.start, other.start)]
        said = words_of(between)
        is_restated = number.unit != other.unit and "" not in (number.unit, other.unit)
        is_restated |= "%" in (number.unit, other.unit) and number.unit != other.unit
        is_restated |= abs(number.value - other.value) <= abs(number.value) / 1000
        if len(said) <= 4 and ("or" in said or "ou" in said) and not is_restated:
            return True
        if said in ([], [","], ["to"], ["a"], ["and"], ["et"]):
            return True
    return False


def _is_in_formula(sentence: str, number: Number) -> bool:
    """`3 + 4`, `2√3`, `5:24`."""
    before = sentence[: number.start].rstrip("* {($")
    after = sentence[number.end :].removeprefix("**").lstrip()
    if after.startswith(_SYMBOLS) or before.endswith(("+", "^", "√", "sqrt", "/", "×", "<", ">")):
        return True
    if _AFTER_HOURS.search(sentence, 0, number.start):
        return True
    return after.startswith(_OPERATORS) and any(map(str.isdigit, after[:8]))
