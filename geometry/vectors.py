"""Arithmetic on many vectors at once, one to a row."""

import numpy as np

from ..schema.arrays import ranges, starts_of
from ..schema.base import Array

SIX_DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3)])  # +x, +y, +z, -x, -y and -z


def dot(first: Array, second: Array) -> Array:
    result: Array = first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1] + first[..., 2] * second[..., 2]
    return result


def length(vectors: Array) -> Array:
    result: Array = np.sqrt(dot(vectors, vectors))
    return result


def unit(vectors: Array) -> Array:
    """A vector that is zero or not finite gives zero."""
    size = length(vectors)[..., None]
    result: Array = np.divide(vectors, size, out=np.zeros(vectors.shape), where=(size > 0) & (size < np.inf))
    return result


def box_centre(points: Array) -> Array:
    result: Array = (points.min(axis=0) + points.max(axis=0)) / 2
    return result


def box_diagonal(points: Array) -> float:
    return float(length(np.ptp(points, axis=0)))


def transformed(points: Array, matrices: Array) -> Array:
    """All the points under one matrix, or under each of several."""
    result: Array = points @ matrices[..., :3, :3] + matrices[..., 3:, :3]
    return result


def transform_vectors(vectors: Array, matrices: Array, which: Array) -> Array:
    """Each vector times the upper left 3 x 3 of its own matrix."""
    x, y, z = (vectors[:, [axis]] * matrices[which, axis, :3] for axis in range(3))
    result: Array = x + y + z
    return result


def transform_points(points: Array, matrices: Array, which: Array) -> Array:
    result: Array = transform_vectors(points, matrices, which) + matrices[which, 3, :3]
    return result


def normal_matrices(matrices: Array) -> Array:
    """The inverse transposes, but for a positive factor. Unlike those, they exist for flattening matrices too."""
    rows = matrices[:, :3, :3]
    cofactors = np.cross(np.roll(rows, -1, axis=1), np.roll(rows, -2, axis=1))
    result: Array = cofactors * np.where(dot(rows[:, 0], cofactors[:, 0]) < 0, -1, 1)[:, None, None]
    return result


class PolygonRanges:
    """The items of some polygons, picked from a table in which polygon n owns items `start[n]` to `start[n + 1]`."""

    def __init__(self, start: Array, chosen: Array) -> None:
        self.counts = start[chosen + 1] - start[chosen]
        self.items = ranges(start[chosen], self.counts)
        self.start = starts_of(self.counts)

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        result: Array = operation.reduceat(values, self.start[:-1]) if len(values) else values
        return result

    def repeat(self, values: Array) -> Array:
        return np.repeat(values, self.counts, axis=0)

    def sum(self, values: Array) -> Array:
        return self.reduce(np.add, values)

    def mean(self, values: Array) -> Array:
        result: Array = self.sum(values) / self.counts[:, None]
        return result

    def diagonals(self, points: Array) -> Array:
        """Of the box around each polygon."""
        return length(self.reduce(np.maximum, points) - self.reduce(np.minimum, points))

    def following(self, values: Array) -> Array:
        """For each item, the value of the next one around its polygon."""
        after = np.arange(1, len(values) + 1)
        after[self.start[1:] - 1] = self.start[:-1]
        return values[after]

    def normals(self, points: Array) -> Array:
        """By Newell's method, so concave and warped outlines have one too."""
        spokes = points - self.repeat(points[self.start[:-1]])
        return unit(self.sum(np.cross(spokes, self.following(spokes))))
