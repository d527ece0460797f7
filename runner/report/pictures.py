"""The previews that a report shows beside its findings."""

import io
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ...raster.options import OptionError, Options
from ...raster.picture import Picture, draw
from ...reports import Preview
from ...schema.faults import LoadError
from ...schema.findings import Finding
from ...schema.scene import Scene
from ..execute.results import Tree, route_to
from ..project.policy import loader_for
from ..project.project import Project
from .highlight import Marker

SIZE = (560, 420)
_QUALITY = 85
_LEVELS_TRIED = 6


class Scenes:
    """The files of a run, loaded again. A child comes with what it inherits."""

    def __init__(self, trees: list[Tree], project: Project) -> None:
        self._loader = loader_for(project)
        self._places: dict[str, tuple[Tree, int]] = {}
        for tree in trees:
            for index, result in enumerate(tree):
                if result.findings or result.real_path not in self._places:
                    self._places[result.real_path] = tree, index

    def preview(self, path: str, drawn: Callable[[Scene], Preview]) -> Preview:
        """One file that cannot be drawn does not stop the rest."""
        try:
            place = self._places.get(os.path.realpath(path))
            return drawn(self._load(route_to(*place) if place else [path]))
        except (LoadError, OptionError) as error:
            return Preview(None, f"No picture: {str(error).splitlines()[0]}")
        except Exception as error:
            if os.environ.get("SCENELINT_DEBUG"):
                raise
            return Preview(None, f"No picture: scenelint failed to draw it ({error!r})")

    def _load(self, route: list[str]) -> Scene:
        scene = self._loader.load(Path(route[0]))
        for step in route[1:]:
            by_target = {os.path.realpath(each.file.path): each for each in scene.externals.values() if each.file.path}
            scene = scene.load_external(by_target[os.path.realpath(step)])
        return scene


def previews(files: dict[str, list[Finding]], trees: list[Tree], project: Project) -> Iterator[tuple[str, Preview]]:
    """For the findings of each file."""
    scenes = Scenes(trees, project)
    for file, findings in files.items():
        yield file, scenes.preview(os.path.abspath(file), partial(_preview, Marker(project, findings)))


def encoded(picture: Picture, caption: str) -> Preview:
    if all(low == high for low, high in (band.getextrema() for band in picture.image.split())):
        return Preview(None, f"No picture: {picture.warnings[-1] if picture.warnings else 'nothing is in sight'}")
    jpeg = io.BytesIO()
    picture.image.convert("RGB").save(jpeg, "JPEG", quality=_QUALITY, subsampling=0)
    return Preview(jpeg.getvalue(), caption)


def _preview(marker: Marker, scene: Scene) -> Preview:
    return encoded(*_telling_picture(scene, marker))


def _telling_picture(scene: Scene, marker: Marker) -> tuple[Picture, str]:
    """Of the finest level of detail that has a faulty face."""
    marker.marks_of(scene)
    has_levels = any(getattr(node, "lod", None) for node in scene.nodes)
    for level in range(_LEVELS_TRIED if has_levels else 1) if marker.found_any else ():
        picture = draw(scene, Options.of(size=SIZE, lod=level), marker.marks_of)
        if picture.is_painted:
            which = f" at level of detail {level}, where 0 is the finest" if has_levels else ""
            return picture, f"Faces with findings are painted{which}."
    return draw(scene, Options.of(size=SIZE)), "These findings are on no face that is drawn here."
