"""The terminal app."""

import asyncio
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from poncif.project.project import Overrides
from poncif.ui.commands import MAIN_COMMANDS, keys_of
from poncif.ui.config import Config
from poncif.ui.launch import Launch
from poncif.ui.main_screen import MainScreen
from poncif.ui.themes import DARK, LIGHT, terminal_colours

_THREAD_SWITCH_SECONDS = 0.001


class PoncifApp(App[None]):
    CSS_PATH = "poncif.tcss"
    TITLE = "poncif"

    def __init__(self, launch: Launch, config: Config | None = None) -> None:
        super().__init__()
        config = config or Config()
        self._launch = replace(launch, keys=config.keys)
        self.main = MainScreen(self._launch)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.ansi_theme_dark, self.ansi_theme_light = (
            terminal_colours(DARK),
            terminal_colours(LIGHT),
        )
        self.theme = config.theme
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.set_keymap(self._launch.keys)
        self.push_screen(self.main)
        for name in ("SIGHUP", "SIGTERM"):
            # Windows has neither, and only the main thread may handle signals.
            with suppress(AttributeError, NotImplementedError, RuntimeError, ValueError):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), self.exit)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseScrollDown | events.MouseScrollUp):
            self.main.lull.interrupt()
        await super().on_event(event)

    async def on_unmount(self) -> None:
        await self.main.shut_down()

    async def open_prompt(self, path: Path) -> None:
        """Flags about the last prompt's cases do not carry over; those about the model do."""
        given = self._launch.overrides
        overrides = Overrides(model=given.model, base_url=given.base_url, budget=given.budget)
        await self.main.shut_down()
        self.main = MainScreen(
            replace(self._launch, prompt=path, overrides=overrides, fresh=False, others=())
        )
        await self.switch_screen(self.main)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for name, command in MAIN_COMMANDS.items():
                keys = ", ".join(keys_of(name, self._launch.keys)).replace("[", "\\[")
                yield SystemCommand(command.help, keys, partial(self.main.do, name))
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)


def run_app(launch: Launch, config: Config) -> int:
    # Analysis runs in threads: a short switch interval hands keys back to the screen at once.
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    app = PoncifApp(launch, config)
    app.run()
    return app.return_code or 0
