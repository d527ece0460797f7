"""From the parts that a finding is about to its close-up."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...geometry.draw_polygons import DrawPolygons
from ...geometry.positions import Positions
from ...geometry.vectors import box_diagonal
from ...schema.base import Array
from ...schema.faults import LoadError
from ...schema.nodes import External, Feature
from ...schema.scene import Scene
from ...schema.visits import Visits
from ..marks import GREEN, FaceSet, FaultyParts
from ..options import FARTHEST
from ..pipeline.camera import Camera
from .focus import Focus, focus_on
from .marking import add_overview, outline, ring
from .painting import Layers, colour_of, painted
from .stage import Stage, State, has_too_many_externals, state_showing
from .viewpoint import best_direction, camera_along

_NEARLY_ALL = 0.9  # of the model's size
_CROPPED_ABOVE = 20_000  # polygons
_NEIGHBOURHOOD = 10  # in sizes of what is framed; nothing further off is in the picture, but for the horizon


class CloseUp(NamedTuple):
    image: Image.Image
    notes: list[str]  # on the state that is drawn, and on how
    places_framed: int  # 0 if the places are nodes, which are not counted
    is_painted: bool  # if not, a ring stands for faces that cannot be drawn
    has_others: bool
    has_overview: bool


class CloseUps:
    """Draws the findings of one scene. Those in one state of it share a mesh, if they are drawn one after another."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._latest: tuple[State, Stage | LoadError | None] | None = None

    @np.errstate(all="ignore")
    def draw(self, parts: FaultyParts, size: tuple[int, int]) -> CloseUp | None:
        """None if the finding is on nothing that can be drawn. Raises LoadError for a scene past the limits."""
        point = None if parts.point is None or max(map(abs, parts.point)) >= FARTHEST else np.array(parts.point)
        stage, faulty = None, np.zeros(0, np.int64)
        notes: list[str] = []
        for stage, notes in self._stages(parts):  # noqa: B007
            faulty = np.flatnonzero(self._is_among(stage, parts.faces) | (stage.mesh.mark > 0))
            if len(faulty):
                break
        if stage is None or (point is None and not len(faulty)):
            return None
        others = np.setdiff1d(np.flatnonzero(self._is_among(stage, parts.others)), faulty)
        focus = focus_on(stage, faulty, others, point)
        image, camera, sees_through = _picture(stage, faulty, focus, parts.mark, size)
        has_overview = focus.size < _NEARLY_ALL * stage.model_size  # a ring around everything would tell nothing
        if has_overview:
            add_overview(image, stage, faulty, focus, camera, colour_of(parts.mark))
        if not stage.is_visible[focus.polygons].all():
            notes.append("hidden faces shown")
        if has_too_many_externals(self._scene):
            notes.append("other externals left out")
        if sees_through:
            notes.append("seen through what lies in front")
        sources = stage.mesh.source[focus.polygons]
        rows = np.unique(self._polygons.row[sources[sources >= 0]])
        places_framed = 0 if parts.nodes else len(rows)
        return CloseUp(image, notes, places_framed, bool(len(faulty)), bool(len(focus.others)), has_overview)

    def _stages(self, parts: FaultyParts) -> Iterator[tuple[Stage, list[str]]]:
        """Those that may hold the first place. A node may be there while all that is below it is switched off."""
        scene = self._scene
        below = scene.at_and_below(parts.nodes)
        rowless = [index for index in below if type(scene.nodes[index]) in (External, Feature)]
        wanted = [*parts.nodes[:1], *scene.primitives.node[np.sort(parts.faces.rows)[:1]].tolist(), *rowless[:1]]
        for node in dict.fromkeys(wanted):
            path = self._path_to(node)
            state, notes = state_showing(scene, path, frozenset(rowless))
            if self._latest is None or self._latest[0] != state:
                self._latest = None  # frees its memory first
                try:
                    self._latest = state, Stage.of(scene, state)
                except LoadError as error:
                    self._latest = state, LoadError(*error.faults)  # without the traceback, which holds the work
            stage = self._latest[1]
            if isinstance(stage, LoadError):
                raise LoadError(*stage.faults)
            if stage:
                yield stage, notes

    def _path_to(self, node: int) -> list[int]:
        path, visit = [], self._visits.first_to.get(node, -1)
        while visit >= 0:
            path.append(self._visits.node[visit])
            visit = self._positions.above(visit)
        return path[::-1] or [node]

    def _is_among(self, stage: Stage, faces: FaceSet) -> Array:
        """By polygon of the stage."""
        result: Array = np.append(faces.among(self._polygons), False)[stage.mesh.source]  # the last is for other files
        return result

    @cached_property
    def _visits(self) -> Visits:
        return Visits(self._scene)

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._scene, self._visits)

    @cached_property
    def _polygons(self) -> DrawPolygons:
        return DrawPolygons(self._scene)


def _picture(
    stage: Stage, faulty: Array, focus: Focus, mark: int, size: tuple[int, int]
) -> tuple[Image.Image, Camera, bool]:
    mesh = stage.mesh
    is_faulty, is_other, is_in_focus = np.zeros((3, len(mesh.count)), bool)
    is_faulty[faulty] = is_other[focus.others] = is_in_focus[focus.polygons] = True
    is_near = np.ones(len(mesh.count), bool)
    if len(mesh.count) > _CROPPED_ABOVE:
        low, high = mesh.boxes
        reach = _NEIGHBOURHOOD * box_diagonal(focus.framed)
        is_near &= ((low < focus.centre + reach) & (high > focus.centre - reach)).all(axis=1)
    is_drawn = is_near & (stage.is_visible | is_faulty)
    masks = is_drawn & ~is_faulty & ~is_other, is_near & is_faulty, is_other, is_drawn
    layers = Layers(*map(mesh.only, masks))
    direction = best_direction(layers.whole, mesh.only(is_in_focus), focus)
    camera = camera_along(direction, focus.framed, size).reaching(stage.visible.position)
    image, sees_through = painted(layers, camera, focus, mark)
    outline(image, mesh, focus.others, camera, colour_of(GREEN), rings=False)
    outline(image, mesh, focus.polygons, camera, colour_of(mark), rings=True)
    if not len(faulty):
        ring(image, focus.centre, camera, colour_of(mark))
    return image, camera, sees_through
