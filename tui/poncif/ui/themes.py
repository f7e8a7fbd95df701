"""The app's two themes, and the shades that named colours take in each."""

from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

DARK = Theme(
    name="poncif-dark",
    primary="#7cc4e8",
    secondary="#c9a0e8",
    accent="#f0b85c",
    foreground="#dfe2e8",
    background="#15171c",
    surface="#1c1f26",
    panel="#272b35",
    success="#86cf8f",
    warning="#f0b85c",
    error="#f2817c",
    dark=True,
)
LIGHT = Theme(
    name="poncif-light",
    primary="#14688f",
    secondary="#8040b0",
    accent="#965a00",
    foreground="#22252b",
    background="#fbfaf7",
    surface="#f3f1ec",
    panel="#e4e1d9",
    success="#1f7a33",
    warning="#965a00",
    error="#bf2f2a",
    dark=False,
)


def terminal_colours(theme: Theme) -> TerminalTheme:
    """Shared displays say `green` and `red`; here those become the theme's own shades."""

    def rgb(colour: str | None) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex((colour or "").removeprefix("#"))
        return red, green, blue

    named = (theme.error, theme.success, theme.warning, theme.primary, theme.secondary)
    palette = [rgb(c) for c in (theme.background, *named, theme.primary, theme.foreground)]
    return TerminalTheme(rgb(theme.background), rgb(theme.foreground), palette, palette)
