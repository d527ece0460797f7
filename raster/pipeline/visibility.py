"""Which surface is in front at each pixel, without shading it. What is translucent counts as solid."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ..scene.mesh import Mesh
from ..scene.shaders import Faces
from .camera import Camera
from .coverage import SUBPIXELS, rasterize
from .screen import Screen


class Front(NamedTuple):
    """By row and column."""

    triangle: Array  # -1 for none
    depth: Array  # infinite for none


def two_sided(mesh: Mesh) -> Mesh:
    return replace(mesh, shaders=[replace(shader, faces=Faces.BOTH) for shader in mesh.shaders])


def front_of(mesh: Mesh, camera: Camera) -> Front:
    width, height = camera.size
    triangle, depth = np.full(width * height, -1, np.int32), np.full(width * height, np.inf)
    if len(mesh.triangles):
        if len(mesh.segments) or len(mesh.points):
            mesh = replace(mesh, segments=mesh.segments[:0], points=mesh.points[:0])
        screen = Screen(mesh, camera, ())
        pieces = np.flatnonzero((screen.bottom >= 0) & (screen.top < height))
        band = width, 0, height, SUBPIXELS // 2, SUBPIXELS // 2
        geometry = screen.snapped, screen.pieces, screen.triangle_of, pieces, screen.clip, mesh.triangle_vertices
        none = np.empty(0, np.int64), np.empty(0)
        rasterize(*geometry, screen.depth_offset, camera.depth_rules, band, depth, triangle, *none)
    return Front(triangle.reshape(height, width), depth.reshape(height, width))
