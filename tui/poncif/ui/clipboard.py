"""Copying, in terminals that obey the clipboard's escape sequence and in those that don't."""

import os
import shutil
import subprocess
from contextlib import suppress
from typing import Any

from textual.app import App

from poncif.text import printable

_PROGRAMS = (("pbcopy",), ("wl-copy",), ("xclip", "-selection", "clipboard"))


def copy_text(app: App[Any], text: str) -> None:
    text = printable(text)
    app.copy_to_clipboard(text)
    # Over SSH, the clipboard that the user pastes from is the terminal's and not this machine's.
    if app.is_headless or "SSH_CONNECTION" in os.environ:
        return
    for command in (command for command in _PROGRAMS if shutil.which(command[0])):
        with suppress(OSError, subprocess.SubprocessError):
            quiet = subprocess.DEVNULL
            subprocess.run(
                command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=1, check=True
            )
            return
