"""The `textconv` command."""

from pathlib import Path

import click

from .paths import INPUT


@click.command()
@click.argument("file", type=INPUT)
def textconv(file: Path) -> None:
    """Print a model, a texture or an .attr file as text for `git diff` and `git log -p`.

    A new save of the same content gives the same text. A damaged file is described, and the status is still 0.
    """
    from ..runner.commands.textconv import text_form

    click.echo(text_form(file).encode(), nl=False)  # the same bytes on every system, as Git may keep them
