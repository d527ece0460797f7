"""The `diff` command."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.diff import FORMS
from .common import format_option, plain_errors, rule_options, say, settings_options, with_progress
from .paths import OUTPUT, SCENES, WithWildcards

if TYPE_CHECKING:
    from ..schema.diff import FailOn


@click.command()
@click.argument("old", type=SCENES, cls=WithWildcards)
@click.argument("new", type=SCENES, cls=WithWildcards)
@format_option(*FORMS)
@click.option("-o", "--output", type=OUTPUT, help="Write to this file, not to standard output.")
@click.option(
    "--fail-on",
    type=click.Choice(["change", "breaking", "never"], case_sensitive=False),
    default="change",
    show_default=True,
    help="Which changes give status 1.",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    default=0.0,
    metavar="LENGTH",
    help="Take what has moved no further than this, in the file's units, as unmoved.  [default: 0]",
)
@rule_options("For the findings, run")
@settings_options
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes.  [default: all cores]"
)
def diff(
    old: Path,
    new: Path,
    format: str,
    output: Path | None,
    fail_on: "FailOn",
    tolerance: float,
    jobs: int | None,
    **flags: Any,
) -> None:
    """Show what changed between two versions of a model.

    OLD and NEW are files, folders or archives. Exits with 0 if nothing changed, 1 if something did, and 2 if a file
    could not be compared.
    """
    from ..runner.commands.diff import DiffRun
    from ..runner.diff.output import write_diff
    from ..runner.project.project import Flags

    track = partial(with_progress, verb="Comparing")
    run = DiffRun(old, new, flags=Flags(**flags), tolerance=tolerance, jobs=jobs, track=track)
    with plain_errors():
        result = run.compare()
        for warning in run.warnings:
            say(f"warning: {warning}")
        write_diff(result, format, output, run.files_read)
    raise click.exceptions.Exit(result.exit_status(fail_on))
