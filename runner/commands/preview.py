"""The `preview` command: a scene to a picture, and the picture to a file."""

from pathlib import Path

from ...loader.resolve.storage import is_file
from ...raster.options import Options
from ...raster.picture import Picture, draw
from ...schema.scene import Scene
from ...writers.atomic import atomic_write_bytes, refuse_to_overwrite
from ..project.project import Project
from ..report.highlight import Highlighter
from ..report.scenes import CheckedScenes
from .check import Run


class Previewer:
    """Draws the project's one path. With `highlight` it is checked first, and drawn in the context that was judged."""

    def __init__(self, project: Project, highlight: bool, loaded: Scene | None = None, jobs: int | None = 1) -> None:
        self._path, self._loaded = Path(project.paths[0]), loaded
        # A check cannot speak for a scene whose file is gone, or that a program has loaded under a parent.
        is_checkable = is_file(self._path) and not (loaded and (loaded.source.inherited or loaded.source.folders[1:]))
        run = Run(project, jobs=jobs)
        findings = run.check().findings if highlight and is_checkable else None
        self._warnings = project.plugin_warnings
        self._scenes = CheckedScenes(run.results, project)
        self._highlighter = Highlighter(project, self._scenes, findings) if highlight else None

    def render(self, options: Options) -> Picture:
        scene = self._loaded or self._scenes.load(self._path)
        if self._highlighter is None:
            return draw(scene, options)
        picture = draw(scene, options, self._highlighter.marks_of)
        picture.warnings.extend(self._warnings)
        if not self._highlighter.found_any:
            picture.warnings.append("no primitive has a finding, so nothing is highlighted")
        return picture

    def save(self, picture: Picture, output: Path) -> None:
        refuse_to_overwrite(output, [self._path, *self._scenes.loader.files_read])
        with atomic_write_bytes(output) as out:
            picture.image.save(out, "PNG")
