"""Leads from a figure to its cases, with links and CSS alone."""

from collections import defaultdict
from collections.abc import Iterable

from poncif.analysis.result import Result
from poncif.export.html.markup import Markup, join, tag
from poncif.text import plural


class Filters:
    """A link's target stands above the cases, and hides the rows that lack its class."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._titles: dict[str, str] = {}
        self._classes: defaultdict[int, list[str]] = defaultdict(list)

    @property
    def everything(self) -> str:
        return f"{self._prefix}-cases"

    def add(self, title: str, members: Iterable[Result]) -> str | None:
        """The address that shows just `members`; None when there is none."""
        chosen = list(members)
        if not chosen:
            return None
        name = f"{self._prefix}-{len(self._titles)}"
        self._titles[name] = f"{title}: {plural(len(chosen), 'answer')}"
        for result in chosen:
            self._classes[id(result)].append(name)
        return f"#{name}"

    def classes_of(self, result: Result | None) -> str:
        return ".".join(self._classes.get(id(result), ()))

    def banners(self) -> Markup:
        clear = tag("a", "Show all", href=f"#{self.everything}")
        return join(
            tag("p.filter", tag("span", title), clear, id=name)
            for name, title in self._titles.items()
        )

    def rules(self) -> str:
        return "".join(
            f"#{name}:target~.cases tbody tr:not(.{name}){{display:none}}\n"
            for name in self._titles
        )
