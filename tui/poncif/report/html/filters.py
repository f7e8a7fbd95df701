"""Leads from a figure to its cases, with links and CSS alone."""

from collections import defaultdict
from collections.abc import Sequence

import htpy as h

from poncif.display.entry import Selection
from poncif.scoring.result import Result
from poncif.text import plural


class Filters:
    """A link's target stands above the cases, and hides the rows that lack its class."""

    def __init__(self, prefix: str, results: Sequence[Result]) -> None:
        self.prefix = prefix
        self._results = results
        self._titles: dict[str, str] = {}
        self._classes: defaultdict[int, list[str]] = defaultdict(list)

    def link(self, selection: Selection | None) -> str | None:
        """The address that shows just its answers; None when it has none."""
        if not (selection and (chosen := list(filter(selection.holds, self._results)))):
            return None
        name = f"{self.prefix}-{len(self._titles)}"
        self._titles[name] = f"{selection.title}: {plural(len(chosen), 'answer')}"
        for result in chosen:
            self._classes[id(result)].append(name)
        return f"#{name}"

    def classes_of(self, result: Result) -> list[str]:
        return self._classes.get(id(result), [])

    def banners(self) -> list[h.Element]:
        clear = h.a(href=f"#{self.prefix}-cases")["Show all"]
        banners = (
            h.p(".filter", id=name)[h.span[title], clear] for name, title in self._titles.items()
        )
        return [h.span(id=f"{self.prefix}-cases"), *banners] if self._results else []

    def rules(self) -> str:
        return "".join(
            f"#{name}:target~.cases tbody tr:not(.{name}){{display:none}}\n"
            for name in self._titles
        )
