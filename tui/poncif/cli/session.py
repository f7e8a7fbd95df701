"""Opens a workspace for a command, and closes it whatever happens."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import click

from poncif.cli.console import warn
from poncif.engine.sheet import has_program_of, has_text_of
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.project import Overrides, Project
from poncif.project.trust import allow
from poncif.store.versions import Version
from poncif.text import printable

T = TypeVar("T")


@contextmanager
def reading(prompt: Path, overrides: Overrides, *, browsing: bool = False) -> Iterator[Workspace]:
    """For commands that call no model. See `Workspace` for `browsing`."""
    workspace = Workspace(prompt, overrides, browsing=browsing)
    try:
        if any(permission.kind == "python" for permission in workspace.project.pending):
            warn("Python checks are left out. If you trust this file, pass --allow.")
        yield workspace
    finally:
        workspace.store.close()


def shown_version(workspace: Workspace, name: str | None) -> Version:
    """The version named, or else the last one run, which must not pass for an unrun edit."""
    version = workspace.version(name)
    if name is None and not has_text_of(version, workspace.project):
        warn(f"The text now in {workspace.path} has not been run; this is {version.name}.")
    elif name is None and not has_program_of(version, workspace.project):
        warn(f"The program as it is now has not been run; this is {version.name}.")
    return version


def calling(prompt: Path, overrides: Overrides, work: Callable[[Workspace], Awaitable[T]]) -> T:
    """Await `work`. Ctrl+C, a closed terminal or SIGTERM cancels it and closes the backends."""
    workspace = Workspace(prompt, overrides)

    async def closing() -> T:
        try:
            return await work(workspace)
        finally:
            await workspace.close()

    try:
        if consent_is_given(workspace.project):
            workspace.project = workspace.load()
        return supervise(closing)
    finally:
        workspace.store.close()


def supervise(work: Callable[[], Awaitable[T]]) -> T:
    """Await `work`, which a signal cancels."""

    async def supervised() -> T:
        _cancel_on_signals()
        return await work()

    try:
        return asyncio.run(supervised())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def consent_is_given(project: Project, ref: str = "") -> bool:
    """Ask for what the file, or its text at the git `ref`, may not do yet. If so, load it anew."""
    path, pending = project.path, project.pending
    if not pending:
        return False
    asks = f"asks to {'; and to '.join(permission.description for permission in pending)}"
    asks = f"at {ref} {asks}" if ref else asks
    if is_interactive() and click.confirm(printable(f"{path} {asks}. Allow?"), err=True):
        allow(path, pending)
        return True
    if not all(permission.kind == "base_url" for permission in pending):
        raise PoncifError(f"This file {asks}.", hint="If you trust it, pass --allow.", path=path)
    warn(f"{path} {asks}. No key is sent; if you trust it, pass --allow.")
    return False


def _cancel_on_signals() -> None:
    task = asyncio.current_task()
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and only the main thread may handle signals.
        with suppress(AttributeError, NotImplementedError, RuntimeError, ValueError):
            if task and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), task.cancel)
