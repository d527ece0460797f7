"""Which of a finding's faces a close-up frames. They may lie too far apart for all of them to be made out."""

from typing import NamedTuple

import numpy as np

from ...geometry.vectors import SIX_DIRECTIONS, PolygonRanges, box_centre, box_diagonal, length
from ...schema.base import Array
from ..scene.mesh import Mesh
from .stage import Stage

_LEAST_COVER = 0.2  # the squares of the faces' sizes, as a share of that of the box around them
_LEAST_ZOOM_OUT, _MOST_ZOOM_OUT = 1.3, 3.0  # what is framed, in sizes of the focus
_CONTEXT = 0.25  # of the model's size: that much is framed, if the limits above allow it
_MOST_OF_MODEL = 0.5  # a focus that is larger is framed with the whole model


class Focus(NamedTuple):
    polygons: Array  # none, if all that is known is a point
    others: Array  # the second faces that touch them
    points: Array
    framed: Array  # the points that must be in the picture

    @property
    def centre(self) -> Array:
        return box_centre(self.points)

    @property
    def size(self) -> float:
        return box_diagonal(self.points)


def points_of(mesh: Mesh, polygons: Array) -> Array:
    return mesh.points_at(PolygonRanges(mesh.start, polygons).items)


def centres_of(mesh: Mesh, polygons: Array) -> Array:
    return PolygonRanges(mesh.start, polygons).mean(points_of(mesh, polygons))


def focus_on(stage: Stage, faulty: Array, others: Array, first: Array | None) -> Focus:
    """The faulty polygon at the point of the first place, and as many of those near it as leave them plain to see."""
    mesh = stage.mesh
    if len(faulty):
        faulty = _near_first(mesh, faulty, first)
    points = points_of(mesh, faulty) if len(faulty) else np.array([first])
    least, most = points.min(axis=0), points.max(axis=0)
    size = float(length(most - least))
    low, high = (corner[others] for corner in mesh.boxes)
    touches = (low <= most + size / 20).all(axis=1) & (high >= least - size / 20).all(axis=1)
    wanted = np.concatenate([points, points_of(mesh, others[touches & (length(high - low) <= 2 * size)])])
    # Faces that are scattered have their surroundings between them, and need less around them.
    low, high = (corner[faulty] for corner in mesh.boxes)
    cover = min(float(np.sum((high - low) ** 2)) / size**2, 1) if size else 1
    return Focus(faulty, others[touches], points, _framed(stage, wanted, cover))


def _near_first(mesh: Mesh, faulty: Array, first: Array | None) -> Array:
    centres = centres_of(mesh, faulty)
    anchor = centres[0 if first is None else length(centres - first).argmin()]
    faulty = faulty[np.argsort(length(centres - anchor), kind="stable")]
    low, high = (corner[faulty] for corner in mesh.boxes)
    spans = length(np.maximum.accumulate(high) - np.minimum.accumulate(low))
    sizes = length(high - low)
    sizes = np.minimum(sizes, 2 * sizes[0])  # large faces must not make up for a first one that is small
    is_plain = np.cumsum(sizes**2) >= _LEAST_COVER * spans**2
    return faulty[: np.flatnonzero(is_plain)[-1] + 1]


def _framed(stage: Stage, points: Array, cover: float) -> Array:
    centre, size = box_centre(points), box_diagonal(points)
    if size <= 1e-9 * stage.model_size:  # a point is shown among a few polygons of the usual size
        low, high = stage.mesh.boxes
        reach = np.clip(3 * np.median(length(high - low)), stage.model_size / 1000, _CONTEXT * stage.model_size)
        offsets = SIX_DIRECTIONS * reach
    else:
        zoom_out = max(_MOST_ZOOM_OUT * cover**0.5, _LEAST_ZOOM_OUT)
        offsets = (points - centre) * np.clip(_CONTEXT * stage.model_size / size, _LEAST_ZOOM_OUT, zoom_out)
    framed: Array = centre + offsets
    if size >= _MOST_OF_MODEL * stage.model_size:
        framed = np.concatenate([points, stage.model.position])
    return framed
