"""A version and a case make a request."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import find_column, holds_labels, input_column, is_bookkeeping
from poncif.project.conversations import holds_turns, read_conversation
from poncif.project.images import ImageStore
from poncif.project.templates import Template, words_in_tags
from poncif.project.values import as_text, is_blank
from poncif.records import Case, Document, Message, Part, Recipe, Request, ToolResult
from poncif.turns import markers, part_text

# These stand for an image or a document, and for a turn's start, in rendered text.
# They are random, so that no value can pass for one.
_SECRET = int.from_bytes(os.urandom(8))
MEDIA = f"\ue000{_SECRET}:"
MEDIA_MARK = re.compile(rf"\n*{MEDIA}(\d+)\ue001\n*")
_TURN = f"\ue002{_SECRET}:"
_TURN_MARK = re.compile(rf"{_TURN}(\d+)\ue001")
_IMAGES_AT_ONCE = 4


def default_inputs(case: Case) -> tuple[str, ...]:
    """What a version sends when it has neither placeholders nor `Recipe.inputs`.

    A version leaves its inputs out only where this gives its one column.
    """
    row = case.row
    own_id = find_column("id", row)
    names = [name for name in row if name != own_id and name not in case.images]
    if main := input_column(names):
        return (main,)
    notes = {name for name in names if is_bookkeeping(name) and name != case.header.main}
    return tuple(name for name in names if not holds_labels(name) and name not in notes)


class Turn(NamedTuple):
    role: str
    text: str
    line: int


class Body:
    """A prompt's body: a template in which lines such as `<!-- user -->` start turns."""

    def __init__(self, source: str, columns: Collection[str]) -> None:
        self._markers = markers(source)
        self.roles = [marker.role for marker in self._markers]
        first = next((marker for marker in self._markers if marker.role != "system"), None)
        self.turns_vary = bool(first and words_in_tags(source[first.end :]))
        pieces, end = [], 0
        for number, marker in enumerate(self._markers):
            pieces += [source[end : marker.start], f"{_TURN}{number}\ue001"]
            end = marker.end
        self.template = Template("".join([*pieces, source[end:]]), columns)
        self.template.check_names()
        self._fixed = None if self.template.names else self.template.render({})

    def render(self, values: Mapping[str, Any], *, followed: bool) -> tuple[str, list[Turn]]:
        """The system prompt and the turns. `followed` says that the case's own message is next."""
        text = self.template.render(values) if self._fixed is None else self._fixed
        if not self._markers:
            return (text, []) if followed else ("", [Turn("user", text, 1)])
        system, *rest = _TURN_MARK.split(text)
        turns: list[Turn] = []
        for number, said in zip(rest[::2], rest[1::2], strict=True):
            marker = self._markers[int(number)]
            if marker.role == "system" and not turns:
                system += said
            else:
                turns.append(Turn(marker.role, said.strip("\n"), marker.line))
        _check_order(turns, followed=followed)
        return system.strip(), turns


def _check_order(turns: list[Turn], *, followed: bool) -> None:
    for number, turn in enumerate(turns):
        due = ("user", "assistant")[number % 2]
        if turn.role == "system":
            message, hint = "The system prompt comes after a turn.", "Move it to the top."
        elif turn.role != due:
            message = f"Two {turn.role} turns follow each other."
            if not number:
                message = "The first turn is the assistant's."
            hint = f"Put a `<!-- {due} -->` turn before this line, or remove the line."
        elif not turn.text.strip() and number < len(turns) - (due == "user"):
            message, hint = f"This {turn.role} turn is empty.", "Write it, or remove it."
        else:
            continue
        raise PoncifError(message, hint=hint, line=turn.line)
    if not followed and (not turns or turns[-1].role != "user"):
        hint = "End with a `<!-- user -->` turn. To start the answer for the model, use `prefill`."
        line = turns[-1].line if turns else 1
        raise PoncifError("The last turn is not the user's.", hint=hint, line=line)


class RequestBuilder:
    def __init__(self, recipe: Recipe, images: ImageStore) -> None:
        self._recipe = recipe
        self._images = images
        self._layouts: dict[tuple[str, ...], _Layout] = {}

    def build(self, case: Case) -> Request:
        """Raises `PoncifError` when the case does not fit the template. An image may block.

        A case with no id holds a program's values, and is no row of a file.
        """
        try:
            return self._request(case)
        except PoncifError as error:
            if not case.id:
                raise PoncifError(error.message, hint=error.hint) from None
            about = f"Case {case.id} (line {case.line})" if case.line else f"Case {case.id}"
            about += f", {error.path}" if error.path else ""
            raise PoncifError(f"{about}: {error.message}", hint=error.hint) from None

    def as_read(self, case: Case) -> Case:
        """The case as a judge of these requests' answers is shown it."""
        return case

    def _request(self, case: Case) -> Request:
        columns = tuple(case.inputs)
        if (layout := self._layouts.get(columns)) is None:
            layout = self._layouts[columns] = _Layout(self._recipe, columns, self._images)
        return Request(*layout.render(case), self._recipe.generation)

    def build_all(self, cases: Sequence[Case]) -> Iterator[Request]:
        """In order. Images are downloaded and scaled several at a time."""
        if not (cases and cases[0].images):
            yield from map(self.build, cases)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_IMAGES_AT_ONCE) as pool:
            yield from pool.map(self.build, cases)


