"""One case's answer in every version."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult

from poncif.display.answers import outcome_mark
from poncif.display.paragraphs import Paragraph
from poncif.display.review import review_line
from poncif.display.style import ACCENT, MUTED, dotted, line
from poncif.engine.reviewed import Reviewed
from poncif.ui.review_text import answer_paragraphs, spaced, verdict_lines
from poncif.ui.screens.base import Page
from poncif.ui.screens.text_view import TextView


class AcrossPage(Page[None]):
    hints = (("j k", "scroll", ""),)

    def __init__(self, case_id: str, answers: Sequence[Reviewed], patterns: Sequence[str]) -> None:
        super().__init__()
        self._view = TextView("across", f"Case {case_id} in every version, newest first")
        self._answers, self._patterns = answers, patterns

    def compose(self) -> ComposeResult:
        yield from (self._view, self.key_bar())

    def on_mount(self) -> None:
        self._view.show(spaced(map(self._paragraphs, self._answers)))

    def _paragraphs(self, answered: Reviewed) -> Iterator[Paragraph]:
        result, versions = answered.result, answered.versions
        names = Text(f" {' '.join(v.name for v in versions)} ", f"bold reverse {ACCENT}")
        facts = [
            line(versions[0].recipe.generation.model, MUTED),
            Text(f"sample {result.sample + 1}" if versions[0].samples > 1 else "", MUTED),
            Text("replaced by a newer sample" if answered.replaced else "", MUTED),
            review_line(result),
        ]
        yield Paragraph(Text.assemble(names, " ", outcome_mark(result), " ", dotted(facts)), 2)
        yield from (Paragraph(words, 2) for words in verdict_lines(result))
        yield from answer_paragraphs(result, self._patterns)
