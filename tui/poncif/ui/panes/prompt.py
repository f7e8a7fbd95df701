"""The prompt pane: the file's text to edit, or a past version's to read."""

from contextlib import suppress
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.timer import Timer

from poncif.errors import PoncifError
from poncif.project.files import read_text, write_text
from poncif.ui.backup import Backup
from poncif.ui.panes.editor import Editor

_SECONDS_TO_BACKUP = 0.3


class PromptPane(Vertical):
    def __init__(self, path: Path) -> None:
        super().__init__(id="prompt")
        self.path = path
        self.editor = Editor("editor")
        self.viewer = Editor("viewer", read_only=True)
        self.viewer.display = False
        self.on_disk = ""
        self._backup = Backup(path)
        self._backup_timer: Timer | None = None
        self._has_left = False
        self._past_name = ""

    def compose(self) -> ComposeResult:
        yield self.editor
        yield self.viewer

    def on_mount(self) -> None:
        # The loader reports a file that cannot be read.
        with suppress(PoncifError):
            self.editor.text = self.editor.saved = self.on_disk = read_text(self.path)
        if left := self._backup.restore():
            text, based_on = left
            if text != self.on_disk:
                self.editor.rewrite(text)
                self.editor.saved = based_on
        if self.editor.unsaved:
            self.notify("Your unsaved text is back. Save it with ctrl+s, or drop it with ctrl+r.")
        self.editor.start_at_body()
        self._retitle()

    @property
    def shown(self) -> Editor:
        return self.viewer if self.viewer.display else self.editor

    @property
    def in_conflict(self) -> bool:
        """The file changed on disk while the pane held unsaved text."""
        return self.on_disk != self.editor.saved

    def follow_disk(self, *, discard: bool = False) -> None:
        """Take the file's text, unless that would overwrite unsaved text."""
        with suppress(PoncifError):
            self.on_disk = read_text(self.path)
        editor = self.editor
        if discard or not editor.unsaved or editor.text == self.on_disk:
            editor.saved = self.on_disk
            editor.rewrite(self.on_disk)
        self._retitle()

    def save(self) -> None:
        self.follow_disk()
        text = self.editor.text
        if self.in_conflict:
            # What is overwritten stays one undo away.
            self.editor.rewrite(self.on_disk)
            self.editor.rewrite(text)
        if text != self.on_disk or not self.path.exists():
            write_text(self.path, text)
        self.editor.saved = self.on_disk = text
        self.back_up()
        self._retitle()

    def show_past(self, name: str, source: str) -> None:
        """Show a past version's text; with no name, go back to the editor."""
        if self.editor.has_focus:
            name = ""  # what is being typed must not turn into commands
        if name and self.viewer.text != source:
            self.viewer.text = source
            self.viewer.start_at_body()
        if name != self._past_name:
            had_focus, self._past_name = self.shown.has_focus, name
            self.viewer.display, self.editor.display = bool(name), not name
            if had_focus:
                self.shown.focus()
            self._retitle()

    def back_up(self) -> None:
        """Keep unsaved text where a crash cannot take it."""
        if self._has_left:
            return
        try:
            if self.editor.unsaved:
                self._backup.keep(self.editor.text, self.editor.saved)
            else:
                self._backup.drop()
        except OSError as error:
            self.notify(f"Unsaved text has no backup: {error.strerror}.", severity="warning")

    def leave(self) -> None:
        """Back up, and let the next app have the text."""
        self.back_up()
        self._has_left = True
        self._backup.close()

    def on_text_area_changed(self, event: Editor.Changed) -> None:
        if event.text_area is self.editor:
            self._retitle()
            self._backup_timer = self._backup_timer or self.set_timer(
                _SECONDS_TO_BACKUP, self._back_up_now
            )

    def _back_up_now(self) -> None:
        self._backup_timer = None
        self.back_up()

    def _retitle(self) -> None:
        if self._past_name:
            self.border_title = Text(f"Prompt · {self._past_name}, read-only")
        else:
            self.border_title = Text.assemble(
                "Prompt", (" ● unsaved" * self.editor.unsaved, "bold")
            )