class _Layout:
    """A recipe fitted to one set of columns."""

    def __init__(self, recipe: Recipe, columns: Collection[str], images: ImageStore) -> None:
        self._recipe = recipe
        self._images = images
        self._body = Body(recipe.template, columns)
        self._system = Template(recipe.system, columns)
        self._system.check_names()
        self._fixed_system = None if self._system.names else self._system.render({})
        self._followed = bool(recipe.inputs) or not self._body.template.names
        self._inputs = tuple(find_column(name, columns) or name for name in recipe.inputs)
        self._files = {find_column(name, columns) for name in recipe.files}
        self._shown = self._body.template.shown | self._system.shown
        self._main = input_column(columns)
        self._is_one_text = not (self._followed or self._body.roles)

    def render(self, case: Case) -> tuple[str, tuple[Message, ...]]:
        if self._is_one_text and not (case.images or case.files or case.conversation):
            # The usual request, which a large sheet builds 100,000 times.
            system, text = self._system_for(case.inputs), self._body.template.render(case.inputs)
            _check_size(len(system) + len(text))
            return system, (Message("user", (text,)),)
        media = [*case.images, *(name for name, f in case.files.items() if f.kind != "text")]
        values = case.inputs
        if media or case.conversation:
            marks = {column: f"{MEDIA}{number}\ue001" for number, column in enumerate(media)}
            values = case.row | marks
        system = self._system_for(values)
        instructions, turns = self._body.render(values, followed=self._followed)
        messages = [
            Message("user" if turn.role == "user" else "assistant", (turn.text,)) for turn in turns
        ]
        if instructions or self._followed:
            system = _joined(system, instructions)
        if self._followed:
            recorded, own = self._own_turns(case, values, media)
            system = _joined(system, recorded) if recorded else system
            messages = _continued(messages, own)
        if MEDIA in system:
            message = "An image or a PDF cannot go in the system prompt."
            raise PoncifError(message, hint="Move it to a user turn.")
        if media or case.files:
            messages = self._with_files(messages, case, media)
        size = sum(len(part_text(part)) for message in messages for part in message.parts)
        _check_size(len(system) + size)
        return system, tuple(messages)

    def _system_for(self, values: Mapping[str, Any]) -> str:
        return self._system.render(values) if self._fixed_system is None else self._fixed_system

    def _own_turns(
        self, case: Case, values: Mapping[str, Any], media: list[str]
    ) -> tuple[str, Sequence[Message]]:
        """What the case says with no placeholder: a system prompt if it has one, and its turns."""
        if self._main and not (self._inputs or media):
            return "", [Message("user", (as_text(values[self._main]),))]
        inputs = self._inputs or ((self._main,) if self._main else default_inputs(case))
        if any(name not in values for name in inputs):
            values = case.row | dict(values)
        if missing := [name for name in inputs if name not in values]:
            raise PoncifError(f"The input '{missing[0]}' is not a column of the cases.")
        if len(self._inputs) == 1 and _is_conversation(case, inputs[0], values[inputs[0]]):
            conversation = read_conversation(values[inputs[0]])
            return conversation.system, conversation.messages
        texts = {name: as_text(values[name]) for name in inputs if name not in media}
        filled = {n: text for n, text in texts.items() if n == self._main or not is_blank(text)}
        if len(texts) == 1 or list(filled) == [case.header.main]:
            text = "".join(filled.values())
        else:
            text = "\n".join(f"{name}: {text}" for name, text in filled.items())
        marks = "".join(values[name] for name in inputs if name in media and name in case.files)
        return "", [Message("user", (marks + text,))]

    def _with_files(self, messages: list[Message], case: Case, media: list[str]) -> list[Message]:
        """Each goes where its placeholder is. One that has none opens the last turn."""
        placed: set[str] = set()
        for number, message in enumerate(messages):
            parts: list[Part] = []
            for part in message.parts:
                if not isinstance(part, str):
                    parts.append(part)
                    continue
                for index, piece in enumerate(MEDIA_MARK.split(part)):
                    if index % 2 and message.role != "user":
                        problem = "An image or a PDF cannot go in an assistant turn."
                        raise PoncifError(problem, hint="Move it to a user turn.")
                    if index % 2:
                        placed.add(media[int(piece)])
                        parts.append(self._part(case, media[int(piece)]))
                    elif piece.strip():
                        parts.append(piece)
            messages[number] = Message(message.role, tuple(parts))
        texts = (name for name in self._inputs if name not in media)
        sent = {*placed, *self._shown, *texts}
        chosen = [*case.images, *(name for name in case.files if name in self._files)]
        unplaced = [self._part(case, name) for name in chosen if name not in sent]
        last = messages[-1].parts
        results = sum(isinstance(part, ToolResult) for part in last)
        messages[-1] = Message("user", (*last[:results], *unplaced, *last[results:]))
        return messages

    def _part(self, case: Case, column: str) -> Part:
        side = self._recipe.generation.image_size
        if column in case.images:
            return self._images.get(case.images[column], side)
        file = case.files[column]
        if file.kind == "pdf":
            return Document(file.digest, Path(file.source), file.source)
        return self._images.get(file.source, side) if file.kind == "image" else file.text


def _check_size(characters: int) -> None:
    if characters > limits.REQUEST_CHARACTERS:
        most = f"{limits.REQUEST_CHARACTERS:,}"
        raise PoncifError(f"The request is over {most} characters.", hint="Shorten it.")


def _is_conversation(case: Case, column: str, cell: Any) -> bool:
    """A past version may send as turns a column that today's prompt uses as data."""
    return column == case.conversation or (bool(case.id) and holds_turns(cell))


def _joined(system: str, more: str) -> str:
    return f"{system}\n\n{more}".strip() if system else more


def _continued(messages: list[Message], more: Sequence[Message]) -> list[Message]:
    """A closing user turn of the template, such as `Sort this:`, leads into the case's."""
    if not messages or messages[-1].role != "user":
        return [*messages, *more]
    lead = tuple(part for part in messages[-1].parts if part_text(part).strip())
    return [*messages[:-1], Message("user", lead + more[0].parts), *more[1:]]
