"""Cutting polygons into triangles."""

import mapbox_earcut
import numpy as np

from ..schema.arrays import spread, starts_of
from ..schema.base import Array
from .draw_polygons import DrawPolygons
from .vectors import PolygonRanges, dot, unit

_STRAIGHT = 1e-9


def triangulate(polygons: DrawPolygons, chosen: Array, first_corners: Array) -> Array:
    """A row of corners for each triangle. Those of each chosen polygon are numbered on from its first corner."""
    offsets, first = _triangles_of_each(polygons, chosen)  # a polygon may be chosen many times, and is cut only once
    owner, triangle = spread(first[chosen], polygons.count[chosen] - 2)
    result: Array = first_corners[owner, None].astype(np.int32) + offsets[triangle]
    return result


def _triangles_of_each(polygons: DrawPolygons, chosen: Array) -> tuple[Array, Array]:
    """The n - 2 triangles of each chosen polygon, as offsets among its n corners; and where each polygon's begin."""
    counts = np.zeros(len(polygons.count), np.int64)
    counts[chosen] = polygons.count[chosen] - 2
    first = starts_of(counts)
    polygon, k = spread(np.zeros(len(counts), np.int64), counts)
    # A fan from the last corner, which cuts a quadrilateral along the diagonal that OpenGL drivers choose.
    triangles = np.stack([k, k + 1, polygons.count[polygon] - 1], axis=1).astype(np.int32)

    larger = np.flatnonzero(counts > 1)  # than a triangle
    ranges = PolygonRanges(polygons.start, larger)
    points = polygons.points(ranges)
    normals = ranges.normals(points)
    edges = unit(ranges.following(points) - points)
    turns = dot(np.cross(edges, ranges.following(edges)), ranges.repeat(normals))
    # A repeated corner or a spike has no turn, and so can hide a dent.
    suspect = (turns < -_STRAIGHT) | ((turns < _STRAIGHT) & (dot(edges, ranges.following(edges)) <= 0))
    may_be_concave = ranges.reduce(np.logical_or, suspect) & normals.any(axis=1)
    for number in np.flatnonzero(may_be_concave).tolist():
        ears = _ears(points[ranges.start[number] : ranges.start[number + 1]], normals[number])
        slots = triangles[first[larger[number]] : first[larger[number] + 1]]
        slots[:] = 0
        slots[: len(ears)] = ears[: len(slots)]
    return triangles, first


def _ears(outline: Array, normal: Array) -> Array:
    flat = np.delete(outline - outline[0], np.abs(normal).argmax(), axis=1)
    ears = mapbox_earcut.triangulate_float64(np.ascontiguousarray(flat), np.array([len(flat)], np.uint32))
    triangles: Array = np.array(ears).reshape(-1, 3)
    a, b, c = outline[triangles.T]
    backwards = dot(np.cross(b - a, c - a), normal) < 0
    triangles[backwards] = triangles[backwards, ::-1]
    return triangles
