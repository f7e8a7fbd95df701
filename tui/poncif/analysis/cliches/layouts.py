"""Habits of layout, which a pattern names in words: `[bullets with bold labels]`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_NO_PROSE = re.compile(
    r"(?<!\w)`[^`\n]{1,200}`|https?://\S+|&[a-z]{2,4};"
    r"|\\\([^\n]{1,200}?\\\)|(?s:\\\[.{1,400}?\\\]|\$\$.{1,400}?\$\$)"
    r"|(?<=\n)[ \t]{0,12}\d{1,2}(?=[.)] )|(?<=[,:])(?=\r?\n)"
)
_ANY_NON_PROSE = re.compile(r"[\n`~&\\$/]")
_ANY_LAYOUT = re.compile(r"[\n*#?？]")
_HEADING = r"#{1,6} +\S[^\n]*"
_BOLD = r"\*\*[^*\n]{1,120}\*\*"
_BULLET = r"^[ \t]{0,12}[-*•] +"
_NUMBER = r"^[ \t]{0,12}\d{1,2}[.)] +"
_LABELLED = rf"(?:{_BULLET}|{_NUMBER}){_BOLD}"


class Layout(NamedTuple):
    name: str
    looks: str
    """How it is typed, for the reader and for a model that is told to avoid it."""
    expression: str
    family: str
    """Only one layout of a family is reported."""
    cue: str
    """The words by which a prompt asks for it."""

    @property
    def pattern(self) -> str:
        return f"[{self.name}] {self.looks}"

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in re.finditer(self.expression, _unfenced(text), re.M)]

    def members(self, texts: Sequence[str]) -> list[int]:
        return self.among(laid_out(texts))

    def among(self, texts: dict[int, str]) -> list[int]:
        """The members among the texts that `laid_out` gave."""
        search = re.compile(self.expression, re.MULTILINE).search
        return [at for at, text in texts.items() if search(text)]


_TITLES = r"markdown|titles?|titres?|titulos?|titel|headlines?|headings?|headers?|sections?"
_LISTS = r"markdown|bullets?|puces|lists|listes|(?:an?|une?a?) (?:\w+ )?list[ea]?|numbered|steps"
# Within a family, the more telling layout comes first.
LAYOUTS = (
    Layout("a title", "# …", rf"\A\s*{_HEADING}", "title", _TITLES),
    Layout("a bold title", "**…**", rf"\A\s*{_BOLD}(?=[ \t\r]*\n)", "title", _TITLES),
    Layout(
        "a heading, then bullets with bold labels",
        "## … - **…:** …",
        rf"^(?:{_HEADING}|{_BOLD}:?[ \t\r]*)\n(?:[ \t\r]*\n)?{_LABELLED}",
        "list",
        f"{_TITLES}|{_LISTS}",
    ),
    Layout("bullets with bold labels", "- **…:** …", _LABELLED, "list", _LISTS),
    Layout("a numbered list", "1. … 2. …", rf"(?<=\n){_NUMBER}", "list", _LISTS),
    Layout("bullets", "- …", rf"(?<=\n){_BULLET}", "list", _LISTS),
    Layout("bold words", "**…**", rf"(?<=[\w,:] ){_BOLD}", "bold", "markdown|bold|gras"),
    Layout("section headings", "## …", rf"(?<=\n){_HEADING}", "sections", _TITLES),
    Layout("bold headings", "**…**", rf"(?<=\n){_BOLD}:?(?=[ \t\r]*\n)", "sections", _TITLES),
    Layout(
        "words in italics",
        "*…*",
        r"(?<![*\w])\*[^\W\d][^*\n]{0,120}(?<! )\*(?![*\w])",
        "italics",
        r"markdown|itali(?:cs?|ques?)",
    ),
    Layout("divider lines", "---", r"^(?:-{3,}|─{3,}|\* ?\* ?\*)(?=[ \t\r]*$)", "rule", "markdown"),
    Layout("a table", "| … | … |", r"^\|[ :]*-{2,}[ :|-]*", "table", r"markdown|table(?:s|au)?"),
    Layout(
        "a closing question",
        "… ?",
        r"(?<=[.!\n])[^.!?\n]{1,300}[?？](?=[^\w?？]{0,8}\Z)",
        "closing",
        r"(?:an?|une?a?|eine[rn]?) (?:[\w-]+ )?(?:question|pregunta|frage|domanda)",
    ),
)
_NAMED = {text: layout for layout in LAYOUTS for text in (f"[{layout.name}]", layout.pattern)}


def layout_named(pattern_text: str) -> Layout | None:
    return _NAMED.get(pattern_text.lower().replace("...", "…"))


def laid_out(texts: Sequence[str]) -> dict[int, str]:
    """By index, the texts that may have a layout, without their code."""
    return {at: _unfenced(text) for at, text in enumerate(texts) if _ANY_LAYOUT.search(text)}


def prose_of(text: str) -> str:
    """The text with a `|`, which no cliché spans, for its code, formulas and addresses."""
    if not _ANY_NON_PROSE.search(text):
        return text
    return _NO_PROSE.sub("|", _FENCED.sub("|", text))


def _unfenced(text: str) -> str:
    """Blanks code blocks and keeps every offset: a `# comment` is no heading."""
    return _FENCED.sub(lambda block: "_" * len(block[0]), text)
