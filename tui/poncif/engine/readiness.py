"""Whether a project's models are ready to answer, found without calling them."""

import asyncio
from urllib.parse import urlsplit

from poncif.analysis.classification.health import Finding
from poncif.backends.catalog import (
    available_models,
    is_loopback,
    open_backend,
    server_url,
    split_model,
)
from poncif.backends.protocol import Connection
from poncif.engine.health import failure
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.project import Permission

_CONNECT_SECONDS = 5
_READY = {
    "claude": "The Claude CLI starts and is logged in.",
    "cmd": "Its program is there; it was not run.",
}
_NOT_TRIED = "No call was made, so a wrong key or model name would show only in a run."


async def examine_backends(workspace: Workspace) -> list[Finding]:
    project = workspace.project
    findings = [_permission(permission) for permission in project.pending]
    if project.connection is None:
        try:
            workspace.live_sheet()
        except PoncifError as no_model:
            return [*findings, failure("backend", no_model)]
    judges = (judge.connection for judge in project.judges)
    for connection in filter(None, dict.fromkeys([project.connection, *judges])):
        try:
            findings.append(await _readiness(connection))
        except PoncifError as error:
            error.message = f"{connection.model}: {error.message}"
            findings.append(failure("backend", error))
    return findings


def _permission(permission: Permission) -> Finding:
    message = f"This file asks to {permission.description}."
    hint = "If you trust it, pass --allow, or say yes when a run asks."
    if permission.kind == "base_url":
        return Finding("backend", "warning", "permission", f"{message} No key is sent.", hint)
    return Finding("backend", "error", "permission", message, hint)


async def _readiness(connection: Connection) -> Finding:
    model = connection.model
    if model == "local" and model in available_models():
        return _local_model()
    backend = open_backend(connection)
    try:
        payer = await backend.start(lambda message, fraction=None: None)
    finally:
        await backend.close()
    if is_loopback(url := server_url(connection)):
        await _knock(url)
    words = _READY.get(split_model(model)[0], _NOT_TRIED)
    if payer:
        words += f" Calls are paid by {payer}."
    return Finding("backend", "ok", "ready", f"{model} is set up. {words}")


def _local_model() -> Finding:
    """Starting it would download and load it, which is a run's business."""
    from poncif.backends.local.model import NAME, model_folder

    if model_folder().is_dir():
        return Finding("backend", "ok", "ready", f"local is set up: {NAME} is installed.")
    message = f"local: the first run downloads {NAME} (712 MB), once."
    return Finding("backend", "note", "not_downloaded", message)


async def _knock(url: str) -> None:
    """A server on this machine is often simply not started. No request is sent."""
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            _, writer = await asyncio.open_connection(parts.hostname, port)
    except OSError:
        hint = "Start the server, or correct base_url."
        raise PoncifError(f"Nothing listens at {parts.hostname}:{port}.", hint=hint) from None
    writer.close()
