"""The smaller commands, and their options."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .common import (
    ONLY_LOADING,
    format_option,
    plain_errors,
    project_of,
    say,
    settings_options,
    take_run_options,
    with_progress,
    work_options,
)
from .paths import ANY_PATH, OUTPUT, SCENE, SCENES, WithWildcards
from .preview import masks_by_switch

if TYPE_CHECKING:
    from ..schema.scene import Scene


def _fail_if_damaged(scene: "Scene", file: Path) -> None:
    """What could be read has been used, but a script must not take that for the whole file."""
    for fault in scene.losses:
        say(f"{file}: error[{fault.rule}] {fault.message}; only the rest of the file was used")
    if scene.losses:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("path", type=SCENES, cls=WithWildcards)
@click.option("--tree", is_flag=True, help="Of a file: also list the nodes.")
@click.option(
    "--top", type=click.IntRange(0), metavar="N", help="Of a folder: list the N heaviest, or all with 0.  [default: 10]"
)
@click.option("--refers-to", type=ANY_PATH, metavar="FILE", help="Of a folder: list the scenes that name this file.")
@format_option("text", "json")
@settings_options
@work_options
def info(path: Path, tree: bool, top: int | None, refers_to: Path | None, format: str, **given: Any) -> None:
    """Show what a file holds, or summarise a folder or an archive."""
    from ..loader.resolve.storage import is_container

    options = take_run_options(given)
    if is_container(path):
        if tree:
            raise click.UsageError("--tree is for one file")
        _summarise(path, 10 if top is None else top, refers_to, format, given, options)
    elif top is not None or refers_to:
        raise click.UsageError("--top and --refers-to are for a folder")
    else:
        _describe(path, tree, format, given)


def _describe(file: Path, tree: bool, format: str, flags: dict[str, Any]) -> None:
    from ..reports.console.info import write_info
    from ..reports.formats.json import write_json
    from ..runner.commands.info import describe
    from ..runner.project.policy import loader_for

    with plain_errors(file):
        scene = loader_for(project_of([file], flags)).load(file)
        (write_json if format == "json" else write_info)(describe(scene, file.as_posix(), tree), sys.stdout)
    _fail_if_damaged(scene, file)


def _summarise(
    folder: Path, top: int, refers_to: Path | None, format: str, flags: dict[str, Any], options: dict[str, Any]
) -> None:
    from ..reports.console.inventory import write_inventory
    from ..reports.formats.json import write_json
    from ..runner.commands.check import Run
    from ..runner.commands.inventory import inventory

    with plain_errors():
        project = project_of([folder], flags | ONLY_LOADING)
        facts = inventory(Run(project, track=with_progress, with_facts=True, **options), top, refers_to)
        (write_json if format == "json" else write_inventory)(facts, sys.stdout)
    raise click.exceptions.Exit(int(bool(facts.get("incomplete"))))


@click.command()
@click.argument("file", type=SCENE, cls=WithWildcards)
@click.option("-o", "--output", type=OUTPUT, required=True, metavar="OUT", help="The .xml or .glb file to write.")
@click.option(
    "--lod", type=click.IntRange(0), metavar="N", help="Of glTF: the level of detail.  [default: 0, the finest]"
)
@click.option(
    "--switch",
    multiple=True,
    metavar="[NAME=]MASK",
    callback=masks_by_switch,
    help="Of glTF: set all switches, or one.",
)
@click.option("--all-states", is_flag=True, help="Of glTF: keep every level and switch child, marked in its extras.")
@settings_options
def convert(file: Path, output: Path, lod: int | None, switch: dict[str, str], all_states: bool, **flags: Any) -> None:
    """Write a file as scene XML, or with the files that it refers to as binary glTF."""
    if output.suffix.lower() == ".glb":
        _convert_to_gltf(file, output, {"lod": lod, "switch": switch}, all_states, flags)
    elif output.suffix.lower() != ".xml":
        raise click.BadParameter("the name must end in .xml for scene XML, or .glb for glTF", param_hint="--output")
    elif lod is not None or switch or all_states:
        raise click.UsageError("--lod, --switch and --all-states are for glTF; scene XML always holds every state")
    else:
        _convert_to_xml(file, output, flags)


def _convert_to_gltf(file: Path, output: Path, state: dict[str, Any], all_states: bool, flags: dict[str, Any]) -> None:
    from ..raster.options import OptionError, Options
    from ..reports.plain import inert
    from ..runner.commands.gltf import convert_to_gltf
    from ..runner.project.policy import loader_for

    try:
        with plain_errors(file):
            loader = loader_for(project_of([file], flags))
            model = convert_to_gltf(loader, file, output, Options.of(**state), all_states)
    except OptionError as error:
        raise click.UsageError(inert(f"--{error}")) from error
    for warning in model.warnings:
        say(f"warning: {warning}")
    for loss in model.losses:
        say(f"note: in glTF, {loss}")
    raise click.exceptions.Exit(int(model.is_damaged))


def _convert_to_xml(file: Path, output: Path, flags: dict[str, Any]) -> None:
    from ..runner.commands import convert as runner
    from ..runner.project.policy import loader_for

    with plain_errors(file):
        scene = loader_for(project_of([file], flags)).load(file)
        runner.convert(scene, output)
    for fault in scene.omissions:
        say(f"{file}: note[{fault.rule}] {fault.message}")
    _fail_if_damaged(scene, file)
