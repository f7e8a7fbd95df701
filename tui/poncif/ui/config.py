"""The user's theme and keys, from `config.toml`."""

import tomllib
from dataclasses import dataclass, field

from textual.theme import BUILTIN_THEMES

from poncif.errors import PoncifError, suggest
from poncif.project.trust import config_folder
from poncif.ui.commands import COMMANDS
from poncif.ui.themes import DARK, LIGHT

_THEMES = {"dark": DARK.name, "light": LIGHT.name} | {name: name for name in BUILTIN_THEMES}


@dataclass(frozen=True, slots=True)
class Config:
    theme: str = DARK.name
    keys: dict[str, str] = field(default_factory=dict)


def read_config() -> Config:
    path = config_folder() / "config.toml"
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return Config()
    except (OSError, ValueError) as error:
        raise PoncifError(f"This file cannot be read: {error}.", path=path) from error

    def check(kind: str, name: object, known: list[str]) -> None:
        if name not in known:
            raise PoncifError(
                f"Unknown {kind} '{name}'.", hint=suggest(str(name), known), path=path
            )

    for name in settings:
        check("setting", name, ["theme", "keys"])
    theme, keys = settings.get("theme", "dark"), settings.get("keys", {})
    check("theme", theme, list(_THEMES))
    if not isinstance(keys, dict) or not all(isinstance(key, str) and key for key in keys.values()):
        hint = 'Write it as a [keys] table with lines such as ban = "ctrl+b".'
        raise PoncifError("'keys' is not a table of keys.", hint=hint, path=path)
    for command in keys:
        check("command", command, list(COMMANDS))
    return Config(_THEMES[theme], keys)
