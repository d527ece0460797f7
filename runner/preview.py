"""The `preview` command: a scene to a picture, and the picture to a file."""

from collections.abc import Iterable
from pathlib import Path

from ..raster.options import Options
from ..raster.picture import Picture, draw
from ..rules import chosen
from ..schema.scene import Scene
from .marks import Marker
from .output import replacing_bytes


def render(
    scene: Scene, options: Options, highlight: bool = False, select: Iterable[str] = (), ignore: Iterable[str] = ()
) -> Picture:
    if not highlight:
        return draw(scene, options)
    marker = Marker(chosen(select, ignore))
    picture = draw(scene, options, marker.marks_of)
    if not marker.found_any:
        picture.warnings.append("no primitive has a finding, so nothing is highlighted")
    return picture


def save(picture: Picture, output: Path) -> None:
    with replacing_bytes(output) as out:
        picture.image.save(out, "PNG")
