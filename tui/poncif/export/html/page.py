"""The page's frame."""

from collections.abc import Sequence
from importlib import resources

import poncif
from poncif.export import changes, tables
from poncif.export.html.comparison import comparison_section
from poncif.export.html.filters import Filters
from poncif.export.html.markup import Markup, card, table, tag
from poncif.export.html.version import version_section
from poncif.export.subject import Subject
from poncif.text import plural

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(subjects: Sequence[Subject]) -> str:
    first, last = subjects[0], subjects[-1]
    filters = [Filters(f"f{at}") for at in range(len(subjects))]
    sections = list(map(version_section, subjects, filters))[::-1]
    if len(subjects) > 1:
        sections.insert(0, comparison_section(changes.between(first, last)))
    if len(subjects) > 2:
        sections.insert(0, tag("div.grid", card("Versions", table(tables.overview(subjects)))))
    links = (tag("a", subject.name, href=f"#{subject.name}") for subject in subjects)
    body = tag(
        "body",
        tag(
            "header",
            tag("h1", last.prompt),
            _verdict(last),
            tag("nav", links if subjects[1:] else ()),
        ),
        tag("main", sections),
        tag("footer", f"poncif {poncif.__version__} · {last.sheet.project.cases_path.name}"),
    )
    return f"<!doctype html>\n{tag('html', _head(subjects, filters), body, lang='en')}\n"


def _head(subjects: Sequence[Subject], filters: Sequence[Filters]) -> Markup:
    stylesheet = (resources.files(__package__) / "report.css").read_text(encoding="utf-8")
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{subjects[0].prompt} {', '.join(subject.name for subject in subjects)}"),
        tag("style", Markup(stylesheet + "".join(each.rules() for each in filters))),
    )


def _verdict(subject: Subject) -> Markup | None:
    targets = subject.report.targets
    if not targets:
        return None
    met = sum(status.met for status in targets)
    tone = "good" if met == len(targets) else "bad"
    return tag(
        f"span.chip.{tone}", f"{subject.name} meets {met} of {plural(len(targets), 'target')}"
    )
