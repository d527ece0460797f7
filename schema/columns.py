"""A scene's primitives as the arrays that the API promises, apart from how they are stored."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType

import numpy as np

from .base import Array
from .primitives import Primitives


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


class Columns:
    """Read-only arrays. Primitive p has the corners `corner_starts[p]` to `corner_starts[p + 1]`."""

    def __init__(self, primitives: Primitives) -> None:
        self._primitives = primitives

    def __reduce__(self) -> tuple[type["Columns"], tuple[Primitives]]:
        return Columns, (self._primitives,)

    @property
    def kinds(self) -> Array:
        """By primitive."""
        return read_only(self._primitives.kind)

    @property
    def nodes(self) -> Array:
        """By primitive: the index of its node."""
        return read_only(self._primitives.node)

    @property
    def colours(self) -> Array:
        """By primitive: red, green, blue and alpha; NaN if it states none."""
        return read_only(self._primitives.colour)

    @property
    def corner_starts(self) -> Array:
        """By primitive: its first corner. One more row holds the number of corners."""
        return read_only(self._primitives.corners.start)

    @property
    def corner_vertices(self) -> Array:
        """By corner: the index of its vertex."""
        return read_only(self._primitives.corners.vertex)

    @cached_property
    def coordinates(self) -> Mapping[int, Array]:
        """By layer, then by corner: s and t; NaN if it has none."""
        corners, layers = self._primitives.corners, {}
        for layer, column in corners.coordinates.items():
            is_stated = (corners.layers >> layer & 1).astype(bool)
            layers[layer] = read_only(np.where(is_stated[:, None], column, np.nan))
        return MappingProxyType(layers)

    @property
    def locations(self) -> Array:
        """By vertex: x, y and z, without any transform."""
        return read_only(self._primitives.vertices.location)

    @cached_property
    def normals(self) -> Array:
        """By vertex: x, y and z; NaN if it has none."""
        vertices = self._primitives.vertices
        if vertices.normal is None or vertices.has_normal is None:
            return np.broadcast_to(np.nan, vertices.location.shape)
        return read_only(np.where(vertices.has_normal[:, None], vertices.normal, np.nan))
