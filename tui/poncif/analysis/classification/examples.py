"""Cases as examples: those that a prompt quotes, and those that it should."""

import re
from collections.abc import Iterable, Iterator, Sequence

from poncif.analysis.prompt_text import without_tags
from poncif.records import Case
from poncif.scoring.result import Result
from poncif.text import fold, printable
from poncif.turns import example_turns

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_DISTINCTIVE_WORDS = 6
_QUOTATION = re.compile(r""""([^"]+)"|«([^«»]+)»|“([^“”]+)”|`([^`]+)`|(?<!\w)'(.{1,200}?)'(?!\w)""")
_DIVIDER = re.compile(r"""->|=+>?|[→⇒|:\t()]|\s[-–—]\s|</?\w+>|^\s*\d+[.)]""")
_INPUT_CUE = re.compile(
    r"\W*(?:ticket|texte?|input|entree|message|user|utilisateur|customer|client|query|q|review"
    r"|avis|e?mail|phrase|sentence|ex[ae]mple)(?: \d+)?\W*?[:>]"
)
_MOST_EXAMPLES = 3
_LONG_EXAMPLE = 300

Words = tuple[str, ...]


def cases_in_prompt(cases: Iterable[Case], prompt_text: str) -> set[str]:
    """The keys of the cases whose text is in the prompt, whatever its case, spacing or quotes.

    A short text could be there by chance, so it must also be laid out as an example.
    """
    prompt = _Prompt(prompt_text)
    return {case.key for case in cases if prompt.quotes(case)}


def choose_examples(label: str, results: Sequence[Result]) -> list[Case]:
    """Short, plain cases of `label` that the model missed, each mistake before any repeats.

    An example leaves the score, so at least half of the class is kept for it.
    """
    own = [r for r in results if r.case.expected == (label,) and r.correct is not None]
    own = [result for result in own if _WORD.search(result.case.text)]
    wanted = min(_MOST_EXAMPLES, len({result.case.text for result in own}) // 2)
    chosen: list[Result] = []

    def drawback(result: Result) -> tuple[int, bool, bool, int]:
        repeats = any(result.label == other.label for other in chosen)
        unmistaken = result.label in (label, None)
        return len(result.case.text) // _LONG_EXAMPLE, unmistaken, repeats, result.sample

    while len(chosen) < wanted:
        chosen.append(min(own, key=drawback))
        own = [result for result in own if result.case.text != chosen[-1].case.text]
    return [result.case for result in chosen]


class _Prompt:
    def __init__(self, text: str) -> None:
        self._size = len(text)
        # An example turn stands apart, and is an input, as the line `user: …` would be.
        lines = text.split("\n")
        for asked, _ in example_turns(text):
            lines[asked.start - 1] = "user: " + " ".join(lines[asked.start : asked.stop - 1])
        text = "\n".join(lines)
        text = without_tags(printable(text))
        text = fold(text.replace("\\n", " ").replace('\\"', '"'))
        words = _words(text)
        self._joined = f" {' '.join(words)} "
        self._openings = {words[at : at + _DISTINCTIVE_WORDS] for at in range(len(words))}
        self._lines = [line for line in text.splitlines() if line.strip()]
        self._places: dict[Words, list[int]] = {}
        for number, line in enumerate(self._lines):
            for piece in set(_pieces(line)):
                self._places.setdefault(piece, []).append(number)

    def quotes(self, case: Case) -> bool:
        if len(case.text) > 2 * self._size:
            return False
        words = _words(fold(printable(case.text).replace("\\n", " ")))
        if len(words) >= _DISTINCTIVE_WORDS:
            opens = words[:_DISTINCTIVE_WORDS] in self._openings
            return opens and f" {' '.join(words)} " in self._joined
        return bool(words) and any(
            self._is_example(words, number, case) for number in self._places.get(words, ())
        )

    def _is_example(self, words: Words, number: int, case: Case) -> bool:
        """A short phrase stands apart; a word or two also need an input cue or their label."""
        labels = [_words(fold(label)) for label in case.expected]
        line = self._lines[number]
        if _INPUT_CUE.match(line):
            return True
        if words in labels:
            return False
        return len(words) > 2 or any(label in _pieces(line) for label in labels)


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text))


def _pieces(line: str) -> Iterator[Words]:
    """What stands apart in a line: its quotations, and what arrows, colons and bars divide."""
    yield _words(line)
    for quotation in _QUOTATION.finditer(line):
        yield _words(quotation[0])
    for piece in _DIVIDER.split(line):
        yield _words(piece)
    yield _words(line.partition(":")[2])
