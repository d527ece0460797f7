"""Which nodes are always drawn together in one system of coordinates, and what the transforms above do to it."""

from functools import cached_property

import numpy as np

from ..schema.base import Array
from ..schema.nodes import Geometry, Model
from ..schema.scene import Scene
from .levels import lod_of
from .mirrors import Handedness, inherited_handedness, own_handedness
from .states import is_selector
from .transforms import dof_matrix
from .vectors import length, normal_matrices, transform_vectors

_EVEN = 1.01


class NodeTransforms:
    """Columns by node. A node with several parents is taken where it is largest, and is mirrored only if it always is.

    Nodes have the same `space` if they are always drawn together, in one system of coordinates.
    """

    @np.errstate(all="ignore")
    def __init__(self, scene: Scene) -> None:
        self._scene, count = scene, len(scene.nodes)
        space = [-1] * count
        linear = [0] * count  # an index into `matrices`
        matrices, sizes = [np.eye(3)], [3.0]
        has_parent = [False] * count
        for index in scene.parents_first(with_models=True):
            node = scene.nodes[index]
            own = []
            if isinstance(node, Geometry) and node.dof:
                own.append(dof_matrix(node.dof))
            if node.transform:
                own.append(np.reshape(node.transform.matrix, (4, 4)))
            for matrix in reversed(own):
                matrices.append(matrix[:3, :3] @ matrices[linear[index]])
                sizes.append(float(np.vdot(matrices[-1], matrices[-1])))
                linear[index] = len(matrices) - 1
            if own or lod_of(node) or type(node) is Model:
                space[index] = index
            chooses = is_selector(node)
            for child in node.children:
                space[child] = child if chooses else space[index]
                if not has_parent[child] or sizes[linear[index]] > sizes[linear[child]]:
                    linear[child], has_parent[child] = linear[index], True

        finite = np.clip(np.nan_to_num(matrices), -1e30, 1e30)
        scales = np.linalg.svd(finite, compute_uv=False)[linear]  # the largest first
        self._matrices, self._linear = finite, np.array(linear, np.int64)
        self.space = np.array(space, np.int64)
        self.is_squashed = scales[:, 0] > _EVEN * scales[:, 2]  # more along one axis than along another
        self.metres_per_unit = np.maximum(scales[:, 1], 1e-30) * scene.metres_per_unit

    def square_metres(self, nodes: Array, area_vectors: Array) -> Array:
        """The areas of faces as they are drawn. Each has a row that is as long as its area, and a node."""
        drawn = transform_vectors(area_vectors, self._cofactors, self._linear[nodes])
        return length(drawn) * self._scene.metres_per_unit**2

    @cached_property
    def _cofactors(self) -> Array:
        return normal_matrices(self._matrices)

    @cached_property
    def is_mirrored(self) -> Array:
        is_mirrored = np.zeros(len(self._scene.nodes), bool)
        for index, inherited in inherited_handedness(self._scene).items():
            is_mirrored[index] = inherited.then(own_handedness(self._scene.nodes[index])) is Handedness.MIRRORED
        return is_mirrored
