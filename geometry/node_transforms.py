"""Which nodes are always drawn together in one system of coordinates, and what the transforms above do to it."""

import numpy as np

from ..schema.nodes import Geometry, Model
from ..schema.scene import Scene
from .levels import lod_of
from .transforms import dof_matrix

_EVEN = 1.01


class Frames:
    """Columns by node. A node with several parents is taken under one of them, but is mirrored if it is under any."""

    @np.errstate(all="ignore")
    def __init__(self, scene: Scene) -> None:
        count = len(scene.nodes)
        number, mirrored, linear = [-1] * count, [False] * count, [0] * count
        matrices = [np.eye(3)]
        for index in scene.parents_first(with_models=True):
            node = scene.nodes[index]
            own = [dof_matrix(node.dof)] if isinstance(node, Geometry) and node.dof else []
            own += [np.reshape(node.transform.matrix, (4, 4))] if node.transform else []
            for matrix in reversed(own):
                matrices.append(matrix[:3, :3] @ matrices[linear[index]])
                linear[index] = len(matrices) - 1
                mirrored[index] |= bool(np.linalg.det(matrix[:3, :3]) < 0)
            if own or lod_of(node) or type(node) is Model:
                number[index] = index
            chooses = isinstance(node, Geometry) and (node.switch or node.animation)
            for child in node.children:
                number[child], linear[child] = child if chooses else number[index], linear[index]
                mirrored[child] |= mirrored[index]

        scales = np.linalg.svd(np.clip(np.nan_to_num(matrices), -1e30, 1e30), compute_uv=False)[linear]
        self.number = np.array(number, np.int64)
        self.is_mirrored = np.array(mirrored, bool)
        self.is_squashed = scales[:, 0] > _EVEN * scales[:, 2]  # more along one axis than along another
        self.metres_per_unit = np.maximum(scales[:, 1], 1e-30) * scene.metres_per_unit
