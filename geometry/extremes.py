"""The outermost points of all that lies below a node, without expanding its instances."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from ..schema.arrays import grouped, ranges
from ..schema.base import Array
from ..schema.scene import Scene
from .transforms import placements
from .vectors import transformed

_DIRECTIONS = np.array([each for each in product((-1.0, 0.0, 1.0), repeat=3) if any(each)]).T
_FEW_POINTS = 256
_POINTS_AT_ONCE = 2**14


@np.errstate(all="ignore")
def extreme_points(scene: Scene, wanted: Iterable[int]) -> dict[int, Array]:
    """For some nodes and those below, points in the node's own coordinates. Hidden faces and externals are left out.

    They are true vertices, so they never reach further than the geometry does, as a box around turned boxes would. They
    reach exactly as far along the axes, unless a transform in between turns by an odd angle.
    """
    own = _vertices_by_node(scene)
    points: dict[int, Array] = {}
    in_parent: dict[int, Array] = {}
    for index in reversed(scene.at_and_below(wanted)):
        node = scene.nodes[index]
        parts = [in_parent[child] for child in node.children]
        if index in own:
            parts.append(scene.primitives.vertices.location[np.unique(own[index])])
        points[index] = _outermost(np.concatenate(parts)) if parts else np.zeros((0, 3))
        in_parent[index] = placed(points[index], placements(node))
    return points


@np.errstate(all="ignore")
def placed(points: Array, matrices: Array | None) -> Array:
    """The outermost of the points under each of some matrices."""
    if matrices is None:
        return points
    return _outermost(transformed(points, matrices).reshape(-1, 3))


def _vertices_by_node(scene: Scene) -> dict[int, Array]:
    primitives, start = scene.primitives, scene.primitives.corners.start
    is_hidden = np.array([bool(appearance.hidden) for appearance in primitives.appearances], bool)
    rows = np.flatnonzero(~is_hidden[primitives.appearance] & (np.diff(start) > 0))
    counts = start[rows + 1] - start[rows]
    nodes, group = np.unique(primitives.node[rows], return_inverse=True)
    vertices = grouped(primitives.corners.vertex[ranges(start[rows], counts)], np.repeat(group, counts))
    return dict(zip(nodes.tolist(), vertices, strict=True))


def _outermost(points: Array) -> Array:
    points = points[np.isfinite(points).all(axis=1)]
    while len(points) > _FEW_POINTS:
        batches = np.split(points, range(_POINTS_AT_ONCE, len(points), _POINTS_AT_ONCE))
        points = np.concatenate([batch[(batch @ _DIRECTIONS).argmax(axis=0)] for batch in batches])
    return points
