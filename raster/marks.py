"""The parts of a scene that findings are about, and how they are painted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..geometry.draw_polygons import DrawPolygons
from ..schema.appearance import LightPointStyle
from ..schema.arrays import ranges
from ..schema.base import Array
from ..schema.scene import Scene
from .scene.shaders import Faces, Shader

NO_MARK, GREEN, NOTE, WARNING, ERROR = range(5)  # green is for no fault: the other of two faces, or what was added
MARK_COLOURS = {GREEN: (0.1, 0.85, 0.5), NOTE: (0.15, 0.55, 1.0), WARNING: (1.0, 0.7, 0.0), ERROR: (1.0, 0.08, 0.08)}
_DIMMED = (0.1, 0.11, 0.13, 0.62)
_PAINT_OPACITY = 0.85
_DOT, _MAX_DOTTED = LightPointStyle(id="", min_pixels=5), 2000


@dataclass
class Marks:
    """The most severe finding on each part of one scene."""

    rows: Array
    nodes: dict[int, int] = field(default_factory=dict)  # each stands for all that is below it too
    images: dict[str, int] = field(default_factory=dict)  # and each of these for all that it is drawn on

    @property
    def are_few(self) -> bool:
        """Few enough to be missed, were they only painted."""
        return not (self.nodes or self.images) and int(np.count_nonzero(self.rows)) <= _MAX_DOTTED


MarksOf = Callable[[Scene], Marks]


class FaceSet(NamedTuple):
    """A row for each face. In a mesh, its highest corner tells which face; -1 stands for the whole primitive."""

    rows: Array
    last_corners: Array

    def among(self, polygons: DrawPolygons) -> Array:
        """A mask of them."""
        is_wanted, is_whole = np.zeros(len(polygons.row), bool), self.last_corners < 0
        rows = self.rows[is_whole]
        is_wanted[ranges(polygons.first[rows], polygons.first[rows + 1] - polygons.first[rows])] = True
        if not is_whole.all():
            # The rules cut a strip of quads into triangles, so a face may end before its polygon does.
            is_wanted[polygons.holding(self.last_corners[~is_whole])] = True
        return is_wanted


class FaultyParts(NamedTuple):
    """What one finding is about. A fault of a file, a path or an image has no parts."""

    mark: int
    faces: FaceSet  # with all the primitives below its nodes
    others: FaceSet  # the second faces of faults between two
    nodes: tuple[int, ...]
    point: tuple[float, float, float] | None  # of the first place that has one


def highlighted(shader: Shader, mark: int, dots: bool) -> list[Shader]:
    """A marked surface also gets an outline and corner dots that nothing hides, in case it is tiny or covered."""
    if mark == NO_MARK:
        return [replace(shader, tint=_DIMMED)]
    colour = MARK_COLOURS[mark]
    painted = replace(shader, tint=(*colour, _PAINT_OPACITY), faces=Faces.BOTH, opacity=1.0)
    if shader.draw != "fill":
        return [replace(painted, shows_through=True)]
    outline = replace(painted.as_outline().in_colour((*colour, 1.0)), tint=None, shows_through=True)
    passes = [painted, outline]
    if dots:
        passes.append(replace(outline, draw="points", point=_DOT))
    return passes


def is_painted(shader: Shader) -> bool:
    return shader.tint not in (None, _DIMMED)
