"""A request, or a case's conversation, laid out turn by turn."""

from collections.abc import Callable, Iterable, Iterator

from rich.text import Text

from poncif.display.style import ACCENT, MUTED, plain
from poncif.project.conversations import read_conversation
from poncif.records import Case, Image, Message, Part, Request, ToolResult
from poncif.store.versions import settings_of
from poncif.turns import part_text


def request_lines(
    request: Request,
    picture: Callable[[Image], Text] | None = None,
    clip: Callable[[str], str] = str,
) -> Iterator[Text]:
    """`picture` draws an image, and `clip` shortens a long text."""
    settings = settings_of(request.generation)
    schema = settings.pop("schema", "")
    settings.pop("tools", "")
    yield plain(" · ".join(f"{name} {value}" for name, value in settings.items()), MUTED)
    if tools := request.tools:
        yield _heading("tools")
        for tool in tools:
            call = f"{tool.name}({', '.join(tool.input_schema.get('properties', ()))})"
            yield Text.assemble(plain(call), "  ", plain(clip(tool.description), MUTED))
    for name, text in (("schema", schema), ("system", request.system)):
        if text:
            yield _heading(name)
            yield plain(clip(text))
    yield from _turn_lines(request.messages, picture, clip)


def conversation_lines(case: Case, clip: Callable[[str], str] = str) -> list[Text]:
    """The turns that the model is to answer; none when the case is no conversation."""
    if not case.conversation:
        return []
    messages = read_conversation(case.row[case.conversation]).messages
    first, *rest = _turn_lines(messages, None, clip)
    return [first[1:], *rest]


def _turn_lines(
    messages: Iterable[Message], picture: Callable[[Image], Text] | None, clip: Callable[[str], str]
) -> Iterator[Text]:
    speaker = ""
    for message in messages:
        for part in message.parts:
            if speaker != (role := "tool" if isinstance(part, ToolResult) else message.role):
                yield _heading(speaker := role)
            yield picture(part) if picture and isinstance(part, Image) else _part_line(part, clip)


def _part_line(part: Part, clip: Callable[[str], str]) -> Text:
    return plain(clip(part_text(part)), "" if isinstance(part, str) else MUTED)


def _heading(name: str) -> Text:
    return Text(f"\n{name}", f"bold {ACCENT}")
