"""Where each part of a scene, and of the files that it refers to, stands in the world."""

import numpy as np

from ...geometry.transforms import placements
from ...schema import limits
from ...schema.arrays import starts_of
from ...schema.base import Array
from ...schema.scene import Scene
from ...schema.visits import Visits
from ..marks import MarksOf
from ..options import Options
from .draw_graph import DrawGraph, DrawNode, Edge, PlacedFile, PlacedNode, draw_graph, too_many

# A placement is three matrices. They lead from a node's own coordinates to those of:
WORLD = 0
FILE = 1  # where an image's anchor lies
HOLDER = 2  # the node that holds the functions in force, where their anchors lie


def place(
    scene: Scene, options: Options, marks_of: MarksOf | None, warnings: list[str], forced: frozenset[int] = frozenset()
) -> list[PlacedFile]:
    """The first file is `scene`. A scene past the limits is refused before anything is expanded."""
    graph = draw_graph(scene, options, marks_of, warnings, forced=forced)
    _refuse_if_too_many(graph)
    _propagate_placements(graph.starts, graph.edges)
    return graph.files


def _refuse_if_too_many(graph: DrawGraph) -> None:
    placed = corners = 0
    for drawn, count in graph.times_placed():
        placed, corners = placed + count, corners + count * drawn.file.corners_at[drawn.visit]
        if placed > limits.PLACED_NODES:
            raise too_many(limits.PLACED_NODES, "nodes")
        if corners > limits.PLACED_CORNERS:
            raise too_many(limits.PLACED_CORNERS, "vertices")


def _entering(outside: Array, matrix: Array) -> Array:
    inside = np.empty_like(outside)
    inside[:] = np.eye(4)
    inside[:, WORLD] = matrix @ outside[:, WORLD]
    return inside


def holds_anchors(visits: Visits, visit: int) -> bool:
    """Whether the node brings mapping functions of its own with an anchor, which then lies in its coordinates."""
    functions = visits.scopes[visits.scope[visit]].appearance.functions
    parent = visits.parent[visit]
    inherited = visits.scopes[visits.scope[parent]].appearance.functions if parent >= 0 else ()
    return any(function.anchor for function in functions) and functions != inherited


def _propagate_placements(starts: list[tuple[DrawNode, Array]], edges: dict[DrawNode, list[Edge]]) -> None:
    """A node without a transform shares its parent's array, so its vertices can be shared too."""
    incoming = {drawn: [np.array([[matrix] * 3])] for drawn, matrix in starts}
    for drawn, outgoing in edges.items():
        file, paths = drawn.file, incoming.pop(drawn)
        here = paths[0] if len(paths) == 1 else np.concatenate(paths)
        own = placements(drawn.node)
        if own is not None:
            here = (own[:, None, None] @ here).reshape(-1, 3, 4, 4)
        if holds_anchors(file.visits, drawn.visit):
            here = here.copy()
            here[:, HOLDER] = np.eye(4)
        if file.corners_at[drawn.visit]:
            file.placed_nodes.append(PlacedNode(drawn.visit, drawn.rows, here, drawn.mark))
        for edge in outgoing:
            incoming.setdefault(edge.child, []).append(here if edge.entry is None else _entering(here, edge.entry))


def placement_table(placed_nodes: list[PlacedNode]) -> tuple[Array, Array, Array]:
    """The distinct placements, and for each placed node its first one and how many it has."""
    arrays = {id(each.placements): each.placements for each in placed_nodes}
    starts = starts_of(np.array([len(array) for array in arrays.values()]))
    first = dict(zip(arrays, starts.tolist(), strict=False))
    spans = np.array([(first[id(each.placements)], len(each.placements)) for each in placed_nodes])
    return np.concatenate(list(arrays.values())), spans[:, 0], spans[:, 1]
