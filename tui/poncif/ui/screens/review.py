"""The review screen: one answer at a time beside its case, to rate, note and tag."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from poncif.analysis.problems import is_reviewed
from poncif.display.entry import shortened
from poncif.display.paragraphs import Paragraph, plain_paragraphs
from poncif.display.review import TAG
from poncif.display.style import ACCENT, BAD, GOOD, MUTED, line
from poncif.engine.reviewed import Placed, known_tags, results_of
from poncif.errors import PoncifError
from poncif.records import Rating
from poncif.scoring.result import Result
from poncif.tags import tags_in
from poncif.text import printable
from poncif.ui import review_text
from poncif.ui.commands import COMMANDS, REVIEW_FOOTERS, keys_of
from poncif.ui.panes.bars import Bar, key_hint
from poncif.ui.row_order import worth_reading_first
from poncif.ui.screens.base import Page
from poncif.ui.screens.note_line import NoteLine
from poncif.ui.screens.text_view import TextView

_READING = [name for name, command in COMMANDS.items() if command.group == "reading"]
_OWN = ("rate_up", "rate_down", "note", "tag", "sort", *_READING)
_PASSED_ON = ("flag", "copy", "accept_label", "relabel", "rerun_case", "across", "help")
_LEAVING = ("problems", "judge")
_SECONDS_BETWEEN_LOOKS = 0.1


class ReviewPage(Page[str]):
    """Its result is the command that the user left it for."""

    # Heard before any widget, so that keys typed ahead go where the keys before them lead.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(COMMANDS[name].keys, f"do('{name}')", id=name, priority=True)
            for name in (*_OWN, *_PASSED_ON, *_LEAVING)
        ),
        Binding("enter", "save", priority=True),
        Binding("tab", "complete", priority=True),
        Binding("escape", "close", priority=True),
    ]
    AUTO_FOCUS = "#answer"

    def __init__(
        self,
        listed: Sequence[Placed],
        start: int,
        *,
        subject: str,
        patterns: Sequence[str],
        keymap: Mapping[str, str],
        pass_on: Callable[[str, "ReviewPage"], None],
    ) -> None:
        """`subject` says what was listed, and `pass_on` runs the commands of the main screen."""
        super().__init__()
        self._listed = self._order = listed
        self._at = start
        self._subject, self._patterns = subject, patterns
        self._keymap, self._pass_on = keymap, pass_on
        self._raw = False
        self._drawn: list[object] = [None, None, None]
        self._tally = self._count()
        self._header, self._keys = Bar("header"), Bar("keys")
        self._case, self._answer = TextView("case"), TextView("answer")
        self._scores = TextView("scores", "Scores")
        self._note = NoteLine()

    @property
    def placed(self) -> Placed:
        return self._order[self._at]

    @property
    def selected_text(self) -> str:
        return self._answer.selected_text

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(self._case, Vertical(self._answer, self._scores), classes="columns")
        yield from (self._note, self._keys)

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._draw)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("save", "complete"):
            return self._note.editing is not None
        return action != "do" or self._note.editing is None

    def action_do(self, name: str) -> None:
        try:
            if name in _LEAVING:
                self.dismiss(name)
            elif name in _PASSED_ON:
                self._pass_on(name, self)
            else:
                getattr(self, f"_{name}_command")()
        except PoncifError as error:
            self._warn(error)
        self._draw()

    async def action_save(self) -> None:
        typed, (sheet, row) = await self._note.typed(), self.placed
        try:
            if self._note.editing == "note":
                sheet.annotate(row, typed)
            else:
                tags = tags_in(typed)
                sheet.annotate(row, add=tags, remove=set(self._result().tags) - set(tags))
        except PoncifError as error:
            self._warn(error)
        else:
            self._tally = self._count()
            self.action_close()

    async def action_complete(self) -> None:
        await self._note.complete()

    def action_close(self) -> None:
        if self._note.editing:
            self._note.end()
            self.set_focus(self._answer)
        elif self._answer.is_selecting:
            self._answer.clear_selection()
        else:
            self.dismiss(None)
        self._draw()

    def _rate_up_command(self) -> None:
        self._rate(Rating(up=True))

    def _rate_down_command(self) -> None:
        self._rate(Rating(up=False))

    def _unrate_command(self) -> None:
        self.placed.sheet.rate(self.placed.row, None)
        self._tally = self._count()

    def _note_command(self) -> None:
        self._note.begin("note", self._result().note)

    def _tag_command(self) -> None:
        given = "".join(f"{tag} " for tag in self._result().tags)
        self._note.begin("tags", given, known_tags(self.placed.sheet))

    def _sort_command(self) -> None:
        if self._order is self._listed:
            self._order, self._at = worth_reading_first(self._listed), 0
        else:
            self._order, self._at = self._listed, self._listed.index(self.placed)

    def _raw_command(self) -> None:
        self._raw = not self._raw

    def _next_answer_command(self) -> None:
        self._step(1)

    def _previous_answer_command(self) -> None:
        self._step(-1)

    def _select_command(self) -> None:
        self.set_focus(self._answer)
        self._answer.move_selection(1)

    def _select_more_command(self) -> None:
        self.set_focus(self._answer)
        self._answer.move_selection(1, extend=True)

    def _select_less_command(self) -> None:
        self._answer.move_selection(-1, extend=True)

    def _step(self, step: int) -> None:
        if self._answer.is_selecting:
            self._answer.move_selection(step)
        else:
            self._at = max(0, min(self._at + step, len(self._order) - 1))

    def _rate(self, rating: Rating) -> None:
        self._result()
        self.placed.sheet.rate(self.placed.row, rating)
        self._tally = self._count()
        if self._at + 1 < len(self._order):
            self._at += 1
        elif left := [at for at, (_, row) in enumerate(self._order) if _awaits(row.result)]:
            self._at = left[0]
            self.notify(f"That was the last. Back to the {len(left):,} not yet reviewed.")

    def _result(self) -> Result:
        if (result := self.placed.row.result) is None or result.status == "error":
            raise PoncifError("This case has no answer yet.")
        return result

    def _warn(self, error: PoncifError) -> None:
        self.notify(printable(str(error)), severity="warning", markup=False)

    def _count(self) -> tuple[int, int, int]:
        """The answers rated up, rated down, and reviewed in any way."""
        reviewed = [result for result in results_of(self._listed) if is_reviewed(result)]
        ups = [result.rating.up for result in reviewed if result.rating]
        return sum(ups), len(ups) - sum(ups), len(reviewed)

    def _draw(self) -> None:
        """Only what has changed, so that a box keeps its place and its selection."""
        sheet, row = self.placed
        result = row.result
        states: list[object] = [
            (row, row.case, self._raw),
            (row, result and result.answer_id, row.preview, self._raw),
            (row, result and (result.status, result.scores)),
        ]
        drawers = (self._draw_case, self._draw_answer, self._draw_scores)
        for state, drawn, draw in zip(states, self._drawn, drawers, strict=True):
            if state != drawn:
                draw()
        self._drawn = states
        if not self._note.editing:
            self._note.show(review_text.said_of(sheet, row))
        self._draw_header()
        self._draw_keys("generate" if sheet.project.task == "generate" else "classify")

    def _draw_case(self) -> None:
        sheet, row = self.placed
        width, height = self.app.size
        read = review_text.request_paragraphs if self._raw else review_text.case_paragraphs
        sample = f" · sample {row.slot.sample + 1}" if sheet.version.samples > 1 else ""
        title = f"{'Request' if self._raw else 'Case'} {shortened(row.case.id, width // 4)}{sample}"
        self._case.show(
            read(sheet, row, (width * 2 // 5 - 6, height // 2)), title, len(row.case.text)
        )

    def _draw_answer(self) -> None:
        row = self.placed.row
        if row.result is None:
            waiting = "Not run yet." if row.preview is None else row.preview or "Running…"
            self._answer.show(plain_paragraphs(waiting, MUTED), "Answer")
            return
        read = review_text.raw_paragraphs if self._raw else review_text.answer_paragraphs
        title = "Raw answer" if self._raw else "Answer"
        self._answer.show(read(row.result, self._patterns), title, len(row.result.text))

    def _draw_scores(self) -> None:
        result = self.placed.row.result
        lines = list(review_text.verdict_lines(result)) if result else []
        self._scores.display = bool(lines)
        self._scores.show(Paragraph(words, 2) for words in lines)
        if self._scores.virtual_size.height != self._scores.size.height:
            self._scores.refresh(layout=True)

    def _draw_header(self) -> None:
        sheet, (ups, downs, reviewed), total = self.placed.sheet, self._tally, len(self._order)
        order = "" if self._order is self._listed else "worth reading first"
        left = [
            Text(" poncif ", f"bold {ACCENT}"),
            Text.assemble(" ", line(sheet.project.path.name, "bold", 16), " "),
            Text(f" {sheet.version.name} ", "bold"),
            Text(f" review {self._at + 1:,} of {total:,} "),
            Text.assemble(" ", line(" · ".join(filter(None, [self._subject, order])), ACCENT)),
        ]
        right = Text.assemble((f" ▲ {ups:,}", GOOD), (f"  ▼ {downs:,}  ", BAD))
        right.append("all reviewed " if reviewed == total else f"{total - reviewed:,} left ")
        self._header.show([(text, "") for text in left], [(right, "")])

    def _draw_keys(self, task: str) -> None:
        if self._note.editing:
            hints = [key_hint("enter", "save", "save")]
            if self._note.offered:
                tags = " ".join(f"#{tag}" for tag in self._note.offered)
                hints += [key_hint("tab", "complete", "complete"), (line(f" {tags}", TAG), "")]
            self._keys.show(hints, [key_hint("esc", "cancel", "close")])
            return
        done = self._tally[2] == len(self._order)
        context = "selecting" if self._answer.is_selecting else "done" if done else task
        hints = [
            key_hint(keys_of(name, self._keymap)[0], COMMANDS[name].label, f"do('{name}')")
            for name in REVIEW_FOOTERS[context]
        ]
        close = key_hint("esc", "back" if self._answer.is_selecting else "close", "close")
        self._keys.show(hints, [close])


def _awaits(result: Result | None) -> bool:
    return result is not None and result.status != "error" and not is_reviewed(result)
