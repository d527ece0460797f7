"""Which nodes are always drawn together in one system of coordinates, and what the transforms above do to it."""

import numpy as np

from ..schema.nodes import Geometry, Model
from ..schema.scene import Scene
from .levels import lod_of
from .transforms import dof_matrix

_EVEN = 1.01


class NodeTransforms:
    """Columns by node. A node with several parents is taken under one of them, but is mirrored if it is under any.

    Nodes have the same `space` if they are always drawn together, in one system of coordinates.
    """

    @np.errstate(all="ignore")
    def __init__(self, scene: Scene) -> None:
        count = len(scene.nodes)
        space = [-1] * count
        mirrored = [False] * count
        linear = [0] * count  # an index into `matrices`
        matrices = [np.eye(3)]
        for index in scene.parents_first(with_models=True):
            node = scene.nodes[index]
            own = []
            if isinstance(node, Geometry) and node.dof:
                own.append(dof_matrix(node.dof))
            if node.transform:
                own.append(np.reshape(node.transform.matrix, (4, 4)))
            for matrix in reversed(own):
                matrices.append(matrix[:3, :3] @ matrices[linear[index]])
                linear[index] = len(matrices) - 1
                mirrored[index] |= bool(np.linalg.det(matrix[:3, :3]) < 0)
            if own or lod_of(node) or type(node) is Model:
                space[index] = index
            chooses = isinstance(node, Geometry) and (node.switch or node.animation)
            for child in node.children:
                space[child] = child if chooses else space[index]
                linear[child] = linear[index]
                mirrored[child] |= mirrored[index]

        finite = np.clip(np.nan_to_num(matrices), -1e30, 1e30)
        scales = np.linalg.svd(finite, compute_uv=False)[linear]  # the largest first
        self.space = np.array(space, np.int64)
        self.is_mirrored = np.array(mirrored, bool)
        self.is_squashed = scales[:, 0] > _EVEN * scales[:, 2]  # more along one axis than along another
        self.metres_per_unit = np.maximum(scales[:, 1], 1e-30) * scene.metres_per_unit
