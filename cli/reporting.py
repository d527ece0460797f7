"""The options that say where a report goes, which `check` and `merge` share."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports import FORMATS
from .common import Command, fail_on_option, format_option, with_options, with_progress
from .paths import OUTPUT

if TYPE_CHECKING:
    from ..runner.report.publish import ReportOutputs


def _reports(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, Path]]:
    reports = []
    for format, _, file in (value.partition(":") for value in values):
        if format not in FORMATS or file in ("", "-"):
            raise click.BadParameter(f"give FORMAT:FILE, as in sarif:out.sarif. The formats are {', '.join(FORMATS)}")
        reports.append((format, Path(file).expanduser()))  # a shell leaves a ~ after the colon as it is
    return reports


def report_options(command: Command) -> Command:
    return with_options(
        command,
        format_option(*FORMATS),
        click.option("-o", "--output", type=OUTPUT, help="Write the report to this file, not to standard output."),
        click.option(
            "--report",
            multiple=True,
            metavar="FORMAT:FILE",
            callback=_reports,
            help="Write another report too. May be repeated.",
        ),
        click.option("--statistics", is_flag=True, help="Count the findings by rule, in place of listing them."),
        fail_on_option,
        click.option(
            "--max-locations",
            type=click.IntRange(0),
            metavar="N",
            help="List at most N places per finding; 0 lists all.  [default: 3 in text and Markdown, else 20]",
        ),
        click.option(
            "--max-pictures",
            type=click.IntRange(0),
            default=100,
            show_default=True,
            metavar="N",
            help="Draw at most N pictures in an HTML report.",
        ),
    )


def take_outputs(given: dict[str, Any], baseline: Path | None = None) -> "ReportOutputs":
    """Takes its options out of `given`. A run that writes a baseline lists its findings only if it is asked to."""
    from ..runner.report.drawing import Drawing
    from ..runner.report.publish import ReportOutputs

    format, output, destinations = given.pop("format"), given.pop("output"), given.pop("report")
    output = None if output == Path("-") else output
    if given.pop("statistics"):
        if format not in ("text", "concise", "json"):
            raise click.UsageError(f"--statistics is written as text or JSON; add --report {format}:FILE for that")
        format = "statistics-json" if format == "json" else "statistics"
    if not baseline or (format, output) != ("text", None):
        destinations.append((format, output))
    files = [file for file in (baseline, *(file for _, file in destinations)) if file]
    if len({os.path.realpath(file) for file in files}) < len(files):
        raise click.UsageError("two outputs have the same file")
    drawing = Drawing(given.get("jobs"), given.get("scheduler"), partial(with_progress, verb="Drawing"))
    return ReportOutputs(destinations, files, given.pop("max_locations"), given.pop("max_pictures"), drawing)
