"""`poncif [PROMPT]`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.options import fresh_option, grid_options, limit_option, prompt_argument
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.project.project import Overrides


@click.command("open")
@prompt_argument(required=False)
@grid_options
@limit_option
@fresh_option
@click.option("--no-run", is_flag=True, help="Only browse what is stored.")
def command(
    prompt: Path | None, overrides: "list[Overrides]", limit: int | None, fresh: bool, no_run: bool
) -> None:
    """Open the app: run what has no answers, then watch. (The default.)"""
    from poncif.project.files import read_text

    prompt = prompt or _latest_prompt()
    on_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if on_a_terminal and not prompt.exists() and prompt.suffix in ("", ".md"):
        from poncif.cli.new import offer_to_write

        prompt, overrides[0] = offer_to_write(prompt, overrides[0])
    read_text(prompt)
    if not on_a_terminal:
        raise PoncifError("The app needs a terminal.", hint=f"Without one: poncif run {prompt}")

    from poncif.ui.app import run_app
    from poncif.ui.config import read_config
    from poncif.ui.launch import Launch

    launch = Launch(
        prompt, overrides[0], run=not no_run, fresh=fresh, limit=limit, others=tuple(overrides[1:])
    )
    sys.exit(run_app(launch, read_config()))


def _latest_prompt() -> Path:
    """The prompt that was saved last: the one being worked on."""
    folder = Path() if Path.cwd().name == "prompts" else Path("prompts")
    prompts = [p for p in sorted(folder.glob("*.md")) if p.is_file() and p.name != "README.md"]
    if not prompts:
        hint = "Run 'poncif init' to write starters, or 'poncif new NAME' to start your own."
        raise PoncifError("There is no prompts/ folder with a prompt here.", hint=hint)
    return max(prompts, key=lambda path: path.stat().st_mtime)
