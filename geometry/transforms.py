"""The matrices that nodes stand for. All are 4 x 4 and for row vectors, so `a @ b` is a, then b."""

from collections.abc import Sequence

import numpy as np

from ..schema.base import Array
from ..schema.nodes import DegreeOfFreedom, Geometry, Node


def translation(offset: Sequence[float] | Array) -> Array:
    matrix = np.eye(4)
    matrix[3, :3] = offset
    return matrix


def scaling(factors: Sequence[float]) -> Array:
    return np.diag([*factors, 1.0])


def rotation(axis: int, degrees: float) -> Array:
    """Counter-clockwise as seen from the positive end of axis 0 (x), 1 (y) or 2 (z)."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(4)
    matrix[first, first], matrix[first, second] = cosine, sine
    matrix[second, first], matrix[second, second] = -sine, cosine
    return matrix


def dof_matrix(dof: DegreeOfFreedom) -> Array:
    current: dict[str, float] = {motion.kind: motion.current for motion in dof.motions}
    motion: Array = (
        scaling([current.get(f"scale-{axis}", 1.0) for axis in "xyz"])
        @ rotation(2, current.get("yaw", 0.0))
        @ rotation(1, current.get("roll", 0.0))
        @ rotation(0, current.get("pitch", 0.0))
        @ translation([current.get(f"translate-{axis}", 0.0) for axis in "xyz"])
    )
    frame = dof.frame
    axes, origin = np.eye(4), frame[3, :3]
    axes[:3, :3] = frame[:3, :3]
    result: Array = translation(-origin) @ axes.T @ motion @ axes @ translation(origin)
    return result


def matrix_of(node: Node) -> Array:
    """Its degree of freedom as it stands, and then its transform."""
    matrix = dof_matrix(node.dof) if isinstance(node, Geometry) and node.dof else np.eye(4)
    return matrix @ np.reshape(node.transform.matrix, (4, 4)) if node.transform else matrix


def copies_of(node: Node) -> int:
    """How many times it stands under one parent."""
    return 1 + node.transform.copies if node.transform else 1


def placements(node: Node) -> Array | None:
    """The matrices, one per copy, from a node's coordinates to its parent's. None stands for one identity."""
    dof = node.dof if isinstance(node, Geometry) else None
    if node.transform is None and dof is None:
        return None
    matrices = [dof_matrix(dof) if dof else np.eye(4)]
    if node.transform:
        matrix = np.reshape(node.transform.matrix, (4, 4))
        for _ in range(node.transform.copies):
            matrices.append(matrices[-1] @ matrix)
        if not node.transform.copies:
            matrices[0] = matrices[0] @ matrix
    return np.array(matrices)
