"""Points whose convex hull is sure to hold all that a node can draw, for working out its bounding volume."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..schema.arrays import grouped_by
from ..schema.base import Array
from ..schema.nodes import External, Geometry
from ..schema.scene import Scene
from .transforms import placements
from .vectors import transformed

_MOST_POINTS = 4096  # more are replaced by the corners of their box


class Enclosure(NamedTuple):
    points: Array  # in the node's own coordinates
    is_whole: bool  # False if it holds an external, or what moves or turns at run time


@np.errstate(all="ignore")
def enclosures(scene: Scene) -> dict[int, Enclosure]:
    """By node. Hidden faces and morph targets count."""
    primitives, own = scene.primitives, _vertices_by_node(scene)
    is_billboard = np.array([bool(appearance.billboard) for appearance in primitives.appearances], bool)
    with_billboards = set(primitives.node[is_billboard[primitives.appearance]].tolist())
    found: dict[int, Enclosure] = {}
    in_parent: dict[int, Array] = {}
    for index in reversed(scene.parents_first(with_models=True)):
        node = scene.nodes[index]
        parts = [primitives.vertices.location[own.get(index, [])], *(in_parent[child] for child in node.children)]
        moves = index in with_billboards or (type(node) is Geometry and node.dof)
        is_whole = not moves and type(node) is not External and all(found[child].is_whole for child in node.children)
        found[index] = Enclosure(_thinned(np.concatenate(parts)), is_whole)
        in_parent[index] = placed_points(found[index].points, placements(node))
    return found


@np.errstate(all="ignore")
def placed_points(points: Array, matrices: Array | None) -> Array:
    """Points that enclose those given under each of some matrices."""
    if matrices is None:
        return points
    if len(points) * len(matrices) > _MOST_POINTS:
        points = _box_corners(points)
    return _thinned(transformed(points, matrices).reshape(-1, 3))


def _thinned(points: Array) -> Array:
    points = points[np.isfinite(points).all(axis=1)]
    return _box_corners(points) if len(points) > _MOST_POINTS else points


def _box_corners(points: Array) -> Array:
    return np.array(list(product(*zip(points.min(axis=0), points.max(axis=0), strict=True))))


def _vertices_by_node(scene: Scene) -> dict[int, Array]:
    primitives = scene.primitives
    tables = primitives.corners, primitives.morphs
    vertices = np.concatenate([table.vertex for table in tables])
    owners = np.concatenate([np.repeat(primitives.node, np.diff(table.start)) for table in tables])
    return {node: np.unique(some) for node, some in grouped_by(vertices, owners).items()}
