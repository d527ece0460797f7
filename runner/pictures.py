"""The previews that a report shows beside its findings."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from ..loader import Loader
from ..raster.options import Options
from ..raster.picture import Picture, draw
from ..reports import Preview
from ..schema.faults import LoadError
from ..schema.findings import Finding
from ..schema.scene import Scene
from .marks import Marker
from .policy import loader_for
from .project import Project
from .results import Tree, route_to

SIZE = (560, 420)
_QUALITY = 85
_LEVELS_TRIED = 6


def previews(files: dict[str, list[Finding]], trees: list[Tree], project: Project) -> Iterator[tuple[str, Preview]]:
    """For the findings of each file. A child is drawn with what it inherits."""
    loader = loader_for(project)
    places = {result.path: (tree, index) for tree in trees for index, result in enumerate(tree) if result.findings}
    for file, findings in files.items():
        path = os.path.abspath(file)
        try:
            scene = _load(loader, route_to(*places[path]) if path in places else [path])
            yield file, _preview(scene, Marker(project, {(path, each.rule, each.cause) for each in findings}))
        except LoadError as error:
            yield file, Preview(None, f"No picture: {error.faults[0].message}")
        except Exception as error:  # the findings matter more than their picture
            if os.environ.get("SCENELINT_DEBUG"):
                raise
            yield file, Preview(None, f"No picture: scenelint failed to draw it ({error!r})")


def _load(loader: Loader, route: list[str]) -> Scene:
    scene = loader.load(Path(route[0]))
    for step in route[1:]:
        leading = (each for each in scene.externals.values() if each.file.path and each.file.path.samefile(step))
        scene = scene.load_external(next(leading))
    return scene


def _preview(scene: Scene, marker: Marker) -> Preview:
    picture, caption = _telling_picture(scene, marker)
    if all(low == high for low, high in (band.getextrema() for band in picture.image.split())):
        return Preview(None, f"No picture: {picture.warnings[-1] if picture.warnings else 'nothing is in sight'}")
    encoded = io.BytesIO()
    picture.image.save(encoded, "JPEG", quality=_QUALITY, subsampling=0)
    return Preview(encoded.getvalue(), caption)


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
