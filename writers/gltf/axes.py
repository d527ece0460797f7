"""glTF's coordinates, which are metres with +y up, and its transforms. Matrices are for row vectors."""

from typing import Any

import numpy as np

from ...schema.base import Array
from ...schema.scene import Scene

Json = dict[str, Any]

_THINNEST = 1e-12
_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def to_gltf(scene: Scene) -> Array:
    """The matrix from a file's coordinates to glTF's."""
    matrix = np.eye(4)
    matrix[:3, :3] = _Y_UP * scene.metres_per_unit
    return matrix


def in_gltf(matrices: Array, scene: Scene) -> Array:
    """The same transforms, for glTF's coordinates. As in a preview, a perspective part is ignored."""
    result = np.zeros_like(matrices)
    result[..., :3, :3] = _Y_UP.T @ matrices[..., :3, :3] @ _Y_UP
    result[..., 3, :3] = matrices[..., 3, :3] @ _Y_UP * scene.metres_per_unit
    result[..., 3, 3] = 1
    return result


def quaternion(rotation: Array) -> list[float]:
    """x, y, z and w."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    # Each row is the quaternion times four of one of its parts. The row of the largest part is the most exact.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
        [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
        [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
        [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
    ]
    best = np.array(rows[max(range(4), key=lambda part: rows[part][part])])
    result: list[float] = (best / np.linalg.norm(best)).tolist()
    return result


def decomposed(matrix: Array, tolerance: float) -> list[Json]:
    """Translation, rotation and scale. A node cannot shear, so a shear takes two, of which the outer comes first."""
    linear, offset = matrix[:3, :3], matrix[3, :3]
    scale = np.linalg.norm(linear, axis=1)
    if scale.all():
        axes = linear / scale[:, None]
        if np.abs(axes @ axes.T - np.eye(3)).max() <= tolerance:
            return [_step(scale, axes, offset)]
    inner, scale, outer = np.linalg.svd(linear)
    if np.linalg.det(inner) < 0:
        inner, outer = -inner, -outer
    if scale[2] < _THINNEST * scale[0]:  # a reader tells a mirror by the determinant, so that must have a sign
        scale[2] = _THINNEST * scale[0]
        if (np.linalg.det(outer) < 0) != (np.linalg.det(linear) < 0):
            outer[2] *= -1
    return [_step(scale, outer, offset), _step(np.ones(3), inner, np.zeros(3))]


def _step(scale: Array, axes: Array, offset: Array) -> Json:
    if np.linalg.det(axes) < 0:
        flip = np.where(np.arange(3) == axes.diagonal().argmin(), -1, 1)
        scale, axes = scale * flip, axes * flip[:, None]
    values = {"translation": offset.tolist(), "rotation": quaternion(axes), "scale": scale.tolist()}
    defaults = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    return {name: value for name, value in values.items() if value != defaults[name]}
