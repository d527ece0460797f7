"""Cutting triangles and segments, in clip coordinates, down to what lies in front of the eye and near the picture."""

import numpy as np

from ...schema.base import Array
from .camera import DEPTH, Camera, W, X, Y


def distances(clip: Array, camera: Camera, margin: float, plane: int) -> Array:
    """Not negative on the inner side. Plane 0 is the near one; 1 to 4 lie `margin` pixels outside the picture."""
    if plane == 0:
        return clip[..., DEPTH] - camera.near
    axis = X if plane <= 2 else Y
    result: Array
    if plane in (1, 3):
        result = clip[..., axis] + margin * clip[..., W]
    else:
        result = (camera.size[axis] + margin) * clip[..., W] - clip[..., axis]
    return result


PLANES = range(5)


def _crossing(inner: Array, outer: Array, inner_distance: Array, outer_distance: Array) -> Array:
    """Always worked out from the inner end, so that neighbours get the very same point and no crack opens."""
    result: Array = inner + (outer - inner) * (inner_distance / (inner_distance - outer_distance))[:, None]
    return result


def clip_triangles(triangles: Array, camera: Camera, margin: float) -> tuple[Array, Array]:
    """From (n, 3, 4): the pieces that remain, wound as before, and the triangle that each is a piece of."""
    source = np.arange(len(triangles))
    for plane in PLANES:
        distance = distances(triangles, camera, margin, plane)
        inside = distance >= 0
        count = inside.sum(axis=1)
        pieces, sources = [triangles[count == 3]], [source[count == 3]]
        for remaining in (1, 2):
            rows = np.flatnonzero(count == remaining)
            # Each triangle is rotated to start at the corner that is alone on its side of the plane.
            alone = inside[rows] if remaining == 1 else ~inside[rows]
            odd_first = (alone.argmax(axis=1) + np.arange(3)[:, None]) % 3
            (a, b, c), (da, db, dc) = triangles[rows, odd_first], distance[rows, odd_first]
            if remaining == 1:
                new = [(a, _crossing(a, b, da, db), _crossing(a, c, da, dc))]
            else:
                on_ab = _crossing(b, a, db, da)
                new = [(on_ab, b, c), (on_ab, c, _crossing(c, a, dc, da))]
            pieces += [np.stack(corners, axis=1) for corners in new]
            sources += [source[rows]] * len(new)
        triangles, source = np.concatenate(pieces), np.concatenate(sources)
    return triangles, source


def clip_segments(ends: Array, camera: Camera, margin: float) -> Array:
    """From (n, 2, 4): between which two fractions of its length each is inside. The second is less if it never is."""
    span = np.tile([0.0, 1.0], (len(ends), 1))
    for plane in PLANES:
        start, end = distances(ends, camera, margin, plane).T
        crossing = start / (start - end)
        span[:, 0] = np.where(start >= 0, span[:, 0], np.where(end >= 0, np.maximum(span[:, 0], crossing), 2))
        span[:, 1] = np.where((end >= 0) | (start < 0), span[:, 1], np.minimum(span[:, 1], crossing))
    return span


def cuts(ends: Array, owner: Array, camera: Camera, margin: float) -> tuple[Array, Array]:
    """The new edges that clipping gives closed outlines: their ends, and a segment that each starts on."""
    found, starts_on = [np.zeros((0, 2, 4))], [np.zeros(0, np.int64)]
    for plane in PLANES:
        start, end = distances(ends, camera, margin, plane).T
        rows = np.flatnonzero((start >= 0) != (end >= 0))
        points = _crossing(ends[rows, 0], ends[rows, 1], start[rows], end[rows])
        # An outline's crossings lie on one line, where they pair off in order along it.
        along = points[:, X] + np.pi * points[:, Y] + np.e * points[:, DEPTH]
        order = np.lexsort((along, owner[rows]))
        found.append(points[order].reshape(-1, 2, 4))
        starts_on.append(rows[order][::2])
    return np.concatenate(found), np.concatenate(starts_on)
