"""The commands that write text, and their options."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports import FORMATS, write_report
from .common import INPUT, OUTPUT, Command, plain_errors, rule_options

if TYPE_CHECKING:
    from ..schema.scene import Scene


def _format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", type=click.Choice(formats), default=formats[0], show_default=True, help="The output format."
    )


def _fail_if_damaged(scene: "Scene", file: Path) -> None:
    """What could be read has been used, but a script must not take that for the whole file."""
    from ..reports.plain import inert

    for fault in scene.losses:
        click.echo(inert(f"{file}: error[{fault.rule}] {fault.message}; only the rest of the file was used"), err=True)
    if scene.losses:
        raise click.exceptions.Exit(1)


def _with_progress(inputs: list[Path]) -> Iterable[Path]:
    if len(inputs) < 2 or not sys.stderr.isatty():
        return inputs
    from rich.console import Console
    from rich.progress import track

    return track(inputs, "Checking", console=Console(stderr=True), transient=True)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@_format_option(*FORMATS)
@click.option("-o", "--output", type=OUTPUT, help="Write the report to this file, not to standard output.")
@rule_options("Run")
@click.option(
    "--max-locations",
    type=click.IntRange(0),
    metavar="N",
    help="List at most N places per finding; 0 lists all.  [default: 3 in text, 20 in JSON]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    expose_value=False,
    help="Use at most N processes; this version uses one.",
)
@click.option("--no-cache", is_flag=True, expose_value=False, help="Reuse no results; this version keeps none.")
def check(
    paths: tuple[Path, ...],
    format: str,
    output: Path | None,
    select: list[str],
    ignore: list[str],
    max_locations: int | None,
) -> None:
    """Check files and folders, and the files that they refer to.

    With no PATHS, checks the current folder. Exits with 0 if there are no errors, 1 if there are, and 2 if it
    could not run. RULES are separated by commas.
    """
    from ..runner import check as runner
    from ..runner.output import refuse_to_overwrite, replacing

    if max_locations is None:
        max_locations = 3 if format == "text" else runner.DEFAULT_MAX_LOCATIONS
    with plain_errors():
        report = runner.check(paths or [Path()], select, ignore, max_locations or None, _with_progress)
        if output:
            refuse_to_overwrite(output, (Path(file.file) for file in report.files))
            with replacing(output) as out:
                write_report(report, format, out)
        else:
            write_report(report, format, sys.stdout)
    raise click.exceptions.Exit(1 if report.summary.errors else 0)


@click.command()
@click.argument("file", type=INPUT)
@click.option("--tree", is_flag=True, help="Also list the nodes.")
@_format_option("text", "json")
def info(file: Path, tree: bool, format: str) -> None:
    """Show what a file holds: its size, textures and externals."""
    from ..loader import Loader
    from ..reports.info import write_info
    from ..reports.json import write_json
    from ..runner.info import describe

    with plain_errors(file):
        scene = Loader().load(file)
        (write_json if format == "json" else write_info)(describe(scene, file.as_posix(), tree), sys.stdout)
    _fail_if_damaged(scene, file)


@click.command()
@click.argument("file", type=INPUT)
@click.option("-o", "--output", type=OUTPUT, required=True, metavar="OUT.xml", help="The file to write.")
def convert(file: Path, output: Path) -> None:
    """Write a file as scene XML."""
    from ..loader import Loader
    from ..runner import convert as runner

    if output.suffix.lower() != ".xml":
        raise click.BadParameter("convert writes scene XML, so the name must end in .xml", param_hint="--output")
    with plain_errors(file):
        scene = Loader().load(file)
        runner.convert(scene, output)
    _fail_if_damaged(scene, file)


@click.command()
@_format_option("text", "json", "markdown")
def rules(format: str) -> None:
    """List the rules."""
    from ..reports.catalogue import write_list, write_reference
    from ..reports.json import write_json
    from ..rules import RULES

    texts = sorted((rule.text for rule in RULES.values()), key=lambda text: (text["family"], text["name"]))
    {"text": write_list, "json": write_json, "markdown": write_reference}[format](texts, sys.stdout)


@click.command()
@click.argument("rule")
def explain(rule: str) -> None:
    """Say what a rule reports, why it matters and how to mend it."""
    from ..reports.catalogue import write_explanation
    from ..rules import named

    with plain_errors():
        write_explanation(named(rule).text, sys.stdout)
