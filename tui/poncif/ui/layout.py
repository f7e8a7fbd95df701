"""Which panes show: all of them on a large screen, a tab's on a small one, or one when zoomed."""

from dataclasses import dataclass

SMALLEST_WIDE = (110, 32)

_FIGURES = {"generate": ("cliches", "histogram"), "classify": ("matrix", "classes", "advice")}
_FIGURES |= dict.fromkeys(("multilabel", "match"), ("grades", "advice"))


@dataclass(slots=True)
class Layout:
    task: str = "generate"
    compact: bool = False
    zoomed: bool = False
    tab: str = "cases"

    @property
    def tabs(self) -> dict[str, tuple[str, ...]]:
        """Each tab's panes; the first takes the focus."""
        figures = _FIGURES[self.task]
        return {
            "prompt": ("prompt",),
            "cases": ("cases",),
            "figures": figures,
            "history": ("history",),
        }

    @property
    def order(self) -> list[str]:
        """The panes as the tab key visits them."""
        figures = _FIGURES[self.task]
        left_to_right = reversed(figures) if self.task == "generate" else figures
        return ["prompt", "targets", *left_to_right, "cases", "history"]

    def visible(self, focused: str) -> set[str]:
        """Also moves to the tab that holds the focused pane."""
        self.tab = next((tab for tab, panes in self.tabs.items() if focused in panes), self.tab)
        if self.zoomed:
            return {focused}
        # The targets stay above every tab: they are what each edit is judged by.
        return {"targets", *self.tabs[self.tab]} if self.compact else set(self.order)
