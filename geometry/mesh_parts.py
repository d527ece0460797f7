"""The strips, fans and polygons that meshes are made of."""

import numpy as np

from ..schema.arrays import starts_of
from ..schema.base import Array
from ..schema.primitives import MeshParts, Primitives, Shape


def part_starts(primitives: Primitives) -> Array:
    """The first corner of each part."""
    parts = primitives.parts
    before = starts_of(parts.count)[:-1]
    first_of_mesh = np.searchsorted(parts.primitive, parts.primitive)
    result: Array = primitives.corners.start[parts.primitive] + before - before[first_of_mesh]
    return result


def part_triangles(parts: MeshParts) -> Array:
    """How many each has. A quad strip drops a last odd corner."""
    counts = parts.count.astype(np.int64)
    whole = np.where(parts.shape == Shape.QUAD_STRIP, counts // 2 * 2, counts)
    result: Array = np.maximum(whole - 2, 0)
    return result
