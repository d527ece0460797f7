"""A file as it was at one moment: its findings, and its model in every state."""

import os
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..geometry.draw_polygons import DrawPolygons
from ..geometry.transforms import translation
from ..loader.resolve.storage import on_disk
from ..raster.options import Options
from ..raster.scene.draw_graph import PlacedFile
from ..reports.plain import most_severe_first
from ..runner.commands.check import Run
from ..runner.project.project import Project
from ..runner.report.highlight import Highlighter
from ..runner.report.scenes import CheckedScenes
from ..schema.base import Array
from ..schema.findings import Finding
from ..writers.gltf.axes import to_gltf
from ..writers.gltf.model import Model
from ..writers.gltf.pieces import origin_near

SUBFACE_LIFT = 2e-4  # of the size of the face below; a browser has only 24 bits of depth


class Checked:
    def __init__(self, project: Project) -> None:
        run = Run(project)  # in this process, as workers must not be forked from the server's threads
        self.report = run.check()
        self.findings = most_severe_first(self.report.findings)
        scenes = CheckedScenes(run.results, project)
        self.scene = scenes.load(Path(project.paths[0]))
        self.model = Model(self.scene, Options(), all_states=True, subface_lift=SUBFACE_LIFT)
        self._read = {*run.files_read, *map(str, scenes.loader.files_read), os.fspath(project.paths[0])}
        self._highlighter = Highlighter(project, scenes, self.findings)
        self._real_path = cache(os.path.realpath)
        self.faulty_polygons = cache(self._faulty_polygons)
        self.polygons = cache(lambda file: self.model.polygons.get(file) or DrawPolygons(file.scene))

    @cached_property
    def from_gltf(self) -> Array:
        """To the browser's coordinates: metres with +z up, around an origin near the model."""
        turn = np.linalg.inv(to_gltf(self.scene))
        turn[:3] *= self.scene.metres_per_unit
        result: Array = translation(-origin_near(*self.model.bounds)) @ turn
        return result

    @property
    def watched(self) -> set[str]:
        """The files that were read, and the places where a missing one may yet be put."""
        paths = set(map(on_disk, self._read))
        for file in self.model.files:
            scene, folder = file.scene, file.scene.source.path.parent
            named = [image.file for image in scene.images.values()] + [each.file for each in scene.externals.values()]
            for missing in (each for each in named if each and each.path is None and each.name):
                wanted = [] if missing.absolute else [folder / missing.href.replace("\\", "/")]
                paths |= {on_disk(path) for path in (*wanted, folder / missing.name)}
        return paths

    def files_of(self, finding: Finding) -> list[PlacedFile]:
        """A file that looks different under two parents is there twice."""
        path = self._real_path(finding.file)
        return [file for file in self.model.files if self._real_path(file.scene.source.path) == path]

    def findings_in(self, path: Path) -> list[Finding]:
        return [each for each in self.findings if self._real_path(each.file) == self._real_path(path)]

    def _faulty_polygons(self, finding: Finding) -> tuple[Array, Array]:
        """In its file's `DrawPolygons`: those at fault, and the second ones of faults between two."""
        files = self.files_of(finding)
        if not files:
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        parts, polygons = self._highlighter.parts_of(files[0].scene, finding), self.polygons(files[0])
        below = files[0].scene.at_and_below(parts.nodes)
        features = [polygons.row_of_feature[index] for index in below if index in polygons.row_of_feature]
        is_faulty = parts.faces.among(polygons) | np.isin(polygons.row, features)
        return np.flatnonzero(is_faulty), np.flatnonzero(parts.others.among(polygons) & ~is_faulty)
