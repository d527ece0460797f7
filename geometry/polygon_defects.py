"""What is wrong with the outline of each face that has over three corners. A triangle is always flat and convex."""

import numpy as np

from ..schema.base import Array
from .face_table import FaceTable
from .hulls import Hulls
from .pair_search import PairSearch
from .polygon_batch import PolygonBatch, dot, following, length


class PolygonDefects:
    """Columns by face. One that crosses itself or has no area is neither dented nor warped."""

    def __init__(self, faces: FaceTable) -> None:
        self.crosses = np.zeros(len(faces), bool)
        self.cut_short = np.zeros(len(faces), bool)  # it may cross itself, but not all of its edges were compared
        self.dent = np.zeros(len(faces), np.float32)  # the sharpest inward turn, in degrees
        self.warp = np.zeros(len(faces), np.float32)  # thickness over size
        for batch in faces.batches((faces.count > 3).nonzero()[0]):
            turns, unsure = _turns(batch)
            dent = -turns.min(axis=0)
            # A simple outline turns once around. One that does and has no dent is convex.
            crosses = (np.abs(np.abs(turns.sum(axis=0)) - 360) > 180) & ~unsure
            doubtful = ~crosses & (unsure | ((dent > 0.01) & (len(batch.corners) > 4)))
            if doubtful.any():
                crosses[doubtful], self.cut_short[batch.faces[doubtful]] = _edges_cross(batch.only(doubtful))
            is_plain = batch.has_area & ~crosses
            self.crosses[batch.faces] = crosses
            self.dent[batch.faces] = np.where(is_plain, dent, 0)
            warp = np.ptp(batch.heights, axis=0) / np.maximum(batch.size, 1e-150)
            self.warp[batch.faces] = np.where(is_plain, warp, 0)


def _cross_2d(a: Array, b: Array) -> Array:
    result: Array = a[0] * b[1] - a[1] * b[0]
    return result


def _clearance(span: Array, tolerance: Array) -> Array:
    """How far an edge must pass another to cross it. Coordinates that were typed or rounded miss by a little."""
    result: Array = np.clip(span / 100, tolerance, 100 * tolerance)
    return result


def _turns(batch: PolygonBatch) -> tuple[Array, Array]:
    """Degrees to the left at each corner, and which outlines have a spike or a tiny edge, whose turn is unsure."""
    edges = following(batch.flat) - batch.flat
    spans = length(edges)
    is_real = spans > batch.tolerance
    is_tiny = (spans > 0) & (spans <= _clearance(spans.mean(axis=0), batch.tolerance))
    if not is_real.all():
        # An edge between repeated corners takes the direction of the one before it.
        number_if_real = np.where(is_real, np.arange(len(is_real))[:, None], -1)
        latest = np.maximum.accumulate(number_if_real)
        latest = np.where(latest < 0, latest[-1], latest)  # before the first real edge comes the last
        edges = np.take_along_axis(edges, latest[None], axis=1)
    after = following(edges)
    leftwards = _cross_2d(edges, after)
    turns = np.degrees(np.arctan2(leftwards, dot(edges, after)))
    is_spike = np.abs(turns) > 179.9
    turns[is_spike & (np.abs(leftwards) <= batch.tolerance * batch.size)] = 0  # straight back is neither way
    return turns, np.asarray((is_spike | is_tiny).any(axis=0) | ~is_real.any(axis=0))


def _edges_cross(batch: PolygonBatch) -> tuple[Array, Array]:
    """Which do, and which are left in doubt. The cut that leads to a hole and back only touches itself."""
    start, end = batch.flat.reshape(2, -1), following(batch.flat).reshape(2, -1)
    face = np.tile(np.arange(len(batch.faces)), len(batch.corners))
    spans = length(end - start)
    clearance = _clearance(spans, batch.tolerance[face])

    def straddles(edge: Array, line: Array) -> Array:
        origin = start[:, line]
        direction = end[:, line] - origin
        sides = _cross_2d(direction, start[:, edge] - origin), _cross_2d(direction, end[:, edge] - origin)
        margin = clearance[edge] * spans[line]
        result: Array = (np.minimum(*sides) < -margin) & (np.maximum(*sides) > margin)
        return result

    crosses = np.zeros(len(batch.faces), bool)
    search = PairSearch(face, Hulls(np.stack([start, end], axis=1), np.zeros((2, 0, len(face)))))
    for first, second in search:
        crossing = straddles(first, second) & straddles(second, first)
        crosses[face[first[crossing]]] = True
        if crosses.all():
            break
    return crosses, ~crosses & search.cut_short.reshape(batch.corners.shape).any(axis=0)
