"""`claude:NAME`: the Claude Code CLI as a pool of warm subprocesses."""

from poncif.backends.claude.backend import ClaudeBackend

__all__ = ["ClaudeBackend"]
