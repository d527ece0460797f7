"""Turning billboards to the eye."""

import numpy as np

from ...geometry.vectors import PolygonRanges, length, transform_vectors, unit
from ...schema.base import Array
from ..scene.mesh import Mesh
from .camera import Camera

_PARALLEL = 1e-6


def _frame(facing: Array, axis: Array, spare_axis: Array, upright: Array) -> Array:
    """Rows: right, up and facing. An upright frame keeps the axis, and any other keeps the facing."""
    right = np.cross(axis, facing)
    right = unit(np.where(length(right)[:, None] > _PARALLEL, right, np.cross(spare_axis, facing)))
    up = np.where(upright[:, None], axis, np.cross(facing, right))
    return np.stack([right, up, np.cross(right, up)], axis=1)


def face_billboards(camera: Camera, mesh: Mesh) -> Array:
    """The mesh's positions, with each billboard's front turned to the eye around its own origin."""
    if not len(mesh.billboards):
        return mesh.position
    ranges = PolygonRanges(mesh.start, mesh.billboards)
    vertices = mesh.vertex[ranges.items]
    points = mesh.position[vertices]
    pivot, axis = mesh.billboard_frames[:, 3, :3], unit(mesh.billboard_frames[:, 2, :3])
    normal, to_eye = ranges.normals(points), camera.towards_eye(pivot)
    upright = mesh.of_shader("billboard", mesh.billboards) == "axis"
    before = _frame(normal, axis, unit(mesh.billboard_frames[:, 1, :3]), upright)
    turn = before.transpose(0, 2, 1) @ _frame(to_eye, axis, camera.axes[1], upright)
    along_axis = np.minimum(length(np.cross(axis, normal)), length(np.cross(axis, to_eye))) <= _PARALLEL
    turn[(upright & along_axis) | ~normal.any(axis=1)] = np.eye(3)
    which = ranges.repeat(np.arange(len(turn)))
    position = mesh.position.copy()
    position[vertices] = pivot[which] + transform_vectors(points - pivot[which], turn, which)
    return position
