"""How to start the CLI so that it keeps the user's login and nothing else of theirs."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from poncif.backends.catalog import claude_program
from poncif.backends.protocol import CallError

EFFORTS = ("low", "medium", "high", "xhigh", "max")

_FLAGS = (
    *("--print", "--verbose", "--include-partial-messages"),
    *("--input-format", "stream-json", "--output-format", "stream-json"),
    *("--safe-mode", "--setting-sources", "", "--tools", "", "--strict-mcp-config"),
    *("--no-session-persistence", "--permission-mode", "dontAsk"),
    *("--max-turns=1", "--thinking-display=summarized"),
)
_VARIABLES = {
    # One retry lets the CLI refresh a login and report `retry-after`; the engine does the rest.
    "CLAUDE_CODE_MAX_RETRIES": "1",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    # Or it would put a summary in place of a conversation that is too long.
    "DISABLE_COMPACT": "1",
}
# These would change the answers without being part of the prompt's version.
_UNWANTED_VARIABLES = (
    "CLAUDE_CODE_EFFORT_LEVEL",
    "CLAUDE_CODE_EXTRA_BODY",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
    "CLAUDE_CODE_DISABLE_THINKING",
    "MAX_THINKING_TOKENS",
    # Set when poncif is itself started from Claude Code.
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
)
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_LOGIN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")


class Invocation:
    """The command, variables and empty working folder of one model's processes."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.with_keys = True
        """False keeps API keys from the CLI, which then uses its subscription."""
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def folder(self) -> str:
        # A cleaner of temporary files can remove it while poncif is open.
        if self._folder is None or not Path(self._folder.name).is_dir():
            self.close()
            self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        return self._folder.name

    def command(self, effort: str | None) -> list[str]:
        command = [_program(), *_FLAGS, f"--model={self.model}"]
        if effort:
            command.append(f"--effort={effort}")
        settings = _user_settings()
        if not self.with_keys:
            settings.pop("apiKeyHelper", None)
        if login := {name: settings[name] for name in _LOGIN_SETTINGS if name in settings}:
            # In a private file, since a helper may hold a key and anyone can list command lines.
            with tempfile.NamedTemporaryFile("w", dir=self.folder(), delete=False) as file:
                json.dump(login, file)
            command.append(f"--settings={file.name}")
        return command

    def environment(self, effort: str | None) -> dict[str, str]:
        variables = dict(os.environ)
        if isinstance(from_settings := _user_settings().get("env"), dict):
            variables |= {
                name: value if isinstance(value, str) else json.dumps(value)
                for name, value in from_settings.items()
            }
        for name in _UNWANTED_VARIABLES + (() if self.with_keys else _KEY_VARIABLES):
            variables.pop(name, None)
        return variables | _VARIABLES | ({"CLAUDE_CODE_EFFORT_LEVEL": effort} if effort else {})

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
            self._folder = None


def _program() -> str:
    if program := claude_program():
        return str(Path(program).absolute())
    if named := os.environ.get("PONCIF_CLAUDE_BIN"):
        advice = "Correct it, or unset it to use the `claude` on PATH."
        raise CallError(
            "fatal", f"PONCIF_CLAUDE_BIN names '{named}', which is no program. {advice}"
        )
    raise CallError(
        "fatal",
        "The Claude Code CLI is not installed. Run `npm install -g @anthropic-ai/claude-code`, "
        "then `claude` to log in; or set PONCIF_CLAUDE_BIN to its path; or use `--model local`.",
    )


def _user_settings() -> dict[str, Any]:
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    try:
        settings = json.loads((folder / "settings.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}
