"""Move around."""

from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.help import help_page
from poncif.ui.themes import DARK, LIGHT


def next_pane(screen: MainScreen) -> None:
    _step(screen, 1)


def previous_pane(screen: MainScreen) -> None:
    _step(screen, -1)


def _step(screen: MainScreen, step: int) -> None:
    order = screen.arrangement.order
    screen.panes.filter.display = False
    screen.focus_pane(order[(order.index(screen.pane) + step) % len(order)])


def show_prompt(screen: MainScreen) -> None:
    screen.focus_pane("prompt")


def show_cases(screen: MainScreen) -> None:
    screen.focus_pane("cases")


def show_figures(screen: MainScreen) -> None:
    screen.focus_pane(screen.arrangement.tabs["figures"][0])


def show_history(screen: MainScreen) -> None:
    screen.focus_pane("history")


def back(screen: MainScreen) -> None:
    """Undo one level of narrowing, the innermost first."""
    panes, cases = screen.panes, screen.panes.cases
    if screen.focused is panes.prompt.editor:
        screen.focus_pane("cases")
    elif screen.focused is panes.filter or (screen.pane == "cases" and cases.is_narrowed):
        panes.filter.display, panes.filter.value = False, ""
        cases.narrow("", None)
        screen.focus_pane(screen.came_from or "cases")
        screen.came_from = ""
    elif screen.arrangement.zoomed:
        zoom(screen)
    elif screen.live.past and not screen.live.run:
        screen.live.look_at(None)
        screen.focus_pane("cases")
    elif screen.pane != "cases":
        screen.focus_pane("cases")


def zoom(screen: MainScreen) -> None:
    screen.arrangement.zoomed = not screen.arrangement.zoomed
    screen.lay_out()


def filter(screen: MainScreen) -> None:
    screen.focus_pane("cases")
    screen.panes.filter.display = True
    screen.set_focus(screen.panes.filter, scroll_visible=False)


def sort(screen: MainScreen) -> None:
    screen.focus_pane("cases")
    screen.panes.cases.turn_order()


def next_field(screen: MainScreen) -> None:
    _turn_field(screen, 1)


def previous_field(screen: MainScreen) -> None:
    _turn_field(screen, -1)


def _turn_field(screen: MainScreen, step: int) -> None:
    if screen.pane == "histogram":
        screen.panes.histogram.turn(step)
    else:
        screen.panes.cases.turn_field(step)
        screen.panes.cliches.follow(screen.panes.cases.field)


def toggle_theme(screen: MainScreen) -> None:
    screen.app.theme = (LIGHT if screen.app.current_theme.dark else DARK).name


def palette(screen: MainScreen) -> None:
    screen.app.action_command_palette()


def help(screen: MainScreen) -> None:
    screen.app.push_screen(help_page(screen.launch.keys))


def quit(screen: MainScreen) -> None:
    screen.app.exit()
