"""An answer's Markdown as HTML that can run, fetch and link to nothing."""

import re
from collections.abc import Iterator

import htpy as h
from markdown_it.tree import SyntaxTreeNode

from poncif.display.paragraphs import markdown_reader

_MARKS = re.compile(r"[*_`|]|~~|\]\(|^\s*(?:[-+>#]|\d+[.)])", re.MULTILINE)
_LONGEST_READ = 200_000
# No element that is made here takes an attribute from the text, but for a list's first number.
_TAGS = {"p", "ul", "li", "blockquote", "strong", "em", "s"}
_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


def is_markdown(text: str) -> bool:
    return len(text) <= _LONGEST_READ and bool(_MARKS.search(text))


def as_typed(text: str) -> h.Element:
    return h.div(".prose", dir="auto")[text]


def rendered(text: str) -> h.Element:
    if not is_markdown(text):
        return as_typed(text)
    return h.div(".prose.markdown", dir="auto")[
        list(_children(SyntaxTreeNode(markdown_reader().parse(text))))
    ]


def _children(parent: SyntaxTreeNode) -> Iterator[h.Node]:
    for node in parent.children:
        inside = list(_children(node))
        match node.type:
            case "fence" | "code_block":
                yield h.pre[node.content]
            case "code_inline":
                yield h.code[node.content]
            case "softbreak" | "hardbreak":
                yield h.br
            case "hr":
                yield h.hr
            case "heading":
                yield h.p(".heading")[inside]
            case "ordered_list":
                yield h.ol(start=int(node.attrs.get("start", 1)))[inside]
            case "link" if node.markup != "autolink":
                yield [inside, h.span(".muted")[f" ({node.attrs['href']})"]]
            case _ if node.tag in _TAGS:
                yield h.Element(node.tag)[inside]
            case _:
                yield inside or node.content
