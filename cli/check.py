"""The `check` and `merge` commands."""

import re
from pathlib import Path
from typing import Any

import click

from .common import (
    exclude_options,
    plain_errors,
    plugins_option,
    project_of,
    rule_options,
    say,
    settings_options,
    take_run_options,
    with_progress,
    work_options,
)
from .help import WithSections
from .paths import ANY_PATH, INPUT, OUTPUT, SCENES, WithWildcards
from .reporting import report_options, take_outputs


def _shard(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("give K/N, with K from 1 to N, as in 2/4")
    return int(match[1]), int(match[2])


@click.command(cls=WithSections)
@click.argument("paths", nargs=-1, type=SCENES, cls=WithWildcards)
@report_options
@rule_options("Run")
@exclude_options
@click.option("--baseline", type=ANY_PATH, metavar="FILE", help="Report only the findings that are not in this file.")
@click.option("--no-baseline", is_flag=True, help="Report all findings, whatever the settings say.")
@click.option("--write-baseline", type=OUTPUT, help="Record all findings in this file, and pass.")
@click.option(
    "--update-baseline", type=OUTPUT, help="Record the findings of the checked files in this file, and keep the rest."
)
@settings_options
@work_options
@click.option("--shard", metavar="K/N", callback=_shard, help="Check only the Kth of N parts.")
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
def check(paths: tuple[Path, ...], write_baseline: Path | None, update_baseline: Path | None, **given: Any) -> None:
    """Check files and folders, and the files that they refer to.

    With no PATHS, checks the current folder. Exits with 0 if there are no errors, 1 if there are, and 2 if it
    could not run. RULES are separated by commas.
    """
    from ..runner.commands.check import Run

    if given["baseline"] and given["no_baseline"]:
        raise click.UsageError("--baseline cannot be used with --no-baseline")
    if write_baseline and update_baseline:
        raise click.UsageError("--write-baseline cannot be used with --update-baseline")
    if baseline := write_baseline or update_baseline:
        if given["shard"]:
            flag = "--write-baseline" if write_baseline else "--update-baseline"
            raise click.UsageError(f"a baseline is of the whole run, so {flag} cannot be used with --shard")
        given |= {"baseline": None, "no_baseline": True, "fail_on": "never"}
    outputs = take_outputs(given, baseline)
    options = take_run_options(given) | {name: given.pop(name) for name in ("force_exclude", "shard", "scheduler")}
    with plain_errors():
        run = Run(project_of(paths or [Path()], given), outputs.locations_needed, track=with_progress, **options)
        if baseline:
            from ..runner.report.baseline_writer import BaselineWriter

            run.baseline_writer = BaselineWriter(baseline, run.project, updates=not write_baseline)
        report = run.check()
        for warning in run.project.warnings:
            say(f"warning: {warning}")
        outputs.refuse_to_overwrite(run.files_read)
        try:
            if run.baseline_writer:
                for line in run.baseline_writer.write(report):
                    say(line)
        finally:
            outputs.write(report, run.project, run.results, say)
    raise click.exceptions.Exit(report.exit_status)


@click.command(cls=WithSections)
@click.argument("results", nargs=-1, required=True, metavar="REPORT.json...", type=INPUT, cls=WithWildcards)
@report_options
@plugins_option
@settings_options
def merge(results: tuple[Path, ...], **given: Any) -> None:
    """Join the JSON reports of several runs or shards into one report."""
    from ..runner.report import merge as runner

    outputs = take_outputs(given)
    with plain_errors():
        project = project_of([Path()], given)
        report = runner.merge(results, project)
        outputs.refuse_to_overwrite([*map(str, results), *project.settings_files])
        outputs.write(report, project, {}, say)
    raise click.exceptions.Exit(report.exit_status)
