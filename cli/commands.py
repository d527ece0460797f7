"""The smaller commands, and their options."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .common import INPUT, OUTPUT, format_option, plain_errors, project_of, say, settings_options

if TYPE_CHECKING:
    from ..schema.scene import Scene


def _fail_if_damaged(scene: "Scene", file: Path) -> None:
    """What could be read has been used, but a script must not take that for the whole file."""
    for fault in scene.losses:
        say(f"{file}: error[{fault.rule}] {fault.message}; only the rest of the file was used")
    if scene.losses:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", type=INPUT)
@click.option("--tree", is_flag=True, help="Also list the nodes.")
@format_option("text", "json")
@settings_options
def info(file: Path, tree: bool, format: str, **flags: Any) -> None:
    """Show what a file holds: its size, textures and externals."""
    from ..reports.info import write_info
    from ..reports.json import write_json
    from ..runner.info import describe
    from ..runner.policy import loader_for

    with plain_errors(file):
        scene = loader_for(project_of([file], flags)).load(file)
        (write_json if format == "json" else write_info)(describe(scene, file.as_posix(), tree), sys.stdout)
    _fail_if_damaged(scene, file)


@click.command()
@click.argument("file", type=INPUT)
@click.option("-o", "--output", type=OUTPUT, required=True, metavar="OUT.xml", help="The file to write.")
@settings_options
def convert(file: Path, output: Path, **flags: Any) -> None:
    """Write a file as scene XML."""
    from ..runner import convert as runner
    from ..runner.policy import loader_for

    if output.suffix.lower() != ".xml":
        raise click.BadParameter("convert writes scene XML, so the name must end in .xml", param_hint="--output")
    with plain_errors(file):
        scene = loader_for(project_of([file], flags)).load(file)
        runner.convert(scene, output)
    _fail_if_damaged(scene, file)


@click.command()
@format_option("text", "json", "markdown")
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
