"""The samples that lines and points cover. A line is one pixel wide, and a point is a disc."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.vectors import PolygonRanges, dot
from ...schema.arrays import spread
from ...schema.base import Array
from ..scene.mesh import Mesh
from ..scene.shaders import Faces
from .camera import DEPTH, Camera, W
from .clipping import clip_segments, cuts

_BATCH = 2**19
_JUST_INSIDE = -0.5  # pixels; where the picture's own edge cuts a hollow surface
_MIN_RADIUS = 0.7072  # reaches a sample from anywhere


class Window(NamedTuple):
    """Rows of the picture, and where in each pixel its sample lies."""

    width: int
    first_row: int
    rows: int
    offset: tuple[float, float]


class StrokeSamples(NamedTuple):
    """The samples of a window that some lines or points cover."""

    element: Array
    pixel: Array
    depth: Array
    along: Array  # the weight of a line's second corner
    reach: Array  # how many pixels from it the true line or point may lie


def _batches(counts: Array) -> list[Array]:
    if not len(counts):
        return []
    batch = np.cumsum(counts) // _BATCH
    return np.split(np.arange(len(counts)), np.flatnonzero(np.diff(batch)) + 1)


def _is_seen(faces: Array, facing: Array) -> Array:
    """What has no direction counts as facing the eye."""
    result: Array = (faces == Faces.BOTH) | ((faces == Faces.FRONT) == (facing >= 0))
    return result


class Lines:
    def __init__(self, mesh: Mesh, camera: Camera, position: Array, clip: Array) -> None:
        segments = mesh.segments
        faces = mesh.of_shader("faces", np.arange(len(mesh.count)))
        sided = np.intersect1d(np.flatnonzero(faces), mesh.polygon[segments[:, 0]])
        ranges, facing = PolygonRanges(mesh.start, sided), np.zeros(len(faces))
        points = position[mesh.vertex[ranges.items]]
        facing[sided] = dot(ranges.normals(points), camera.towards_eye(ranges.mean(points)))
        segments = segments[_is_seen(faces, facing)[mesh.polygon[segments[:, 0]]]]

        ends, polygon = clip[mesh.vertex[segments]], mesh.polygon[segments[:, 0]]
        hollow = np.flatnonzero(mesh.of_shader("is_pex", polygon))
        cut_ends, starts_on = cuts(ends[hollow], polygon[hollow], camera, _JUST_INSIDE)
        ends = np.concatenate([ends, cut_ends])
        segments = np.concatenate([segments, segments[hollow[starts_on]][:, [0, 0]]])
        # A cut along the near plane must not be lost to rounding.
        ends[len(polygon) :, :, DEPTH] = np.maximum(cut_ends[..., DEPTH], camera.near)

        span = clip_segments(ends, camera, 1)
        kept = np.flatnonzero(span[:, 0] <= span[:, 1])
        self._span, ends = span[kept], ends[kept]
        ends = ends[:, :1] + self._span[..., None] * (ends[:, 1:] - ends[:, :1])
        self._screen, self._w, self._depth = ends[..., :2] / ends[..., [W]], ends[..., W], ends[..., DEPTH]
        self._top, self._bottom = self._screen[..., 1].min(axis=1), self._screen[..., 1].max(axis=1)
        self.corners = np.ascontiguousarray(segments[kept][:, [0, 1, 1]])
        self.polygon = mesh.polygon[self.corners[:, 0]]

    def samples(self, window: Window) -> Iterator[StrokeSamples]:
        """One sample for each step along a line's longer direction."""
        above, below = window.first_row - 1, window.first_row + window.rows + 1
        chosen = np.flatnonzero((self._bottom >= above) & (self._top <= below))
        start = self._screen[chosen, 0] - window.offset
        run = self._screen[chosen, 1] - self._screen[chosen, 0]
        steep = np.abs(run[:, 1]) > np.abs(run[:, 0])
        major_start, major_run = (np.where(steep, each[:, 1], each[:, 0]) for each in (start, run))
        within = np.clip(np.nan_to_num((np.array([[above - 1], [below]]) - start[:, 1]) / run[:, 1]), 0, 1)
        steps = np.floor(major_start + within * major_run + 0.5).astype(np.int64)
        first, counts = steps.min(axis=0), np.ptp(steps, axis=0) + 1
        for batch in _batches(counts):
            line, step = spread(first[batch], counts[batch])
            line = batch[line]
            part = np.clip(np.nan_to_num((step - major_start[line]) / major_run[line]), 0, 1)
            x, y = np.floor(start[line] + part[:, None] * run[line] + 0.5).astype(np.int64).T
            x, y = np.where(steep[line], x, step), np.where(steep[line], step, y) - window.first_row
            inside = (x >= 0) & (x < window.width) & (y >= 0) & (y < window.rows)
            element, part = chosen[line[inside]], part[inside]
            w, depth, span = self._w[element].T, self._depth[element].T, self._span[element].T
            part = part * w[0] / (part * w[0] + (1 - part) * w[1])  # from the screen back to space
            along, pixel = span[0] + part * (span[1] - span[0]), (y * window.width + x)[inside]
            yield StrokeSamples(element, pixel, depth[0] + part * (depth[1] - depth[0]), along, np.ones(len(part)))


class Points:
    def __init__(self, mesh: Mesh, camera: Camera, position: Array, clip: Array) -> None:
        vertex, polygon = mesh.vertex[mesh.points], mesh.polygon[mesh.points]
        facing = dot(mesh.normal[vertex], camera.towards_eye(position[vertex]))
        kept = _is_seen(mesh.of_shader("faces", polygon), facing) & (clip[vertex, DEPTH] >= camera.near)
        self.corners = np.repeat(mesh.points[kept, None], 3, axis=1)
        self.polygon, own = polygon[kept], clip[vertex[kept]]
        styles = np.array([(each.point.size, each.point.min_pixels, each.point.max_pixels) for each in mesh.shaders])
        size, least, most = styles[mesh.shader[self.polygon]].T
        true_size = size * mesh.point_scale[kept] * camera.scale / own[:, W]
        diameter = np.fmin(np.fmax(np.fmin(true_size, most), least), max(camera.size))
        self._radius = np.fmax(diameter / 2, _MIN_RADIUS)
        self._centre, self._depth = own[:, :2] / own[:, [W]], own[:, DEPTH]

    def samples(self, window: Window) -> Iterator[StrokeSamples]:
        centre, radius = self._centre - window.offset - (0, window.first_row), self._radius[:, None]
        low = np.maximum(np.ceil(centre - radius), 0)
        sides = np.minimum(np.floor(centre + radius) + 1, (window.width, window.rows)) - low
        chosen = np.flatnonzero((sides > 0).all(axis=1))
        low, sides = low[chosen].astype(np.int64), sides[chosen].astype(np.int64)
        for batch in _batches(sides.prod(axis=1)):
            point, cell = spread(np.zeros(len(batch), np.int64), sides[batch].prod(axis=1))
            point = batch[point]
            row, column = np.divmod(cell, sides[point, 0])
            element, place = chosen[point], low[point] + np.stack([column, row], axis=1)
            inside = np.hypot(*(place - centre[element]).T) <= self._radius[element]
            element, pixel = element[inside], place[inside] @ np.array([1, window.width])
            yield StrokeSamples(element, pixel, self._depth[element], np.zeros(len(element)), self._radius[element] + 1)
