"""The command line. Command files import nothing heavy until they run, to keep `--help` quick."""

import atexit
import errno
import gc
import importlib
import io
import keyword
import sys
from typing import TYPE_CHECKING, Any

import click

import poncif
from poncif.cli.console import BAD_INPUT, INTERRUPTED, say_error
from poncif.errors import PoncifError, nearest

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_COMMANDS = (
    "open",
    "init",
    "new",
    "run",
    "show",
    "history",
    "compare",
    "cliches",
    "flag",
    "rate",
    "problems",
    "check",
    "improve",
    "cases",
    "export",
    "import",
    "render",
    "prune",
    "schema",
    "completion",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = f"{cmd_name}_" if keyword.iskeyword(cmd_name) else cmd_name
        command: click.Command = importlib.import_module(f"poncif.cli.{module}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = (*_COMMANDS, "--help", "-h", "--version")
        if args and args[0] in own:
            return super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            _refuse_misspelt_command(ctx, args)
        elif not args:  # the shell is completing the first word
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, ["open", *args])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        offers = super().shell_complete(ctx, incomplete)
        return offers or [CompletionItem(incomplete, type="file")]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PoncifError as error:
            say_error(error)
            sys.exit(BAD_INPUT)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            say_error("The disk is full. What was stored is safe; free some space and try again.")
            sys.stdout = io.StringIO()  # or the exit would try to write what is left
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Stopped. What had arrived is stored; run again to go on.", err=True)
            sys.exit(INTERRUPTED)


def _refuse_misspelt_command(ctx: click.Context, args: list[str]) -> None:
    from pathlib import Path

    word = args[0] if args else ""
    is_prompt = Path(word).exists() or Path("prompts", f"{word}.md").exists()
    if word.isalpha() and not is_prompt and (command := nearest(word, _COMMANDS)):
        ctx.fail(f"No command or prompt is named '{word}'. Did you mean 'poncif {command}'?")


@click.group(
    "poncif",
    cls=_Commands,
    subcommand_metavar="[PROMPT | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(poncif.__version__, prog_name="poncif")
def main() -> None:
    """Tune prompts by measurement.

    `poncif PROMPT` opens the app: edit, save, and watch the results come in.
    New here? Start with `poncif init`.

    Exit status: 0 done and targets met; 1 a target missed; 2 bad input or usage;
    3 some calls still failed.
    """
    # Modules, rows and results hold no cycles; by default the collector walks them over and over.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Windows pipes and old locales have no ✓ or █; a report must still come out.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", encoding=None if sys.stdout.isatty() else "utf-8")
