"""`poncif render`"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from poncif import limits
from poncif.cli.console import print_json, show
from poncif.cli.options import json_option, prompt_argument, rendering_options
from poncif.errors import PoncifError, suggest

if TYPE_CHECKING:
    from poncif.project.project import Overrides, Project
    from poncif.records import Case, Request


@click.command("render")
@prompt_argument()
@click.argument("version", required=False, metavar="[vN]")
@click.option("--case", "case_id", metavar="ID", help="The values of this case.")
@click.option("--set", "pairs", multiple=True, metavar="NAME=VALUE", help="One value, as text.")
@click.option(
    "--values",
    "values_file",
    type=click.File("rb"),
    metavar="FILE",
    help="The values as one JSON object; - is standard input.",
)
@rendering_options
@json_option
def command(
    prompt: Path,
    version: str | None,
    case_id: str | None,
    pairs: tuple[str, ...],
    values_file: BinaryIO | None,
    overrides: "Overrides",
    as_json: bool,
) -> None:
    """Print the request that is sent for a case or for given values, with no model call.

    It is for the prompt's text as it is now, or for a stored version or tag. With --json, it is
    the body for the model's own API, less streaming options.
    """
    from poncif.rendering import body_of

    if (case_id is None) == (not pairs and values_file is None):
        raise click.UsageError("Pass either --case ID, or values with --set NAME=VALUE.")
    if version and (overrides.model or overrides.base_url):
        raise click.UsageError("A stored version has its own model: leave out --model.")
    with ExitStack() as cleanup:
        if case_id is None:
            request = _for_values(prompt, version, _values(values_file, pairs), overrides, cleanup)
        else:
            request = _for_case(prompt, version, case_id, overrides, cleanup)
        if as_json:
            print_json(body_of(request))
            return
        from rich.console import Group

        from poncif.display.requests import request_lines

        show(Group(*request_lines(request)))


def _values(file: BinaryIO | None, pairs: tuple[str, ...]) -> dict[str, Any]:
    import json

    try:
        values = json.loads(file.read(limits.CASES_BYTES)) if file else {}
    except (ValueError, RecursionError) as error:
        raise PoncifError(f"--values is not JSON: {error}.") from None
    if not isinstance(values, dict):
        raise PoncifError("--values is not one object.", hint='Write it as {"text": "…"}.')
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise click.UsageError("Write --set as NAME=VALUE.")
        values[name.strip()] = value
    return values


def _for_values(
    path: Path, name: str | None, values: dict[str, Any], overrides: "Overrides", cleanup: ExitStack
) -> "Request":
    from poncif.project.front_matter import parse_prompt
    from poncif.project.locations import runs_folder
    from poncif.rendering import Renderer

    if name is None:
        return Renderer.of_file(path, overrides).request(values, cleanup)
    from poncif.engine.workspace import named_version
    from poncif.store.store import Store

    with closing(Store(runs_folder(path), path, browsing=True)) as store:
        version = named_version(store, name, path)
    renderer = Renderer(path, parse_prompt(version.source), version.recipe.generation)
    return renderer.request(values, cleanup)


def _for_case(
    path: Path, name: str | None, case_id: str, overrides: "Overrides", cleanup: ExitStack
) -> "Request":
    from poncif.cli.session import reading
    from poncif.project.images import ImageStore
    from poncif.project.loader import load_project
    from poncif.rendering import NO_MODEL, request_for, temporary_images

    if name is None:
        project = load_project(path, overrides)
        recipe = project.recipe
    else:
        with reading(path, overrides, browsing=True) as workspace:
            project, version = workspace.project, workspace.version(name)
            recipe = version.recipe
            if version.is_from_first_release and not project.pending:
                sheet = workspace.sheet(version, [_case(project, case_id)])
                if sheet.rows and sheet.is_outdated:
                    return sheet.request(sheet.rows[0])
    if recipe is None:
        raise PoncifError(NO_MODEL, hint="Pass --model, or add 'model:'.", path=path)
    if any(permission.kind == "files" for permission in project.pending):
        project.require_consent()
    # An image at an address may have changed since the run downloaded it.
    kept = project.runs / "images"
    images = ImageStore(kept) if kept.is_dir() else temporary_images(cleanup)
    return request_for(recipe, _case(project, case_id), images)


def _case(project: "Project", case_id: str) -> "Case":
    by_id = {case.id: case for case in project.cases}
    if case_id not in by_id:
        hint = suggest(case_id, list(by_id)[:1000])
        raise PoncifError(f"There is no case '{case_id}'.", hint=hint, path=project.cases_path)
    return by_id[case_id]
