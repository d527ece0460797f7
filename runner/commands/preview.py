"""The `preview` command: a scene to a picture, and the picture to a file."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from ...raster.options import Options
from ...raster.picture import Picture, draw
from ...raster.pipeline.jit import on_first_compilation
from ...schema.scene import Scene
from ...writers.atomic import atomic_write_bytes
from ..project.project import Project
from ..report.highlight import Marker


def render(scene: Scene, options: Options, highlight_in: Project | None = None) -> Picture:
    if highlight_in is None:
        return draw(scene, options)
    marker = Marker(highlight_in)
    picture = draw(scene, options, marker.marks_of)
    if not marker.found_any:
        picture.warnings.append("no primitive has a finding, so nothing is highlighted")
    return picture


def announcing_compilation(say: Callable[[str], None]) -> AbstractContextManager[None]:
    return on_first_compilation(
        lambda: say("Compiling the rasterizer. This takes some seconds, and only the first time.")
    )


def save(picture: Picture, output: Path) -> None:
    with atomic_write_bytes(output) as out:
        picture.image.save(out, "PNG")
