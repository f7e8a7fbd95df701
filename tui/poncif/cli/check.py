"""`poncif check`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import BAD_INPUT, DONE, print_json, show
from poncif.cli.options import calling_options, json_option, prompt_argument
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.analysis.classification.health import Health
    from poncif.project.project import Overrides


@click.command("check")
@prompt_argument()
@calling_options
@json_option
def command(prompt: Path, overrides: "Overrides", as_json: bool) -> None:
    """Check the prompt, its cases and its backend, with no model call.

    Exits 2 if a run could not start, and 0 if there are only warnings.
    """
    from poncif.analysis.classification.health import Health
    from poncif.display.health import HealthReport
    from poncif.engine.health import failure

    try:
        health = _examine(prompt, overrides)
    except PoncifError as error:
        if as_json:
            print_json(_document(Health(prompt.stem, 0, (failure("prompt", error),))))
        raise
    if as_json:
        print_json(_document(health))
    else:
        show(HealthReport(health))
    sys.exit(BAD_INPUT if health.count("error") else DONE)


def _examine(prompt: Path, overrides: "Overrides") -> "Health":
    import asyncio
    from dataclasses import replace

    from poncif.analysis.classification.health import Health
    from poncif.cli.session import reading
    from poncif.engine.health import examine
    from poncif.engine.readiness import examine_backends

    with reading(prompt, overrides) as workspace:
        if any(permission.kind == "files" for permission in workspace.project.pending):
            # Its findings would quote those files.
            health = Health(prompt.stem, len(workspace.project.cases), ())
        else:
            health = examine(workspace)
        backends = asyncio.run(examine_backends(workspace))
    return replace(health, findings=(*health.findings, *backends))


def _document(health: "Health") -> dict[str, object]:
    from dataclasses import asdict

    return {
        "prompt": health.prompt,
        "ok": not health.count("error"),
        "cases": health.cases,
        "classes": {size.label: size.cases for size in health.classes},
        "agreement": [asdict(agreement) for agreement in health.agreements],
        "findings": [asdict(finding) for finding in health.findings],
    }
