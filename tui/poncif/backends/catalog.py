"""Which backends exist, what each can honour, and how to open one."""

import contextlib
import importlib
import importlib.util
import ipaddress
import os
import re
import shutil
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from poncif.backends.protocol import Backend, Connection
from poncif.errors import PoncifError, suggest


@dataclass(frozen=True, slots=True)
class Kind:
    usage: str
    implementation: str
    """`module:Class`, imported only when used."""
    honours: frozenset[str]
    """Keys of the prompt file, `images` and `documents` (PDFs). Every backend takes turns of
    text; one that honours `tools` also takes earlier calls and their results."""
    url_variable: str = ""
    concurrency: int = 8
    timeout: float = 120.0


_SAMPLING = frozenset({"temperature", "max_tokens"})
_RICH = frozenset({"effort", "images", "documents", "tools", "schema"})
KINDS = {
    "claude": Kind("claude:NAME", "claude:ClaudeBackend", _RICH),
    "local": Kind(
        "local", "local:LocalBackend", _SAMPLING | {"prefill"}, concurrency=32, timeout=600.0
    ),
    "openai": Kind(
        "openai:NAME",
        "openai:OpenAIBackend",
        _SAMPLING | _RICH | {"base_url", "params"},
        "OPENAI_BASE_URL",
    ),
    "anthropic": Kind(
        "anthropic:NAME",
        "anthropic:AnthropicBackend",
        _SAMPLING | _RICH | {"base_url", "params", "prefill"},
        "ANTHROPIC_BASE_URL",
    ),
    "cmd": Kind("cmd:COMMAND", "command:CommandBackend", _SAMPLING | _RICH | {"params", "prefill"}),
}
CLAUDE_ALIASES = {
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "opus": "claude-opus-5-6",
}
"""As the CLI that poncif is checked with resolves them. A run leaves that to the CLI."""
SOLD_ONLY = re.compile(r"(?:^|[/.:])((?:claude-|gpt-\d|o\d\b|gemini-|grok-).*)", re.IGNORECASE)
"""Models that nobody runs at home: whatever address serves one is a gateway to a paid service."""
_FAMILIES = (
    (re.compile(r"(?:sonnet|opus|haiku)$|claude-"), "claude"),
    (re.compile(r"gpt-|o\d|llama|mistral|qwen|gemma"), "openai"),
)
"""The kind that a bare model name most likely needs."""


def split_model(model: str) -> tuple[str, str]:
    """`claude:sonnet` → (`claude`, `sonnet`)."""
    scheme, _, name = (part.strip() for part in model.partition(":"))
    if scheme not in KINDS:
        usages = ", ".join(kind.usage for kind in KINDS.values())
        whole = next((f"{kind}:{model}" for start, kind in _FAMILIES if start.match(model)), None)
        guess = f"Did you mean '{whole}'?" if whole else suggest(scheme, KINDS)
        hint = f"{guess} " if guess.endswith("?") else ""
        raise PoncifError(f"Unknown model '{model}'.", hint=f"{hint}Write one of: {usages}.")
    if bool(name) == (scheme == "local"):
        raise PoncifError(f"Unknown model '{model}'.", hint=f"Write it as {KINDS[scheme].usage}.")
    return scheme, name


def kind_of(model: str) -> Kind:
    return KINDS[split_model(model)[0]]


def open_backend(connection: Connection) -> Backend:
    module, _, name = kind_of(connection.model).implementation.partition(":")
    backend: Backend = getattr(importlib.import_module(f"poncif.backends.{module}"), name)(
        connection
    )
    return backend


def server_url(connection: Connection) -> str:
    """The address that the user chose, in a flag, the file or the environment; else empty."""
    return connection.base_url or os.environ.get(kind_of(connection.model).url_variable, "")


def web_address(url: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    # The address is not repeated: it may hold a password.
    hint = "Write base_url, its flag or its variable in full, like http://localhost:8080/v1."
    raise PoncifError("The server's address is not an http or https one.", hint=hint)


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_free(connection: Connection) -> bool:
    """Whether the model appears to run on this machine. A budget never relies on this guess."""
    if connection.model == "local":
        return True
    return is_loopback(server_url(connection)) and not SOLD_ONLY.search(connection.model)


def endpoint_of(connection: Connection) -> str:
    """The server's name in the store: its address without credentials or query."""
    url = server_url(connection)
    if not url:
        return ""
    parts = web_address(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def claude_program() -> str | None:
    """The Claude CLI: `PONCIF_CLAUDE_BIN` when it is set, with no fallback; else on PATH."""
    return shutil.which(os.environ.get("PONCIF_CLAUDE_BIN") or "claude")


def available_models() -> dict[str, str]:
    """Models that should work on this machine, each with a few words on it."""
    models = {}
    if importlib.util.find_spec("ctranslate2"):
        models["local"] = "a small model on your CPU; free, downloaded once"
    if claude_program():
        for name in CLAUDE_ALIASES:
            models[f"claude:{name}"] = "through Claude Code; on your subscription, if you have one"
    if os.environ.get("ANTHROPIC_API_KEY"):
        models[f"anthropic:{CLAUDE_ALIASES['haiku']}"] = "with ANTHROPIC_API_KEY"
    if os.environ.get("OPENAI_API_KEY"):
        models["openai:gpt-6-luna"] = "with OPENAI_API_KEY"
    return models
