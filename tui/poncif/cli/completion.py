"""`poncif completion`"""

import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, flags and files.

    \b
    bash, zsh:  eval "$(poncif completion bash)"   in your shell's start-up file
    fish:       poncif completion fish > ~/.config/fish/completions/poncif.fish
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer, "click knows these three shells"
    click.echo(completer(ctx.find_root().command, {}, "poncif", "_PONCIF_COMPLETE").source())
