"""Sets a model's thinking apart from its answer."""

import re

from poncif.analysis.labels.keys import Role, names_input, role_of

_TAG = re.compile(r"<(/?)([^\W\d][\w-]{0,40}+)(?:\s[^<>]{0,200}+)?>")


def split_thinking(text: str) -> tuple[str, str]:
    """The answer with thinking and quoted input blanked, so that offsets hold; and the thinking.

    An answer tag ends any block but `<think>`. A closing tag alone ends thinking that a
    chat template opened.
    """
    blocks: list[tuple[str, int, int]] = []
    name, start = None, 0
    for tag in _TAG.finditer(text):
        closes, role = bool(tag[1]), role_of(tag[2])
        if tag[0].endswith("/>"):
            continue
        if name is None:
            if closes and role == Role.REASONING and not blocks:
                blocks.append((tag[2], 0, tag.end()))
            elif not closes and (role == Role.REASONING or names_input(tag[2])):
                name, start = tag[2], tag.start() if role == Role.REASONING else tag.end()
        elif closes and tag[2] == name:
            blocks.append((name, start, tag.end()))
            name = None
        elif not closes and role >= Role.ANSWER and not name.lower().startswith("think"):
            blocks.append((name, start, tag.start()))
            name = None
    if name is not None:
        blocks.append((name, start, len(text)))

    pieces, thoughts, position = [], [], 0
    for name, start, end in blocks:
        pieces += [text[position:start], "\n".ljust(end - start)]
        position = end
        if not names_input(name):
            thoughts.append(_TAG.sub("", text[start:end]).strip())
    return "".join(pieces) + text[position:], "\n".join(filter(None, thoughts))
