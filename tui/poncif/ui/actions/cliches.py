"""Flag, ban and dismiss clichés."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from rich.text import Text

from poncif.analysis.cliches import Pattern, generalise
from poncif.analysis.report import Report
from poncif.analysis.run_cliches import Cliche, count_pattern
from poncif.display.cliches import highlighted
from poncif.display.history import TimelineTable
from poncif.display.style import MUTED, WARN, line, plain
from poncif.engine.history import cliche_timeline
from poncif.errors import PoncifError
from poncif.project import flags
from poncif.rewriting.bans import ban_with_examples
from poncif.scoring.fields import text_fields, text_of
from poncif.text import plural
from poncif.ui.actions.common import ask, remember, require_saved, save_and_run, workspace_of
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.base import Reader
from poncif.ui.screens.dialogs import Ask

_SYNTAX = "… or [X] is a gap, and a/b is either word."
_EXAMPLES = 4
_BEFORE_A_MATCH = 16


def flag(screen: MainScreen) -> Awaitable[None]:
    on_a_row = screen.pane == "cliches" and screen.panes.cliches.cliche
    return _toggle_flag(screen) if on_a_row else type_pattern(screen)


async def _toggle_flag(screen: MainScreen) -> None:
    cliche = _chosen(screen)
    change = flags.remove_flag if cliche.flagged else flags.add_flag
    await _change_flags(screen, change, cliche.pattern, was_flagged=cliche.flagged)


async def _change_flags(
    screen: MainScreen, change: Callable[[Path, str], bool], pattern: str, *, was_flagged: bool
) -> None:
    path = workspace_of(screen).project.flags_path

    async def revert() -> None:
        (flags.add_flag if was_flagged else flags.remove_flag)(path, pattern)
        await screen.live.reload("never")

    if change(path, pattern):
        remember(screen, f"the change to {path.name}", revert)
    await screen.live.reload("never")


async def type_pattern(screen: MainScreen, selected: str = "") -> None:
    """With words selected in an answer, start from the pattern that they are a case of."""
    path, view = workspace_of(screen).project.flags_path, screen.live.view
    if selected and view:
        selected = await asyncio.to_thread(generalise, selected, _texts(view.report))
    preview = partial(_preview, view.report) if view else None
    if pattern := await ask(screen, Ask("Flag a pattern", _SYNTAX, selected, preview)):
        await _change_flags(screen, flags.add_flag, pattern, was_flagged=False)
        screen.tell(f"Flagged in {path.name}, and counted in every version.")


async def ban(screen: MainScreen) -> None:
    require_saved(screen)
    cliche, editor = _chosen(screen), screen.panes.prompt.editor
    source, path = editor.text, workspace_of(screen).project.flags_path
    if cliche.offered:
        raise PoncifError("The prompt itself offers this value.", hint=cliche.advice)
    banned, removed = ban_with_examples(source, cliche.pattern)
    if banned == source:
        raise PoncifError("This pattern is banned already.", hint=cliche.advice)
    newly_flagged = flags.add_flag(path, cliche.pattern)

    async def revert() -> None:
        if newly_flagged:
            flags.remove_flag(path, cliche.pattern)
        editor.undo()
        await save_and_run(screen, source)

    editor.rewrite(banned)
    remember(screen, "the ban", revert)
    examples = f"\nTook out {plural(removed, 'example')} that it copied." if removed else ""
    screen.tell(f"Banned: {cliche.pattern}{examples}\n{screen.key('undo')} undoes it.")
    await save_and_run(screen)


async def dismiss(screen: MainScreen) -> None:
    cliche = _chosen(screen)
    await _change_flags(screen, flags.dismiss, cliche.pattern, was_flagged=cliche.flagged)
    screen.tell(f"Dismissed: {cliche.pattern}\n{screen.key('undo')} undoes it.")


async def timeline(screen: MainScreen) -> None:
    fitting = TimelineTable.versions_in(screen.size.width)
    traces = await asyncio.to_thread(cliche_timeline, workspace_of(screen), fitting)
    screen.app.push_screen(Reader("Clichés across versions", TimelineTable(traces, fills=True)))


def _chosen(screen: MainScreen) -> Cliche:
    if (cliche := screen.panes.cliches.cliche) is None:
        raise PoncifError(f"No cliché is listed. Press {screen.key('type_pattern')} to flag one.")
    return cliche


def _texts(report: Report) -> list[str]:
    fields = text_fields(report.fields)
    return [text for r in report.results for field in fields if (text := text_of(r, field))]


def _preview(report: Report, typed: str) -> Text:
    """How many answers the pattern matches, with a few of them."""
    if not typed.strip():
        return Text("Type the words that repeat.", MUTED)
    try:
        pattern = Pattern.parse(typed)
    except PoncifError as error:
        return plain(str(error), WARN)
    counted = count_pattern(pattern, report.results, text_fields(report.fields))
    lines = [Text(f"{len(counted.members):,} of {counted.total:,} answers match", "bold")]
    for result in counted.members[:_EXAMPLES]:
        text = text_of(result, counted.field) or ""
        start = max(0, next(iter(pattern.spans(text)), (0, 0))[0] - _BEFORE_A_MATCH)
        lines.append(highlighted(line("…" * bool(start) + text[start:], width=66), [typed]))
    return Text("\n").join(lines)
