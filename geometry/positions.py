"""Where the parts of a scene stand, in the file's units with transforms applied. NaN stands for nowhere."""

from functools import cached_property

import numpy as np

from ..schema.arrays import spread, starts_of
from ..schema.base import Array
from ..schema.nodes import Feature, Instance
from ..schema.scene import Scene
from ..schema.visits import Visits
from .face_table import FaceTable
from .transforms import placements
from .vectors import transform_points, transformed


class Positions:
    """What is placed several times is taken where it is placed first."""

    def __init__(self, scene: Scene, visits: Visits) -> None:
        self._scene, self._visits = scene, visits
        self._matrices: dict[int, Array] = {-1: np.eye(4)}  # by visit

    def above(self, visit: int) -> int:
        """The visit to the parent, or to the first instance of a model; -1 at the top."""
        parent = self._visits.parent[visit]
        return parent if parent >= 0 else self._first_instances.get(self._visits.node[visit], -1)

    @cached_property
    def _first_instances(self) -> dict[int, int]:
        """By the node of a model."""
        nodes, found = self._scene.nodes, {}
        for index in reversed(self._scene.parents_first() if self._scene.models else []):
            if type(nodes[index]) is Instance and nodes[index].children and index in self._visits.first_to:
                found[nodes[index].children[0]] = self._visits.first_to[index]
        return found

    def matrix(self, visit: int) -> Array:
        """From the coordinates of what a node holds to those of the file."""
        unknown = []
        while visit not in self._matrices:
            unknown.append(visit)
            visit = self.above(visit)
        matrix = self._matrices[visit]
        for visit in reversed(unknown):
            own = placements(self._scene.nodes[self._visits.node[visit]])
            if own is not None:
                matrix = own[0] @ matrix
            self._matrices[visit] = matrix
        return matrix

    def placed(self, points: Array, nodes: Array, visits: Array) -> Array:
        """Each point is in the coordinates of a node, along a visit to it; -1 stands for the first."""
        pairs = zip(nodes.tolist(), visits.tolist(), strict=True)
        along = [visit if visit >= 0 else self._visits.first_to.get(node, -1) for node, visit in pairs]
        numbers = {visit: number for number, visit in enumerate(dict.fromkeys(along))}
        if len(numbers) == 1:  # as for most findings, of which a file may have thousands
            return transformed(points, self.matrix(along[0]))
        matrices = np.array([self.matrix(visit) for visit in numbers]).reshape(-1, 4, 4)
        return transform_points(points, matrices, np.array([numbers[visit] for visit in along], np.int64))

    def of_primitives(self, rows: Array, visits: Array) -> Array:
        """The mean of each one's vertices."""
        primitives = self._scene.primitives
        start = primitives.corners.start
        owner, corners = spread(start[rows], start[rows + 1] - start[rows])
        sums = _sums(primitives.vertices.location[primitives.corners.vertex[corners]], owner, len(rows))
        return self.placed(sums[:, :3] / sums[:, 3:], primitives.node[rows], visits)

    def of_faces(self, faces: FaceTable, chosen: Array) -> Array:
        distinct, number = np.unique(chosen, return_inverse=True)
        centres = np.empty((len(distinct), 3))
        for batch in faces.batches(distinct):
            centres[np.searchsorted(distinct, batch.faces)] = batch.points.mean(axis=1).T
        return self.placed(centres[number], faces.nodes(chosen), faces.visits(chosen))

    def of_node(self, index: int) -> Array:
        """The mean of the vertices at and below it."""
        total = self._sums_by_node[index]
        point: Array = (total / total[3]) @ self.matrix(self._visits.first_to.get(index, -1))
        return point[:3]

    @cached_property
    def _sums_by_node(self) -> Array:
        scene, primitives = self._scene, self._scene.primitives
        owner = np.repeat(primitives.node, np.diff(primitives.corners.start))
        sums = _sums(primitives.vertices.location.take(primitives.corners.vertex, axis=0), owner, len(scene.nodes))
        in_parent = sums.copy()
        for index in reversed(scene.parents_first(with_models=True)):
            node = scene.nodes[index]
            if type(node) is Feature and node.locations:
                sums[index] += [*np.sum(node.locations, axis=0), len(node.locations)]
            if node.children:
                sums[index] += in_parent.take(node.children, axis=0).sum(axis=0)
            own = placements(node)
            in_parent[index] = sums[index] if own is None else sums[index] @ own[0]
        return sums

    def primitive_at(self, node: int, position: int) -> int | None:
        """The row of the node's primitive that starts last before a position in the file."""
        rows, positions, start = self._primitives_by_node
        before = int(np.searchsorted(positions[start[node] : start[node + 1]], position, side="right"))
        return int(rows[start[node] + before - 1]) if before else None

    @cached_property
    def _primitives_by_node(self) -> tuple[Array, Array, Array]:
        primitives = self._scene.primitives
        rows = np.lexsort((primitives.position, primitives.node))
        counts = np.bincount(primitives.node, minlength=len(self._scene.nodes))
        return rows, primitives.position[rows].astype(np.int64), starts_of(counts)


def _sums(points: Array, owner: Array, count: int) -> Array:
    """For each owner: the sum of its finite points, and how many they are."""
    finite = np.isfinite(points)
    if not finite.all():
        points, owner = points[finite.all(axis=1)], owner[finite.all(axis=1)]
    columns = [np.bincount(owner, weights, count) for weights in (*points.T, None)]
    return np.array(columns, np.float64).T
