"""A version's problems, ranked and followed across versions, and a model's finds."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from poncif.analysis.judge_trust import tag_of
from poncif.display.answers import input_of
from poncif.display.entry import cell, shortened, widest
from poncif.display.paragraphs import BLANK, Paragraph
from poncif.display.problems import count_cell, problem_name
from poncif.display.review import TAG
from poncif.display.style import MUTED, WARN, line
from poncif.engine.survey import Followed, Survey
from poncif.finds import MODEL_LABELLED, Find
from poncif.scoring.result import Result
from poncif.text import plural
from poncif.ui.commands import COMMANDS, keys_of
from poncif.ui.panes.bars import Bar, key_hint
from poncif.ui.panes.line_list import LineList
from poncif.ui.screens.base import Page
from poncif.ui.screens.text_view import TextView

Item = Followed | Find

_KIND_WIDTH = len(MODEL_LABELLED)
_NARROWEST_NAME = 16


class Step(NamedTuple):
    """What the user left the page to do: `read`, or a command."""

    command: str
    item: Item | None
    place: int


class _Ranking(LineList):
    chooses_on_click = False

    def __init__(self, found: Survey, finds: list[Find]) -> None:
        super().__init__("problems")
        self.items: list[Item] = [*finds, *found.followed]
        self._names = found.names
        self._count_width = max(5, 2 * len(f"{len(found.sheet.rows):,}") + 1)
        self._kind_width = _KIND_WIDTH if finds else len("fallback")
        self._name_width = self._shown_versions = 0
        title = f"Problems · {found.sheet.project.path.name} {found.sheet.version.name}"
        self.set_titles(line(title), Text("answers that have it / answers looked at", MUTED))

    @property
    def shows_cursor(self) -> bool:
        return True

    def on_resize(self) -> None:
        room, each = self.width - self._kind_width - 2, self._count_width + 2
        self._shown_versions = max(1, min(len(self._names), (room - _NARROWEST_NAME) // each))
        names = ["problem", *(_name(item).plain for item in self.items)]
        self._name_width = widest(names, room - each * self._shown_versions)
        self.header = [self._row(Text("problem"), Text("kind"), [*map(Text, self._names)])]
        self.header[0].stylize(MUTED)
        self.set_count(len(self.items))

    def line(self, index: int, part: int) -> Text:
        item = self.items[index]
        if isinstance(item, Find):
            counts = [*(Text() for _ in self._names[1:]), Text(f"{len(item.rows):,}?", WARN)]
            return self._row(_name(item), Text(MODEL_LABELLED, WARN), counts)
        counts = [count_cell(*pair) for pair in item.counts]
        words = self._row(_name(item), Text(item.problem.kind, MUTED), counts)
        if item.problem.kind == "judge" and item.trust and item.trust.objection:
            words.append(f"  {item.trust.objection}", WARN)
        return words

    def _row(self, name: Text, kind: Text, counts: list[Text]) -> Text:
        cells = [cell(name, self._name_width), cell(kind, self._kind_width)]
        cells += [cell(n, self._count_width, right=True) for n in counts[-self._shown_versions :]]
        return Text("  ").join(cells)


class ProblemsPage(Page[Step]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(COMMANDS[name].keys, f"leave('{name}')", id=name)
        for name in ("judge", "disputed", "find", "accept_find", "reject_find")
    ]
    AUTO_FOCUS = "#problems"

    def __init__(
        self, found: Survey, finds: list[Find], keymap: Mapping[str, str], place: int = 0
    ) -> None:
        super().__init__()
        self._keymap = keymap
        self._list = _Ranking(found, finds)
        self._list.set_count(len(self._list.items), place)
        self._list.empty = (
            f"No tag, failed check or judge, or fallback. Tag an answer with {self._key('tag')};"
            f" or press {self._key('find')} to have a model read the answers."
        )
        self._judged = set(map(tag_of, found.sheet.project.judges))
        self._version = found.sheet.version.name
        self._answers, self._keys = TextView("answers"), Bar("keys")

    @property
    def _item(self) -> Item | None:
        return self._list.items[self._list.cursor] if self._list.items else None

    def compose(self) -> ComposeResult:
        yield from (self._list, self._answers, self._keys)

    def on_mount(self) -> None:
        self._list.styles.height = max(2, len(self._list.items)) + 3
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        if item := self._item:
            self._answers.show(self._about(item), _name(item).plain)
        hints = [
            key_hint("enter" if name == "read" else self._key(name), label, f"leave('{name}')")
            for name, label in self._offers().items()
        ]
        self._keys.show(hints, [key_hint("esc", "close", "close")])

    def on_line_list_chosen(self) -> None:
        self.action_leave("read")

    def action_leave(self, command: str) -> None:
        if command in self._offers():
            self.dismiss(Step(command, self._item, self._list.cursor))

    def _key(self, command: str) -> str:
        return keys_of(command, self._keymap)[0]

    def _offers(self) -> dict[str, str]:
        item = self._item
        offers = {"read": "read"} if item else {}
        if isinstance(item, Find):
            offers |= {"accept_find": "accept", "reject_find": "reject"}
        elif item:
            if item.problem.kind in ("tag", "judge"):
                is_new = item.problem.kind == "tag" and item.problem.name not in self._judged
                offers["judge"] = "make a judge" if is_new else "edit the rubric"
            if item.trust and item.trust.disputed:
                offers["disputed"] = f"{len(item.trust.disputed):,} disputed"
        return offers | {"find": "find with a model"}

    def _about(self, item: Item) -> Iterator[Paragraph]:
        score = ""
        if isinstance(item, Find):
            results = [row.result for row in item.rows if row.result]
            yield Paragraph(line(item.description))
            words = f"Found by {item.model}. Accepting it tags {plural(len(results), 'answer')}."
            yield from (Paragraph(line(words, MUTED)), BLANK)
        else:
            results, score = item.problem.results, f"{item.problem.kind}.{item.problem.name}"
            if trust := item.trust:
                words = f"The judge {trust.judge}. {trust.sentence}"
                yield from (Paragraph(line(words, WARN if trust.objection else "")), BLANK)
            if not results:
                looked = "has it" if item.counts[-1][1] else "has been looked at for it"
                yield Paragraph(Text(f"No answer of {self._version} {looked}.", MUTED))
        width = widest([result.case.id for result in results], 16)
        for result in results:
            name = cell(shortened(result.case.id, width), width, MUTED)
            yield Paragraph(Text.assemble(name, "  ", _evidence(result, score)), width + 2)


def _name(item: Item) -> Text:
    return line(f"#{item.name}", TAG) if isinstance(item, Find) else problem_name(item.problem)


def _evidence(result: Result, score: str) -> Text:
    """The judge's or the check's reason, or else the note, or else the input."""
    if (scored := result.scores.get(score)) and scored.reason:
        return line(scored.reason)
    return line(result.note, "italic") or line(input_of(result.case), MUTED, 100)
