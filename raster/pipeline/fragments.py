"""Samples that are to be coloured, and the interpolation of corner values to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.vectors import PolygonRanges
from ...schema.base import Array
from ..scene.mesh import Mesh
from .jit import kernel


@kernel("void(f8[:, ::1], i4[:, ::1], i4[::1], f8[:, :, ::1], f8[:, :, ::1])")
def _interpolate(values: Array, corners: Array, which: Array, weights: Array, result: Array) -> None:
    for n in range(len(which)):
        a, b, c = corners[which[n], 0], corners[which[n], 1], corners[which[n], 2]
        for column in range(values.shape[1]):
            # From differences, so that a value that all three corners share comes out exactly.
            first = values[a, column]
            to_second, to_third = values[b, column] - first, values[c, column] - first
            result[n, 0, column] = weights[n, 0, 1] * to_second + weights[n, 0, 2] * to_third + first
            if result.shape[1] > 1:
                result[n, 1, column] = weights[n, 1, 1] * to_second + weights[n, 1, 2] * to_third
                result[n, 2, column] = weights[n, 2, 1] * to_second + weights[n, 2, 2] * to_third


def interpolate(values: Array, corners: Array, which: Array, weights: Array, derivatives: bool = True) -> Array:
    """For each sample a row of the values, and then rows of their change per pixel in x and in y."""
    result = np.empty((len(which), 3 if derivatives else 1, values.shape[1]))
    _interpolate(np.ascontiguousarray(values, np.float64), corners, which, weights, result)
    return result


@dataclass
class Fragments:
    """A line is a triangle with two corners the same, and a point one with three."""

    mesh: Mesh
    corners: Array  # (elements, 3)
    element_polygon: Array
    element: Array  # this and the rest are by sample
    pixel: Array  # counted from the top left of the picture
    # (samples, 3, 3): the weights of the corners; then their change per pixel in x and in y. A sample's numbers lie
    # together, since rows that are a power of two long would push each other out of the processor's cache.
    weights: Array

    def only(self, chosen: Array) -> "Fragments":
        weights = self.weights.take(chosen, axis=0)
        return Fragments(
            self.mesh, self.corners, self.element_polygon, self.element[chosen], self.pixel[chosen], weights
        )

    @cached_property
    def polygon(self) -> Array:
        result: Array = self.element_polygon[self.element]
        return result

    def with_derivatives(self, by_corner: Array) -> Array:
        return interpolate(by_corner, self.corners, self.element, self.weights)

    @cached_property
    def patch(self) -> "Patch":
        return Patch(self)


class Patch:
    """Just the polygons that some fragments lie on, for what is worked out anew in each view."""

    def __init__(self, fragments: Fragments) -> None:
        mesh, self._weights = fragments.mesh, fragments.weights
        elements, element = np.unique(fragments.element, return_inverse=True)
        self.polygons, polygon = np.unique(fragments.element_polygon[elements], return_inverse=True)
        self.ranges = PolygonRanges(mesh.start, self.polygons)
        self.vertices = mesh.vertex[self.ranges.items]
        self.polygon_of_sample = polygon[element]
        shift = self.ranges.start[:-1] - mesh.start[self.polygons]
        self._corners = (fragments.corners[elements] + shift[polygon, None]).astype(np.int32)
        self._element = element.astype(np.int32)

    def at_samples(self, by_corner: Array) -> Array:
        """A row for each column of `by_corner`."""
        values = interpolate(by_corner, self._corners, self._element, self._weights, derivatives=False)
        return np.ascontiguousarray(values[:, 0].T)

    def with_derivatives(self, by_corner: Array) -> Array:
        return interpolate(by_corner, self._corners, self._element, self._weights)
