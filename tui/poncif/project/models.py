"""Which model is called, where, and with which of the file's settings."""

import os
from dataclasses import replace
from typing import Any

from poncif import limits
from poncif.backends.catalog import (
    KINDS,
    endpoint_of,
    is_loopback,
    kind_of,
    split_model,
    web_address,
)
from poncif.backends.protocol import Connection
from poncif.credentials import without_keys
from poncif.errors import PoncifError
from poncif.project.case_texts import CaseTemplate
from poncif.project.front_matter import PromptFile
from poncif.project.notation import parse_range
from poncif.project.project import Overrides
from poncif.project.settings import MODEL_KEYS, STRUCTURE_KEYS, JudgeSettings, NamedJudgeSettings
from poncif.project.structure import Structure
from poncif.project.trust import Consent
from poncif.records import Generation
from poncif.scoring.settings import JUDGE, Judge

_CLAUDE_IMAGE_SIDE = 2_000
_KEY_VARIABLES = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
}


class ModelChoice:
    """The flag's model, or else the file's, or else PONCIF_MODEL's; or none."""

    def __init__(
        self, file: PromptFile, structure: Structure, overrides: Overrides, consent: Consent
    ) -> None:
        self._file = file
        self._structure = structure
        self._overrides = overrides
        self._consent = consent
        self.notices: list[str] = []
        self.remote_servers: list[str] = []
        """Those that the file names, and that neither a flag nor a variable confirms."""
        self.generation: Generation | None = None
        self.connection: Connection | None = None
        fallback = "" if file.settings.model else os.environ.get("PONCIF_MODEL", "").strip()
        if chosen := overrides.model or fallback:
            self._settle(_tidy(chosen), own=False)
        elif file.settings.model:
            with file.at("model"):
                self._settle(self._own_model(file.settings.model), own=True)

    def judges(self) -> tuple[Judge, ...]:
        """That of `judge`, then those of `judges`. One that has no model is left out."""
        settings = self._file.settings
        judges = [self._judge(settings.judge, "judge")] if settings.judge else []
        for name, named in settings.judges.items():
            with self._file.at("judges", name):
                if settings.judge and name == "mean":
                    message = "The metric judge.mean is already that of `judge`."
                    raise PoncifError(message, hint="Give this judge another name.")
            judges.append(self._judge(named, "judges", name))
        return tuple(filter(None, judges))

    def _judge(self, settings: JudgeSettings | NamedJudgeSettings, *at: str) -> Judge | None:
        scale = None
        with self._file.at(*at, "scale"):
            if settings.scale is not None:
                low, high = parse_range(settings.scale)
                if low is None or high is None:
                    hint = "Write it as 1..5."
                    raise PoncifError("The judge's scale needs both ends.", hint=hint)
                scale = (low, high)
        connection = self.connection
        with self._file.at(*at, "model"):
            if settings.model:
                model = self._own_model(settings.model)
                shared = connection if connection and _same_kind(connection.model, model) else None
                concurrency = kind_of(model).concurrency
                connection = replace(
                    shared or Connection(model, None, True, concurrency), model=model
                )
        if connection is None:
            return None
        with self._file.at(*at, "base_url"):
            if settings.base_url and self._honoured(
                "base_url", connection.model, own=bool(settings.model)
            ):
                connection = self._at_own_url(connection, settings.base_url)
        generation = Generation(name_of(connection.model), endpoint_of(connection))
        honours = kind_of(connection.model).honours
        name, rubric = ".".join((JUDGE, *at[1:])), CaseTemplate(settings.rubric.strip())
        return Judge(
            name, rubric, generation, connection, scale, "images" in honours, "documents" in honours
        )

    def _settle(self, model: str, *, own: bool) -> None:
        settings, overrides = self._file.settings, self._overrides
        kept: dict[str, Any] = {}
        written = self._structure.texts
        for key in MODEL_KEYS:
            value = written.get(key) if key in STRUCTURE_KEYS else getattr(settings, key)
            with self._file.at(key):
                # Without its tools, every answer would be graded as a wrong choice of tool.
                needed = own or key == "tools"
                if value not in (None, "") and self._honoured(key, model, own=needed):
                    kept[key] = value
        if settings.image_size != limits.IMAGE_SIDE:
            kept["image_size"] = settings.image_size
        if split_model(model)[0] == "claude" and settings.image_size > _CLAUDE_IMAGE_SIDE:
            message = f"The Claude CLI shrinks images to {_CLAUDE_IMAGE_SIDE:,} pixels a side."
            with self._file.at("image_size"):
                raise PoncifError(message, hint="Lower `image_size`, or use anthropic:NAME.")
        concurrency = overrides.concurrency or settings.concurrency or kind_of(model).concurrency
        connection = Connection(model, concurrency=concurrency)
        url = kept.pop("base_url", None)
        if overrides.base_url:
            self._honoured("base_url", model, own=True)
            web_address(overrides.base_url)
            connection = replace(connection, base_url=overrides.base_url.strip())
        elif url and settings.model and not _same_kind(settings.model, model):
            self.notices.append(f"'base_url' is for {settings.model}, so it is not used.")
        elif url:
            with self._file.at("base_url"):
                connection = self._at_own_url(connection, url)
        self.connection = connection
        self.generation = Generation(name_of(model), endpoint_of(connection), **kept)

    def _honoured(self, key: str, model: str, *, own: bool) -> bool:
        if key in kind_of(model).honours:
            return True
        if own:
            able = ", ".join(kind.usage for kind in KINDS.values() if key in kind.honours)
            hint = f"Remove it, or use one of: {able}."
            raise PoncifError(f"{model} cannot honour '{key}'.", hint=hint)
        self.notices.append(f"{model} cannot honour '{key}', so it is dropped.")
        return False

    def _own_model(self, typed: str) -> str:
        model = _tidy(typed)
        scheme, command = split_model(model)
        if scheme == "cmd":
            self._consent.ask("command", f"run the command {command!r}", command.encode())
        return model

    def _at_own_url(self, connection: Connection, typed: str) -> Connection:
        url = typed.strip()
        web_address(url)
        scheme = split_model(connection.model)[0]
        keys = [name for name in _KEY_VARIABLES[scheme] if os.environ.get(name)]
        chosen = (self._overrides.base_url, os.environ.get(KINDS[scheme].url_variable))
        connection = replace(connection, base_url=url, send_key=True)
        if url.rstrip("/") in (other.rstrip("/") for other in chosen if other):
            return connection
        if not is_loopback(url):
            self.remote_servers.append(endpoint_of(connection))
        if not keys:
            return connection
        description = f"send your {keys[0]} to {endpoint_of(connection)}"
        allowed = self._consent.ask("base_url", description, f"{scheme} {url}".encode())
        return replace(connection, send_key=allowed)


def name_of(model: str) -> str:
    """As it is stored and shown. Only its connection has a key that is written in a command."""
    return without_keys(model) if split_model(model)[0] == "cmd" else model


def _tidy(model: str) -> str:
    return ":".join(filter(None, split_model(model)))


def _same_kind(one: str, other: str) -> bool:
    return one.partition(":")[0].strip() == other.partition(":")[0].strip()
