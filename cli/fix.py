"""The `fix` command."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from .common import (
    exclude_options,
    fail_on_option,
    format_option,
    plain_errors,
    project_of,
    rule_options,
    say,
    settings_options,
    take_run_options,
    with_progress,
    work_options,
)
from .help import WithSections
from .paths import ANY_PATH, SCENES, WithWildcards

_LOCATIONS_IN_TEXT = 3


@click.command(cls=WithSections)
@click.argument("paths", nargs=-1, type=SCENES, cls=WithWildcards)
@click.option("--dry-run", is_flag=True, help="Show each change, and make none.")
@click.option("--unsafe", is_flag=True, help="Also make the fixes that remove data or make a choice.")
@click.option("--no-backup", is_flag=True, help="Do not keep the originals in .scenelint_backup.")
@format_option("text", "json")
@fail_on_option
@rule_options("Fix")
@exclude_options
@click.option("--baseline", type=ANY_PATH, metavar="FILE", help="Leave the findings that are in this file alone.")
@click.option("--no-baseline", is_flag=True, help="Fix known findings too, whatever the settings say.")
@settings_options
@work_options
def fix(paths: tuple[Path, ...], dry_run: bool, unsafe: bool, no_backup: bool, format: str, **given: Any) -> None:
    """Repair files in place, and the files that they refer to.

    With no PATHS, repairs the current folder. Only the bytes at fault change, and the originals are kept. The exit
    status is that of `check` on what is left.
    """
    from ..reports.console import fixes
    from ..reports.formats.json import write_json
    from ..runner.commands.check import Run
    from ..runner.commands.fix import FixRun

    if given["baseline"] and given["no_baseline"]:
        raise click.UsageError("--baseline cannot be used with --no-baseline")
    options = take_run_options(given) | {"force_exclude": given.pop("force_exclude")}
    options["cached"] &= not dry_run  # which writes nothing at all
    with plain_errors():
        run = Run(project_of(paths or [Path()], given), track=with_progress, **options)
        track = partial(with_progress, verb="Fixing")
        report = FixRun(run, unsafe=unsafe, dry_run=dry_run, backup=not no_backup, track=track).fix()
    for warning in run.project.warnings:
        say(f"warning: {warning}")
    if format == "json":
        write_json(report.model_dump(exclude_none=True), sys.stdout)
    else:
        fixes.write(report.with_locations(_LOCATIONS_IN_TEXT), sys.stdout)
    raise click.exceptions.Exit(report.exit_status)
