"""The `check` command and its options."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from ..reports import FORMATS
from .common import OUTPUT, format_option, plain_errors, project_of, rule_options, say, settings_options

_Item = TypeVar("_Item")
_ANY_PATH = click.Path(readable=False, path_type=Path)


def _reports(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, Path]]:
    reports = []
    for format, _, file in (value.partition(":") for value in values):
        if format not in FORMATS or file in ("", "-"):
            raise click.BadParameter(f"give FORMAT:FILE, as in sarif:out.sarif. The formats are {', '.join(FORMATS)}")
        reports.append((format, Path(file).expanduser()))  # a shell leaves a ~ after the colon as it is
    return reports


def _with_progress(results: Iterator[_Item], total: int) -> Iterable[_Item]:
    if total < 2 or not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    # Without its own thread, which worker processes must not be forked from.
    return track(results, "Checking", total, auto_refresh=False, console=Console(stderr=True), transient=True)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@format_option(*FORMATS)
@click.option("-o", "--output", type=OUTPUT, help="Write the report to this file, not to standard output.")
@click.option("--report", "reports", multiple=True, metavar="FORMAT:FILE", callback=_reports, help="Also write this.")
@rule_options("Run")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Pass over these files and folders.")
@click.option("--force-exclude", is_flag=True, help="Pass over named files too, if a folder would not give them.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "note", "never"], case_sensitive=False),
    help="The mildest severity that fails the run.  [default: error]",
)
@click.option("--baseline", type=_ANY_PATH, metavar="FILE", help="Report only the findings that are not in this file.")
@click.option("--no-baseline", is_flag=True, help="Report all findings, whatever the settings say.")
@click.option("--write-baseline", type=OUTPUT, help="Record all findings in this file, and pass.")
@settings_options
@click.option(
    "--max-locations",
    type=click.IntRange(0),
    metavar="N",
    help="List at most N places per finding; 0 lists all.  [default: 3 in text and Markdown, else 20]",
)
@click.option("--max-pictures", type=click.IntRange(0), default=100, show_default=True, metavar="N", help="In HTML.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes.  [default: all cores]"
)
@click.option("--no-cache", is_flag=True, envvar="SCENELINT_NO_CACHE", help="Neither reuse nor keep results.")
@click.option(
    "--cache-dir",
    type=_ANY_PATH,
    envvar="SCENELINT_CACHE_DIR",
    metavar="FOLDER",
    help="Keep results here.  [default: .scenelint_cache in the project's root]",
)
def check(
    paths: tuple[Path, ...],
    format: str,
    output: Path | None,
    reports: list[tuple[str, Path]],
    force_exclude: bool,
    write_baseline: Path | None,
    max_locations: int | None,
    max_pictures: int,
    jobs: int | None,
    no_cache: bool,
    cache_dir: Path | None,
    **flags: Any,
) -> None:
    """Check files and folders, and the files that they refer to.

    With no PATHS, checks the current folder. Exits with 0 if there are no errors, 1 if there are, and 2 if it
    could not run. RULES are separated by commas.
    """
    from ..runner import baseline, publish
    from ..runner.check import DEFAULT_MAX_LOCATIONS, Run
    from ..schema.wording import counted

    outputs = [file for file in (output, write_baseline, *(file for _, file in reports)) if file]
    if len({os.path.realpath(file) for file in outputs}) < len(outputs):
        raise click.UsageError("two outputs have the same file")
    if flags["baseline"] and flags["no_baseline"]:
        raise click.UsageError("--baseline cannot be used with --no-baseline")
    if write_baseline:
        flags |= {"baseline": None, "no_baseline": True, "fail_on": "never"}
    destinations = [publish.Destination(*each) for each in [*reports, (format, output)]]
    if write_baseline and (format, output) == ("text", None):
        destinations.pop()
    with plain_errors():
        kept = None if max_locations == 0 else max(max_locations or 0, DEFAULT_MAX_LOCATIONS)
        run = Run(
            project_of(paths or [Path()], flags), kept, jobs, not no_cache, cache_dir, force_exclude, _with_progress
        )
        report = run.check()
        publish.guard_inputs(run, outputs)
        if write_baseline:
            count = baseline.write_baseline(report.findings, write_baseline, run.project)
            files = counted(report.summary.files, "file")
            say(f"Recorded {counted(count, 'finding')} from {files} in {write_baseline}.")
            if unchecked := [each.file for each in report.findings if each.rule == "internal-error"]:
                say(f"Error: scenelint failed on {', '.join(unchecked)}")
        publish.publish(report, run, destinations, max_locations, max_pictures, say)
    raise click.exceptions.Exit(report.exit_status)
