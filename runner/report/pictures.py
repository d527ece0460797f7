"""The previews that a report shows beside its findings."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from ...raster.options import OptionError, Options
from ...raster.picture import Picture, draw
from ...raster.pipeline.jit import on_first_compilation
from ...reports import Preview
from ...schema.faults import LoadError
from ...schema.findings import Finding
from ...schema.scene import Scene
from ..execute.results import Results
from ..project.project import Project
from .highlight import Highlighter
from .scenes import CheckedScenes

SIZE = (560, 420)
_QUALITY = 85
_LEVELS_TRIED = 6


def preview_of(path: str, scenes: CheckedScenes, drawn: Callable[[Scene], Preview]) -> Preview:
    """One file that cannot be drawn does not stop the rest."""
    try:
        return drawn(scenes.load(Path(os.path.abspath(path))))
    except (LoadError, OptionError) as error:
        return Preview(None, f"No picture: {str(error).splitlines()[0]}")
    except Exception as error:
        if os.environ.get("SCENELINT_DEBUG"):
            raise
        return Preview(None, f"No picture: scenelint failed to draw it ({error!r})")


def previews(files: dict[str, list[Finding]], results: Results, project: Project) -> Iterator[tuple[str, Preview]]:
    """For the findings of each file."""
    scenes = CheckedScenes(results, project)
    for file, findings in files.items():
        yield file, preview_of(file, scenes, partial(_preview, Highlighter(project, scenes, findings)))


def announcing_compilation(say: Callable[[str], None]) -> AbstractContextManager[None]:
    message = "Compiling the rasterizer. This takes some seconds, and only the first time."
    return on_first_compilation(lambda: say(message))


def encoded(picture: Picture, caption: str) -> Preview:
    if all(low == high for low, high in (band.getextrema() for band in picture.image.split())):
        return Preview(None, f"No picture: {picture.warnings[-1] if picture.warnings else 'nothing is in sight'}")
    jpeg = io.BytesIO()
    picture.image.convert("RGB").save(jpeg, "JPEG", quality=_QUALITY, subsampling=0)
    return Preview(jpeg.getvalue(), caption)


def _preview(highlighter: Highlighter, scene: Scene) -> Preview:
    return encoded(*_telling_picture(scene, highlighter))


def _telling_picture(scene: Scene, highlighter: Highlighter) -> tuple[Picture, str]:
    """Of the finest level of detail that has a faulty face."""
    highlighter.marks_of(scene)
    has_levels = any(getattr(node, "lod", None) for node in scene.nodes)
    levels = _LEVELS_TRIED if has_levels else 1
    for level in range(levels if highlighter.found_any else 0):
        picture = draw(scene, Options.of(size=SIZE, lod=level), highlighter.marks_of)
        if picture.is_painted:
            which = f" at level of detail {level}, where 0 is the finest" if has_levels else ""
            return picture, f"Faces with findings are painted{which}."
    return draw(scene, Options.of(size=SIZE)), "These findings are on no face that is drawn here."
