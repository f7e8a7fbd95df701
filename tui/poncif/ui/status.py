"""What the header and the banner under it say."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text

from poncif.display.progress import progress_bar, run_progress
from poncif.display.style import ACCENT, BAD, GOOD, MUTED, WARN, line, plain
from poncif.engine.events import Notice, Preparing
from poncif.errors import PoncifError
from poncif.text import plural
from poncif.ui.live import Live
from poncif.units import dollars

_WIDE = 110


def current_label(live: Live) -> tuple[str, str]:
    """The current version's name and state. A draft shows the number that it will get."""
    if (sheet := live.current) is None:
        return "", ""
    running = live.run is not None and live.run.sheet is sheet
    if sheet.version.number:
        return sheet.version.name, "running" if running else ""
    number = live.workspace.store.versions.next_number() if live.workspace else 1
    return f"v{number}", "running" if running else "draft"


def header(live: Live, width: int) -> tuple[list[tuple[Text, str]], list[tuple[Text, str]]]:
    sheet = live.sheet
    left = [(Text(" poncif ", f"bold {ACCENT}"), "help")]
    left.append((Text.assemble(" ", line(live.path.name, "bold", 24), " "), "switch_prompt"))
    if sheet:
        name = live.past.version.name if live.past else current_label(live)[0]
        # The model behind an alias is named where there is room for it.
        room, whole = max(14, width // 4), sheet.version.model
        model = line(
            whole if len(whole) <= room else sheet.version.recipe.generation.model, width=room
        )
        left.append((Text(f" {name} ", "bold reverse" if live.past else "bold"), "show_history"))
        left.append((Text.assemble(" ", model, " "), "choose_model"))
        if payer := live.payers.get(sheet.version.recipe.generation.model):
            left.append((_payer(payer, width), ""))
    left.append((Text.assemble("  ", _progress(live, 20 if width >= _WIDE else 8)), ""))
    watching = Text(" watching ", MUTED) if live.files.is_on else Text(" paused ", f"bold {WARN}")
    return left, [(watching, "toggle_watching")] if width >= _WIDE or not live.run else []


def _payer(payer: str, width: int) -> Text:
    """A subscription is muted; whatever bills by the call stands out."""
    words = payer.removeprefix("your ").partition(" (")[0]
    if not words.endswith("subscription"):
        return line(f"on {words}", WARN)
    return line(f"on {words if width >= _WIDE else 'subscription'}", MUTED)


def _progress(live: Live, bar_width: int) -> Text:
    activity = live.activity
    if isinstance(activity, Preparing):
        bar = "" if activity.fraction is None else progress_bar(activity.fraction, bar_width) + " "
        return Text.assemble(bar, line(activity.message))
    if live.run:
        notice = line(activity.message, WARN) if isinstance(activity, Notice) else ""
        return Text.assemble(run_progress(live.run, bar_width), "  ", notice or line(live.job))
    if live.job:
        return line(f"{live.job}…", ACCENT)
    if not (live.view and live.view.sheet is live.sheet):
        return Text()
    report = live.view.report
    total = len(live.view.sheet.rows)
    text = Text(f"{total - report.missing:,}/{total:,}")
    if cost := report.value("cost"):
        text.append(f"  {dollars(cost)}")
    if report.targets and not report.missing:
        met = sum(status.met for status in report.targets)
        words = f"  {met} of {plural(len(report.targets), 'target')} met"
        text.append(words, GOOD if report.targets_met else WARN)
    return text


def _briefly(problem: PoncifError) -> PoncifError:
    """With the file's name alone, since a long path would push the message out of sight."""
    name = Path(problem.path.name) if problem.path else None
    return PoncifError(problem.message, hint=problem.hint, path=name, line=problem.line)


def banner(live: Live, key: Callable[[str], str], *, conflict: bool) -> Text:
    """The one thing that the user must know or do now, if there is one."""
    if problem := live.file_problem:
        kept = " The last results stay on show." if live.view else ""
        return Text.assemble(plain(f"✗ {_briefly(problem)}", BAD), (kept, MUTED))
    if live.run_problem and live.meter.unagreed:
        choice = f"{key('run')} asks whether to go on as paid extra usage."
        return Text(f"⚠ Stopped: your Claude subscription is past its limit. {choice}", WARN)
    if live.run_problem:
        retry = f" ({key('run')} runs again)"
        return Text.assemble(plain(f"✗ {live.run_problem}", BAD), (retry, MUTED))
    if conflict:
        choices = f"{key('save')} keeps your text; {key('load_from_disk')} loads the file's."
        return Text(f"⚠ The file changed on disk, and the pane has unsaved text. {choices}", WARN)
    if live.workspace and not live.workspace.project.recipe:
        return Text(f"No model is chosen. Press {key('choose_model')} to choose one.", WARN)
    if live.waiting and live.current and not live.past:
        if stray := live.go_ahead.stray_setting(live.current):
            return plain(f"⚠ {stray.sentence} Press {key('run')} to run it as it is.", WARN)
        model = live.current.version.recipe.generation.model
        return plain(f"▶ Press {key('run')} to run on {model}: {live.waiting}.", WARN)
    if live.others.chosen and live.others.waiting and not (live.past or live.is_running):
        keys = f"{key('models')}, then r,"
        return plain(f"▶ Press {keys} to run the other models: {live.others.waiting}.", WARN)
    view = live.view if live.view and live.view.sheet is live.current else None
    if view and not (live.past or live.is_running) and (failed := view.report.count("error")):
        cause = next(r.cause for r in view.report.results if r.status == "error")
        words = f"! {plural(failed, 'call')} failed; {key('run')} makes them again. {cause}"
        return plain(words, BAD)
    warning = live.meter.warning or live.notice
    return plain(f"⚠ {warning}", WARN) if warning else Text()
