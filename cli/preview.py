"""The `preview` command and its options."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .common import plain_errors, project_of, rule_options, say, settings_options, with_progress
from .help import WithSections
from .paths import ANY_PATH, SCENES, WithWildcards

if TYPE_CHECKING:
    from ..raster.options import Options

# Large enough to be opened. As a thumbnail, a dark model needs a lighter ground.
_THUMBNAIL = {"size": (640, 480), "samples": 2, "background": "#7b8696"}


def _size(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,18})(?:[xX]([0-9]{1,18}))?", text.strip())):
        raise click.BadParameter("give one number, or two as in 800x600")
    return int(match[1]), int(match[2] or match[1])


def _point(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give three numbers with commas between them, as in 10,-20,1.5") from None
    return x, y, z


def masks_by_switch(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    return {name: mask for name, _, mask in (value.rpartition("=") for value in values)}


def _choice(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


@click.command(cls=WithSections)
@click.argument("path", type=SCENES, cls=WithWildcards)
@click.option("-o", "--output", type=ANY_PATH, required=True, metavar="OUT", help="The PNG file or gallery to write.")
@click.option("--size", metavar="N|WxH", callback=_size, help="In pixels.  [default: 1024x768]")
@click.option("--view", type=_choice("iso", "top", "front", "side"), help="Where to look from.  [default: iso]")
@click.option("--sheet", is_flag=True, help="Put all four views in one picture.")
@click.option("--eye", metavar="X,Y,Z", callback=_point, help="Look from here, in the file's own units.")
@click.option("--target", metavar="X,Y,Z", callback=_point, help="Look at this.  [default: the scene's centre]")
@click.option("--up", metavar="X,Y,Z", callback=_point, help="The direction that is up in the picture.")
@click.option("--ortho", type=float, metavar="WIDTH", help="Use a parallel view this wide.")
@click.option("--fov", type=float, metavar="DEGREES", help="Use a perspective view this high.")
@click.option("--samples", type=int, metavar="N", help="Samples per pixel; 1 turns anti-aliasing off.  [default: 4]")
@click.option("--background", metavar="COLOUR", help="A name, #rrggbb, or transparent.")
@click.option("--unlit", is_flag=True, help="Draw colours and textures without lights or materials.")
@click.option("--domain", metavar="DOMAIN", help="The sensor whose textures to draw, such as Thermal.  [default: OTW]")
@click.option("--time", type=_choice("day", "dusk", "night"), help="The time of day.  [default: day]")
@click.option("--lod", type=int, metavar="N", help="The level of detail, from 0 for the finest.  [default: 0]")
@click.option(
    "--switch", multiple=True, metavar="[NAME=]MASK", callback=masks_by_switch, help="Set all switches, or one."
)
@click.option("--node", metavar="NAME", help="Draw only this node or face. A path such as hangar/roof will do.")
@click.option(
    "--mode",
    type=_choice("textured", "checker", "wireframe", "texel-density"),
    help="What to show on the surfaces.  [default: textured]",
)
@click.option("--highlight", is_flag=True, help="Paint what has findings, and dim the rest.")
@click.option("--finding", metavar="RULE|FINGERPRINT", help="Highlight only this finding, in a close-up.")
@rule_options("Highlight")
@settings_options
def preview(path: Path, output: Path, highlight: bool, finding: str | None, **given: Any) -> None:
    """Draw a file, and the files that it refers to, as a PNG picture.

    A folder or an archive gives a gallery of thumbnails: OUT is then a folder, or one page if it ends in .html.
    """
    from ..loader.resolve.storage import is_container
    from ..raster.options import OptionError, Options
    from ..reports.plain import inert

    rule_flags = {name: given.pop(name) for name in ("profile", "select", "extend_select", "ignore")}
    flags = rule_flags | {name: given.pop(name) for name in ("config", "isolated", "search_paths", "allow_plugins")}
    is_gallery = is_container(path)
    if finding is not None:
        if is_gallery:
            raise click.UsageError("--finding draws one file, not a gallery")
        if unused := [name for name, value in given.items() if name != "size" and _is_given(value)]:
            raise click.UsageError(f"--finding chooses its own view, so it cannot be used with --{unused[0]}")
    elif any(rule_flags.values()) and not (highlight or is_gallery):
        raise click.UsageError("--profile, --select and --ignore choose what --highlight paints")
    if is_gallery == (output.suffix.lower() == ".png"):
        wanted = (
            "a gallery is a folder or an .html page"
            if is_gallery
            else "preview writes PNG, so the name must end in .png"
        )
        raise click.BadParameter(wanted, param_hint="--output")
    try:
        thumbnail = {name: value for name, value in _THUMBNAIL.items() if is_gallery and given[name] is None}
        options = Options.of(**given | thumbnail)
        from ..runner.report.pictures import announcing_compilation

        with plain_errors(path), announcing_compilation(say):
            if is_gallery:
                _gallery(path, output, options, highlight, flags)
            else:
                _picture(path, output, options, highlight, finding, flags)
    except OptionError as error:
        raise click.UsageError(inert(f"--{error}")) from error


def _is_given(value: object) -> bool:
    return value is not False and value not in (None, {})


def _picture(
    file: Path, output: Path, options: "Options", highlight: bool, finding: str | None, flags: dict[str, Any]
) -> None:
    from ..rules import RULES
    from ..runner.commands.preview import Previewer

    if finding in RULES:  # it need not be in the profile
        flags = flags | {"extend_select": (*flags["extend_select"], finding)}
    project = project_of([file], flags | {"no_baseline": True})
    previewer = Previewer(project, highlight or finding is not None, jobs=None)
    picture = previewer.render(options) if finding is None else previewer.close_up(finding, options)
    previewer.save(picture, output)
    for warning in picture.warnings:
        say(f"warning: {warning}")


def _gallery(folder: Path, output: Path, options: "Options", highlight: bool, flags: dict[str, Any]) -> None:
    from ..runner.commands.check import Run
    from ..runner.commands.gallery import make_gallery
    from ..runner.report.drawing import Drawing
    from ..schema.wording import counted

    project = project_of([folder], flags | {"no_baseline": True})
    run = Run(project, jobs=None, track=with_progress)
    page, count = make_gallery(run, options, highlight, output, Drawing(track=partial(with_progress, verb="Drawing")))
    for warning in project.plugin_warnings:
        say(f"warning: {warning}")
    say(f"The gallery of {counted(count, 'file')} is {page}")
