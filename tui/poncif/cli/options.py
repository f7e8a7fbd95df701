"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from poncif import limits

Command = Callable[..., Any]


def _find_prompt(ctx: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    """`roast` stands for `prompts/roast.md`."""
    if path is None or path.is_file():
        return path
    short_forms = (Path(f"{path}.md"), Path("prompts", f"{path}.md"))
    return next((found for found in short_forms if found.is_file()), path)


def prompt_argument(*, required: bool = True) -> Callable[[Command], Command]:
    kind = click.Path(path_type=Path)
    return click.argument("prompt", type=kind, required=required, callback=_find_prompt)


def _find_prompts(ctx: click.Context, _: click.Parameter, paths: tuple[Path, ...]) -> list[Path]:
    return [_find_prompt(ctx, _, path) or path for path in paths]


prompts_argument = click.argument(
    "prompts",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path),
    callback=_find_prompts,
    metavar="PROMPT...",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
limit_option = click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N cases."
)
fresh_option = click.option(
    "--fresh", is_flag=True, help="Draw new samples; the stored ones are kept."
)

_OVERRIDES = {
    "cases": click.option(
        "--cases", type=click.Path(path_type=Path), help="Another cases file or folder of images."
    ),
    "allow": click.option(
        "--allow",
        is_flag=True,
        help="Let the file run its cmd: models and Python checks, and send your key, and cases or"
        " images from outside the project, to its base_url.",
    ),
    "model": click.option(
        "--model",
        metavar="MODEL",
        help="local, claude:NAME, openai:NAME, anthropic:NAME or cmd:COMMAND.",
    ),
    "base_url": click.option("--base-url", metavar="URL", help="The server's address."),
    "concurrency": click.option(
        "--concurrency",
        type=click.IntRange(1, limits.CONCURRENCY),
        metavar="N",
        help="Calls at a time.",
    ),
    "repeats": click.option(
        "--repeats",
        type=click.IntRange(1, limits.REPEATS),
        metavar="N",
        help="Samples for each case.",
    ),
    "budget": click.option(
        "--budget", metavar="AMOUNT", help="Stop at this many dollars (2) or calls ('500 calls')."
    ),
}


_SEVERAL = {
    "model": click.option(
        "--model",
        metavar="MODEL",
        multiple=True,
        help="local, claude:NAME, openai:NAME, anthropic:NAME or cmd:COMMAND. Repeat it to set"
        " models side by side.",
    ),
    "base_url": click.option(
        "--base-url",
        metavar="URL",
        multiple=True,
        help="The server's address: one for all models, or one for each in turn.",
    ),
}


def _overrides(*names: str, several: bool = False) -> Callable[[Command], Command]:
    """Add these options, and hand them to the command as one `overrides` argument.

    With `several`, that is a list, with an entry for each model.
    """
    options = _OVERRIDES | _SEVERAL if several else _OVERRIDES

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            from poncif.project.project import Overrides

            given = {name: arguments.pop(name) for name in names}
            if given.get("budget") is not None:
                from poncif.project.notation import parse_budget

                given["budget"] = parse_budget(given["budget"])
            if several:
                pairs = _models_and_servers(given.pop("model"), given.pop("base_url"))
                each = [Overrides(model=model, base_url=url, **given) for model, url in pairs]
                return command(overrides=each, **arguments)
            return command(overrides=Overrides(**given), **arguments)

        decorated: Command = gather
        for name in reversed(names):
            decorated = options[name](decorated)
        return decorated

    return decorate


def _models_and_servers(
    models: tuple[str, ...], urls: tuple[str, ...]
) -> list[tuple[str | None, str | None]]:
    if len(models) < 2:
        return [(next(iter(models), None), url or None) for url in dict.fromkeys(urls or [""])]
    from poncif.backends.catalog import kind_of

    served = [at for at, model in enumerate(models) if "base_url" in kind_of(model).honours]
    if len(urls) == 1 and served:
        urls *= len(served)
    if urls and len(urls) != len(served):
        raise click.UsageError(
            f"{len(served)} of the models can take a --base-url, and {len(urls)} are given. Give"
            " one for all, or one for each in turn; '' is a model's usual server."
        )
    places = dict(zip(served, urls, strict=False))
    return list(dict.fromkeys((model, places.get(at) or None) for at, model in enumerate(models)))


reading_options = _overrides("cases", "allow")
"""For commands that read stored answers."""
settling_options = _overrides("cases", "model", "base_url", "concurrency", "budget", "allow")
rendering_options = _overrides("cases", "model", "base_url", "allow")
_CALLING = ("cases", "model", "base_url", "concurrency", "repeats", "budget", "allow")
calling_options = _overrides(*_CALLING)
"""For commands that call a model."""
grid_options = _overrides(*_CALLING, several=True)
"""For those that can call several."""
