"""The `pack` command."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .common import jobs_option, plain_errors, project_of, say, settings_options, with_progress
from .paths import ANY_PATH, SCENES, WithWildcards

if TYPE_CHECKING:
    from ..runner.commands.pack import Packed


@click.command()
@click.argument("files", nargs=-1, required=True, type=SCENES, cls=WithWildcards, metavar="FILE...")
@click.option("-o", "--output", type=ANY_PATH, required=True, metavar="FOLDER|OUT.zip", help="Where to put the copy.")
@settings_options
@jobs_option
def pack(files: tuple[Path, ...], output: Path, jobs: int | None, **flags: Any) -> None:
    """Copy scenes with all that they need, so that the copy stands alone."""
    from ..runner.commands import pack as runner

    reading, writing = partial(with_progress, verb="Reading"), partial(with_progress, verb="Packing")
    with plain_errors():
        project = project_of(files, flags)
        packed = runner.pack(project, output, jobs, reading, writing)
    for warning in project.warnings:
        say(f"warning: {warning}")
    _tell(packed, output, project.cwd)
    raise click.exceptions.Exit(int(bool(packed.failures)))


def _tell(packed: "Packed", output: Path, cwd: str) -> None:
    from ..reports.plain import inert_line, shortest
    from ..runner.project.names import relative_name
    from ..schema.wording import counted, in_bytes

    def name(path: str) -> str:
        return shortest(relative_name(path, cwd))

    for severity, remarks in (("error", packed.failures), ("warning", packed.warnings)):
        for file, message in remarks:
            say(f"{name(file)}: {severity}: {message}")
    if packed.failures:
        say(f"Failed: {counted(len(packed.failures), 'error')}. Nothing was written.")
        return
    lines = []
    for title, files in (("Taken from outside the project:", packed.from_outside), ("Renamed:", packed.renamed)):
        if files:
            lines += [title, *(f"  {name(source)} -> {copy}" for source, copy in files)]
    if packed.left_out:
        lines.append(f"Left out: {counted(packed.left_out, 'missing file')} that palettes list and nothing uses.")
    files_packed, paths = counted(packed.files, "file"), counted(packed.changed_paths, "path")
    lines.append(f"Packed {files_packed} ({in_bytes(packed.size)}) into {output}, with {paths} rewritten.")
    for line in lines:
        click.echo(inert_line(line))
