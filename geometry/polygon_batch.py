"""The geometry of a batch of faces. Arrays are shaped (axis, corner, face), or the last of those that they need."""

from functools import cached_property

import numpy as np

from ..schema.base import Array
from ..schema.primitives import Primitives

ROUNDING = 1e-6  # of a face's size: about what passing through 32-bit numbers does to it
_SLIVER = 1e-3
_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])


def dot(a: Array, b: Array) -> Array:
    result: Array = np.add.reduce(a * b)
    return result


def cross(a: Array, b: Array) -> Array:
    result: Array = a.take(_NEXT, 0) * b.take(_PREVIOUS, 0) - a.take(_PREVIOUS, 0) * b.take(_NEXT, 0)
    return result


def length(vectors: Array) -> Array:
    result: Array = np.sqrt(dot(vectors, vectors))
    return result


def unit(vectors: Array) -> Array:
    """A zero vector stays zero."""
    result: Array = vectors / np.maximum(length(vectors), 1e-150)
    return result


def following(values: Array) -> Array:
    """What the next corner has."""
    return np.concatenate([values[..., 1:, :], values[..., :1, :]], axis=-2)


def gather(column: Array, indices: Array) -> Array:
    """Rows of a column of vectors, for indices shaped (corner, face)."""
    return np.ascontiguousarray(column.take(indices, 0).transpose(2, 0, 1), np.float64)


def _greatest(vectors: Array) -> Array:
    """The longest vector of each face."""
    return vectors[:, dot(vectors, vectors).argmax(axis=0), np.arange(vectors.shape[-1])]


class PolygonBatch:
    """Faces that have the same number of corners."""

    def __init__(self, primitives: Primitives, faces: Array, corners: Array) -> None:
        self._primitives, self.faces, self.corners = primitives, faces, corners
        self.vertices: Array = primitives.corners.vertex.take(corners)

    def only(self, chosen: Array) -> "PolygonBatch":
        return PolygonBatch(self._primitives, self.faces[chosen], self.corners[:, chosen])

    @cached_property
    def points(self) -> Array:
        return gather(self._primitives.vertices.location, self.vertices)

    @cached_property
    def offsets(self) -> Array:
        """The corners relative to the first, which keeps the precision of a face that is far from the origin."""
        result: Array = self.points - self.points[:, :1]
        return result

    @cached_property
    def size(self) -> Array:
        """The diagonal of the box around it."""
        return length(self.offsets.max(axis=1) - self.offsets.min(axis=1))

    @property
    def edge_lengths(self) -> Array:
        """From each corner to the next."""
        return length(following(self.offsets) - self.offsets)

    @cached_property
    def tolerance(self) -> Array:
        """Distances up to this may be due to rounding alone."""
        result: Array = ROUNDING * self.size + 1e-15 * length(self.points[:, 0])
        return result

    @cached_property
    def _fan(self) -> Array:
        return cross(self.offsets[:, 1:-1], self.offsets[:, 2:])

    @cached_property
    def area_vector(self) -> Array:
        """Towards the front, and as long as twice the area."""
        result: Array = self._fan.sum(axis=1)
        return result

    @property
    def has_area(self) -> Array:
        result: Array = length(self.area_vector) > self.tolerance * self.size
        return result

    @property
    def is_broad(self) -> Array:
        """Not a sliver. A sliver is hardly seen, and which way it faces is a matter of chance."""
        result: Array = length(self.area_vector) > np.maximum(_SLIVER * self.size, self.tolerance) * self.size
        return result

    @cached_property
    def normal(self) -> Array:
        if len(self.corners) == 3:
            return unit(self.area_vector)
        # The halves of a bow tie cancel out, and then its largest triangle tells the plane.
        largest = _greatest(self._fan)
        largest *= np.where(dot(largest, self.area_vector) < 0, -1, 1)
        is_reliable = 2 * length(self.area_vector) > length(largest)
        return unit(np.where(is_reliable, self.area_vector, largest))

    @cached_property
    def heights(self) -> Array:
        """Of the corners above the plane through the first."""
        return dot(self.offsets, self.normal[:, None])

    @cached_property
    def flat(self) -> Array:
        """The corners in two axes of the face's plane, seen from its front."""
        along = unit(_greatest(self.offsets))
        across = cross(self.normal, along)
        return np.array([dot(self.offsets, along[:, None]), dot(self.offsets, across[:, None])])
