"""The `diff` command."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.diff import FORMS
from .common import format_option, jobs_option, plain_errors, rule_options, say, settings_options, with_progress
from .help import WithSections
from .paths import ANY_PATH, OUTPUT, SCENES, WithWildcards

if TYPE_CHECKING:
    from ..reports.diff.html import Pictures
    from ..runner.commands.diff import DiffRun
    from ..schema.diff import Diff, FailOn

_NO_FILE = ("/dev/null", "nul")  # how Git tells a tool that a version does not exist


@click.command(cls=WithSections)
@click.argument("paths", nargs=-1, type=ANY_PATH, cls=WithWildcards, metavar="OLD NEW | --git REVISION [PATH]...")
@click.option(
    "--git",
    "revisions",
    metavar="REVISION",
    help="Compare the working tree with this revision, or else two revisions: A..B, or A...B from their merge base.",
)
@click.option(
    "--as",
    "place",
    type=ANY_PATH,
    metavar="FILE",
    help="Read OLD and NEW as if each were this file, among its textures. For `git difftool`.",
)
@format_option(*FORMS)
@click.option("-o", "--output", type=OUTPUT, help="Write to this file, not to standard output.")
@click.option(
    "--max-pictures",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    metavar="N",
    help="Draw at most N files in the HTML form.",
)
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
@jobs_option
def diff(
    paths: tuple[Path, ...],
    revisions: str | None,
    place: Path | None,
    format: str,
    output: Path | None,
    max_pictures: int,
    fail_on: "FailOn",
    tolerance: float,
    jobs: int | None,
    **flags: Any,
) -> None:
    """Show what changed between two versions of a model.

    OLD and NEW are files, folders or archives. With --git, each PATH is one in the working tree, by default the current
    folder. Exits with 0 if nothing changed, 1 if something did, and 2 if a file could not be compared.
    """
    from ..runner.commands.diff import DiffRun
    from ..runner.commands.diff_git import DifftoolDiff, GitDiff
    from ..runner.diff.output import write_diff
    from ..runner.project.project import Flags

    if revisions is not None and place:
        raise click.UsageError("--as cannot be used with --git.")
    if flags["allow_plugins"] and (revisions is not None or place):
        say("warning: plugins never run on versions from Git, so --allow-plugins does nothing here")
    versions = [None, None] if revisions is not None else _two_versions(paths, are_files=place is not None)
    old, new = (version or Path() for version in versions)
    track = partial(with_progress, verb="Comparing")
    run = DiffRun(old, new, flags=Flags(**flags), tolerance=tolerance, jobs=jobs, track=track)
    with plain_errors(), ExitStack() as copies:
        if revisions is not None:
            result = copies.enter_context(GitDiff(run)).compare(revisions, paths)
        elif place:
            result = copies.enter_context(DifftoolDiff(run)).compare(place, *versions)
        else:
            result = run.compare()
        for warning in run.warnings:
            say(f"warning: {warning}")
        extras = {"pictures": _pictures(result, run, max_pictures)} if format == "html" else {}
        write_diff(result, format, output, run.files_read, **extras)
    raise click.exceptions.Exit(result.exit_status(fail_on))


def _pictures(result: "Diff", run: "DiffRun", most: int) -> "Pictures":
    from ..runner.diff.pictures import pictures_of
    from ..runner.report.pictures import announcing_compilation

    with announcing_compilation(say):
        return pictures_of(result, run.load, most)


def _two_versions(paths: tuple[Path, ...], are_files: bool) -> list[Path | None]:
    if len(paths) != 2:
        raise click.UsageError("Give two paths, OLD and NEW, or else --git REVISION.")
    versions = [None if are_files and path.as_posix() in _NO_FILE else path for path in paths]
    for path in filter(None, versions):
        SCENES.convert(path, None, None)
        if are_files and not path.is_file():
            raise click.UsageError("With --as, OLD and NEW must be files.")
    return versions
